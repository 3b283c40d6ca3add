"""Browser suites, in a real Chromium."""

import contextlib
import json
import os
import signal
import subprocess
import zipfile

import pytest
from support.pages import EXAMPLE, PAGE, SELECTORS, answers, faults, hang_up, html, parrot
from support.servers import Response

from evaluator.log.reader import read_run
from evaluator.reports.folder import OutputFolder


def test_the_example_page_gives_the_same_answers_as_its_api(project, example_bot):
    project.cases(
        {"id": "warranty", "question": "How long is the warranty?", "expect": {"min_sources": 1}},
        {"id": "name", "turns": [{"question": "Call me Odile."}, {"question": "What is my name?"}]},
        {"id": "stranger", "question": "What is my name?"},
    )
    target = {
        "body": {"message": "{{message}}", "session": "{{session_id}}"},
        "reply": {"text": "$.answer", "sources": "$.sources[*].title", "follow_ups": "$.follow_ups"},
    }
    seen = []
    for suite in ({}, {"browser": {"url": example_bot, "selectors": EXAMPLE}}):
        project.spec(f"{example_bot}/chat", target=target, suite=suite)
        turns = [turn for case in project.run().cases.values() for turn in case["turns"]]
        seen.append([(turn["answer"], turn["sources"], turn["follow_ups"]) for turn in turns])
    assert seen[0] == seen[1]
    assert [answer for answer, *_ in seen[1][2:]] == [
        "Your name is Odile.",
        "You haven't told me your name yet.",
    ]


@pytest.mark.parametrize("busy", ["#busy", None])
def test_a_pause_between_bubbles_does_not_end_the_turn(project, chat, busy):
    chat(lambda request: [[0, "One moment."], [700, f"Desk {request.message}."]], SELECTORS | {"busy": busy})
    project.cases({"turns": [{"question": "12"}, {"question": "13"}]})
    assert [turn["answer"] for turn in project.run().case["turns"]] == [
        "One moment.\n\nDesk 12.",
        "One moment.\n\nDesk 13.",
    ]


def test_cases_share_no_storage(project, chat):
    chat(lambda request: [[0, request.json["known"]]], run={"concurrency": 1})
    project.cases({"turns": [{"question": "secret"}, {"question": "again"}]}, "other")
    turns = [turn for case in project.run().cases.values() for turn in case["turns"]]
    assert [turn["answer"] for turn in turns] == ["nothing", "secret", "nothing"]


def test_a_failure_keeps_a_screenshot(project, chat):
    chat(lambda request: [[0, request.message]])
    project.cases(*({"id": word, "question": word, "expect": {"equals": "good"}} for word in ("good", "bad")))
    outcome = project.run()
    assert outcome.cases["good"]["screenshot"] is None
    [image] = (outcome.folder / "screenshots").iterdir()
    assert image == outcome.folder / outcome.cases["bad"]["screenshot"]
    assert image.read_bytes().startswith(b"\x89PNG")


def test_working_analytics_do_not_hide_a_failing_bot(project, chat):
    chat(lambda request: Response("", 500), routes={"/analytics": lambda request: {}})
    project.cases("Hi there")
    assert project.run().code == 3


@pytest.mark.parametrize(
    ("respond", "words"), [(lambda request: Response("", 500), "HTTP 500"), (hang_up, "broke off")]
)
def test_the_pages_apology_is_not_taken_for_an_answer(project, chat, respond, words):
    chat(respond)
    project.cases({"question": "Hi there", "expect": {"not_contains": "refund"}})
    outcome = project.run()
    assert (outcome.code, outcome.checks) == (3, [])
    assert words in outcome.case["fault"]["message"]


@pytest.mark.parametrize(
    ("part", "likely"), [("input", "input"), ("message", ".bot"), ("send", "#go"), ("launcher", "#go")]
)
def test_a_selector_that_matches_nothing_is_named_with_what_may_be_meant(project, chat, part, likely):
    page = PAGE.replace("<input>", "<input><button id=go>Send</button>" if part == "send" else "<input>")
    page += "<style>form { opacity: 0; pointer-events: none }</style><button id=go>Chat</button>" * (
        part == "launcher"
    )
    chat(parrot, SELECTORS | {part: ".absent"}, page=page, run={"timeout": "4s"}, wait="1s")
    project.cases("Hi")
    outcome = project.run()
    assert outcome.code == 3
    assert f"Check `selectors.{part}`. Likely candidates: `{likely}`" in outcome.case["fault"]["message"]


