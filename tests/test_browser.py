"""Browser suites, in a real Chromium."""

import json

import pytest
import yaml
from project import ROOT
from servers import HangUpError, Response

EXAMPLE = yaml.safe_load((ROOT / "examples/chatbot-eval.yml").read_text())["suites"][-1]["browser"][
    "selectors"
]

# Each part of the reply becomes a bubble after its own pause. Any fault becomes an apology.
PAGE = """<!doctype html><meta charset="utf-8">
<p class="bot">Welcome!</p><i id="busy" hidden>…</i><form><input></form>
<script>
  const say = text => document.body.append(Object.assign(document.createElement("p"),
    { className: "bot", textContent: text }));
  document.forms[0].onsubmit = async event => {
    event.preventDefault();
    busy.hidden = false;
    try {
      const message = document.querySelector("input").value, known = localStorage.last ?? "nothing";
      localStorage.last = message;
      await fetch("/analytics", { method: "POST", body: message }).catch(() => {});
      const response = await fetch("/chat", { method: "POST", body: JSON.stringify({ message, known }) });
      for (const [pause, text] of await response.json()) {
        await new Promise(done => setTimeout(done, pause));
        say(text);
      }
    } catch { say("Sorry, please try again."); }
    busy.hidden = true;
  };
</script>"""
SELECTORS = {"input": "input", "message": ".bot", "busy": "#busy"}


def hang_up(request):
    raise HangUpError


@pytest.fixture
def chat(project, serve):
    def start(respond, selectors=SELECTORS, run=None, analytics=hang_up, **browser):
        page = Response(PAGE, headers={"content-type": "text/html"})
        routes = {"/chat": respond, "/analytics": analytics}
        server = serve(lambda request: routes.get(request.path, lambda request: page)(request))
        project.spec(
            server.url, suite={"browser": {"url": server.url, "selectors": selectors} | browser}, run=run
        )

    return start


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
    chat(lambda request: Response("", 500), analytics=lambda request: {})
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


@pytest.mark.parametrize("part", ["input", "message"])
def test_a_selector_that_matches_nothing_is_named(project, chat, part):
    chat(lambda request: [[0, "Hello"]], SELECTORS | {part: ".absent"}, run={"timeout": "4s"})
    project.cases("Hi")
    outcome = project.run()
    assert outcome.code == 3
    assert f"Check `selectors.{part}`" in outcome.case["fault"]["message"]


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
