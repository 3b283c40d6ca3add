"""Starting a browser, keeping conversations apart, and what is kept of a failure."""

import contextlib
import os
import signal
import subprocess
import zipfile

import pytest
from support.pages import EXAMPLE, PAGE, faults, html, parrot
from support.servers import Response

from evaluator.log.reader import read_run
from evaluator.reports.folder import OutputFolder

pytestmark = pytest.mark.browser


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


def test_conversations_share_no_storage(pages):
    target = pages.target(lambda request: [[0, request.json["known"]]])
    assert pages.answers(target, "secret", "again") == ["nothing", "secret"]
    assert pages.answers(target, "other") == ["nothing"]


def test_the_pages_apology_is_not_taken_for_an_answer(project, chat):
    chat(lambda request: Response("", 500))
    project.cases({"question": "Hi there", "expect": {"not_contains": "refund"}})
    outcome = project.run()
    assert outcome.code == 3
    assert outcome.checks == []
    assert "HTTP 500" in outcome.case["fault"]["message"]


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


def test_the_viewport_and_locale_reach_the_page(pages):
    page = PAGE + "<script>localStorage.last = `${innerWidth} ${innerHeight} ${navigator.language}`</script>"
    target = pages.target(
        lambda request: [[0, request.json["known"]]], page=page, viewport="390x844", locale="de_DE"
    )
    assert pages.answers(target, "Hi") == ["390 844 de-DE"]


def test_a_failure_keeps_a_screenshot_the_pages_errors_and_a_trace_that_is_not_uploaded(project, chat):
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
    assert good["page"] is None
    assert good["trace"] is None
    assert good["screenshot"] is None
    [image] = (outcome.folder / "screenshots").iterdir()
    assert image == outcome.folder / bad["screenshot"]
    assert image.read_bytes().startswith(b"\x89PNG")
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
            killed.extend(set(own_processes(kind)) - shared)
            for pid in killed:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        return parrot(request)

    killed, shared = [], set(own_processes(kind))
    chat(respond, run={"concurrency": concurrency})
    project.cases(*"abcd")
    outcome = project.run()
    assert killed
    assert sorted(outcome.statuses) == ["errored"] * lost + ["passed"] * (4 - lost)


def test_a_page_that_freezes_is_an_error(project, chat, monkeypatch):
    monkeypatch.setattr("evaluator.targets.browser.target.STORAGE_SECONDS", 0.5)
    chat(parrot, page=PAGE + "<script>say = () => { for (;;); }</script>", run={"timeout": "2s"}, wait="1s")
    project.cases("Hi")
    assert faults(project.run()) == ["The page stopped responding."]