def test_a_page_that_is_down_is_an_error(project, nowhere):
    project.spec(nowhere, suite={"browser": {"url": nowhere, "selectors": SELECTORS}})
    project.cases("Hi")
    assert "Is the bot running?" in json.dumps(project.run().summary["errors"])


@pytest.mark.parametrize(
    ("variable", "remedy"),
    [("CHATBOT_EVAL_CHROMIUM", "playwright install"), ("PLAYWRIGHT_NODEJS_PATH", "playwright --version")],
)
def test_a_missing_browser_or_driver_is_an_error_with_a_remedy(project, chat, monkeypatch, variable, remedy):
    monkeypatch.setenv(variable, str(project.folder / "absent"))
    chat(lambda request: [])
    project.cases("Hi")
    outcome = project.run()
    assert outcome.code == 3
    assert remedy in outcome.output


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_another_engine_is_looked_for_and_its_absence_explained(project, chat, monkeypatch, engine):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(project.folder))
    chat(parrot, engine=engine)
    project.cases("Hi")
    [message] = faults(project.run())
    assert f"playwright install --with-deps {engine}" in message
    assert f"{project.folder}/{engine}-" in message


def test_the_viewport_and_locale_reach_the_page(project, chat):
    page = PAGE + "<script>localStorage.last = `${innerWidth} ${innerHeight} ${navigator.language}`</script>"
    chat(lambda request: [[0, request.json["known"]]], page=page, viewport="390x844", locale="de_DE")
    project.cases("Hi")
    assert answers(project.run()) == ["390 844 de-DE"]


def test_a_failure_keeps_the_pages_complaints_and_a_trace_that_is_not_uploaded(project, chat):
    page = PAGE + "<script>console.error('No avatar'); fetch('/gone?token=hush'); missing()</script>"
    chat(parrot, page=page, routes={"/gone": lambda request: html("", 404)}, trace=True)
    project.cases(
        {"id": "bad", "question": "Hi", "expect": {"equals": "no"}}, {"id": "good", "question": "Hi"}
    )
    outcome = project.run()
    bad, good = outcome.cases.values()
    assert {"No avatar", "Uncaught ReferenceError: missing is not defined"} <= {
        *bad["page"]["console_errors"]
    }
    assert any(line.endswith("/gone: HTTP 404") for line in bad["page"]["failed_requests"])
    assert (good["page"], good["trace"]) == (None, None)
    assert "trace.trace" in zipfile.ZipFile(outcome.folder / bad["trace"]).namelist()
    assert "They hold cookies and other credentials" in outcome.output
    assert [
        name for name in ("report.pdf", "report.html", "junit.xml") if "No avatar" not in outcome.text(name)
    ] == []
    assert [(step["name"], step["duration_ms"] > 0) for step in good["steps"]] == [
        ("open the page", True),
        ("find the chat", True),
        ("ask", True),
        ("max_latency", True),
    ]
    uploaded = OutputFolder(outcome.folder).files(read_run(outcome.folder))
    assert {path.parent.name for path in uploaded} == {"out", "screenshots"}


def own_processes(kind):
    """The ids of this test's own Chromium processes whose command line has that in it."""
    listing = subprocess.run(["ps", "-eww", "-o", "pid=,ppid=,args="], capture_output=True, text=True).stdout
    rows = [line.split(None, 2) for line in listing.splitlines()]
    family = {str(os.getpid())}
    while born := {pid for pid, parent, _ in rows if parent in family} - family:
        family |= born
    return [int(pid) for pid, _, command in rows if pid in family and kind in command]


@pytest.mark.parametrize(
    ("kind", "concurrency", "lost"), [("--type=renderer", 1, 1), ("--remote-debugging-pipe", 3, 0)]
)
def test_a_crash_costs_one_case_at_most(project, chat, kind, concurrency, lost):
    def respond(request):
        if request.message == "b" and not killed:
            killed.extend(own_processes(kind))
            for pid in killed:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        return parrot(request)

    killed = []
    chat(respond, run={"concurrency": concurrency})
    project.cases(*"abcd")
    outcome = project.run()
    assert killed and (outcome.statuses.count("errored"), outcome.statuses.count("passed")) == (
        lost,
        4 - lost,
    )


def test_a_page_that_freezes_is_an_error(project, chat):
    chat(parrot, page=PAGE + "<script>say = () => { for (;;); }</script>", run={"timeout": "2s"}, wait="1s")
    project.cases("Hi")
    assert faults(project.run()) == ["The page stopped responding."]
