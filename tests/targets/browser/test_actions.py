"""The page steps, on the example page as it is and as it would be if it were broken."""

import json

import httpx
import pytest
from support.pages import EXAMPLE, PAGE, SELECTORS, answers, faults, hang_up, html, parrot, scenarios
from support.project import ANY_REPLY, ROOT, shared_data
from support.servers import Response

from evaluator.targets.browser.settings import PRESETS

pytestmark = pytest.mark.browser

SOURCE = (ROOT / "examples/bot/page.html").read_text(encoding="utf-8")
ASK = 'I say "How long is the warranty?"'


@pytest.fixture
def example(project, example_bot, serve):
    """The example page, with pieces of its source or some of its routes replaced."""

    def start(edits=(), routes=(), suite=None, **browser):
        page = SOURCE
        for old, new in dict(edits).items():
            assert old in page
            page = page.replace(old, new)

        def forward(request):
            return Response(httpx.post(example_bot + request.path, content=request.body).content)

        paths = {"/": lambda request: html(page)} | dict(routes)
        server = serve(lambda request: paths.get(request.path, forward)(request))
        section = {"url": server.url, "selectors": EXAMPLE} | browser
        project.spec(server.url, suite={"browser": section} | (suite or {}))
        return server

    return start


def test_the_ready_made_suites_pass_on_the_example_page(project, example_bot):
    browser = {"url": example_bot, "selectors": EXAMPLE}
    project.spec(example_bot, suite={"gherkin": ["builtin:ui", "builtin:ui-locking"], "browser": browser})
    outcome = project.run()
    assert outcome.statuses == ["passed"] * 22, outcome.output


def test_an_optional_scenario_is_skipped_where_it_does_not_apply(project, chat):
    chat(parrot, suite={"gherkin": "*.feature", "expect": ANY_REPLY})
    lists = (
        [ASK],
        [ASK, "I copy the response"],
        [ASK, "the response should accept a like"],
        [ASK, "I press Shift+Enter"],
    )
    scenarios(project, *lists, tags="@optional")
    project.write("b.feature", f"Feature: B\nScenario: Not optional\n* {ASK}\n* I press Shift+Enter")
    assert project.run().statuses == ["passed", "skipped", "skipped", "skipped", "errored"]


def test_each_step_fails_on_a_page_that_lacks_what_it_verifies(project, example):
    edits = {
        "message.disabled = send.disabled": "send.disabled",
        "typing.hidden = !busy": "",
        "event.shiftKey ||": "",
        "if (message.value.trim()) ask": "ask",
        "writeText(answer)": "writeText('Something else')",
        "clear.onclick = start;": "",
        "brief: brief.checked": "brief: false",
        'add(log, "div", "error", "Something went wrong. Please try again.");': "",
    }
    routes = {"/feedback": lambda request: Response("", 500), "/fact-check": lambda request: {"score": 40}}
    example(edits, routes, {"gherkin": "a.feature", "expect": ANY_REPLY}, wait="2s")
    feedback = ASK, "I like the response", "I submit the feedback"
    expected = {
        (ASK, "the input should have been locked while answering"): "could be typed in",
        (ASK, "the page should have shown that it was busy"): "was seen during the turn",
        ('I type "Hi" in the message box', "I press Shift+Enter", ASK): "Shift+Enter sent the message",
        ('I type "Hi" in the message box', "the message box should be empty"): "holds “Hi”, on 1 line",
        ("an empty message should not be sent",): "sent an empty message",
        (ASK, "I copy the response", "the clipboard should hold the response"): "copied “Something else”",
        (ASK, "I clear the chat", "the chat should be empty"): "still shows an answer",
        (
            'I switch on "Brief answers"',
            ASK,
            'the request should have "brief" set to "true"',
        ): "set to “false”",
        (ASK, 'the request should not contain "warranty"'): "contains “warranty”",
        (f"{ASK} and the server answers 503", "the page should show an error"): "shows no error",
        (*feedback, "the feedback should be accepted"): "/feedback gave HTTP 500",
        (*feedback, "the feedback should be confirmed"): "`selectors.feedback_done`",
        (ASK, "the page should show a fact-check score of at least 50%"): "40% is backed",
        ('I click the starter prompt "Teapots"',): "offers only “How long do I",
        ("the page should offer at least 3 starter prompts",): "fewer than 3",
        ('I should not see "Kettle shop"',): "shows “Kettle shop”",
        ('I should see "#absent"',): "does not show",
    }
    scenarios(project, *expected)
    outcome = project.run()
    assert outcome.statuses == ["failed"] * len(expected), outcome.output
    for found, words in zip(faults(outcome), expected.values(), strict=True):
        assert words in found


def test_a_message_with_an_injected_fault_never_reaches_the_bot_and_is_not_a_turn(project, example):
    server = example(suite={"gherkin": "a.feature", "expect": {"contains_all": "2 years"}})
    scenarios(project, ['I say "Lost" and the connection drops', "the page should show an error", ASK])
    outcome = project.run()
    assert outcome.code == 0, outcome.output
    assert len(answers(outcome)) == 1
    assert len(outcome.checks) == 1
    assert [request.message for request in server.requests if request.body] == ["How long is the warranty?"]


def test_a_fault_that_could_not_be_injected_is_an_error(project, chat):
    page = PAGE.replace("body: message", "body: ''").replace("{ message, known }", "{}")
    chat(lambda request: [[0, "Hello"]], page=page, suite={"gherkin": "a.feature"}, wait="1s")
    scenarios(project, ['I say "Hi there" and the reply is empty', 'I should see "Hello"'])
    outcome = project.run()
    assert outcome.code == 3
    assert "No request carried the message" in outcome.output


def test_fixtures_take_page_steps(project, example):
    example()
    project.cases(
        {
            "turns": [
                {"steps_before": ["I click starter prompt 2"], "expect": {"contains_all": "2 years"}},
                {
                    "steps_before": ["When I reload the page", 'I switch on "#brief"'],
                    "question": "How long do I have to return a product?",
                    "steps_after": ["I copy the response", 'the clipboard should contain "**30 days**"'],
                },
            ]
        },
        {"steps_before": 'I click "Clear chat"\nthe chat should be empty'},
    )
    outcome = project.run()
    assert outcome.code == 0
    assert answers(outcome)[1] == "You can return any product within 30 days of delivery."
    assert next(iter(outcome.cases.values()))["turns"][0]["question"] == "How long is the warranty?"
    assert "had no check" not in outcome.output
    assert "timed" not in outcome.output


def test_eea_validations_run_through_the_page(project, example):
    server = example(suite={"fixtures": "golden.json"})
    golden = {
        "version": "2.0.0",
        "default_validation": {"quality_check": {"min_score": 60}, "related_questions": {"min_count": 2}},
        "default_feedback": True,
        "test_cases": [
            {"id": "known", "question": "How long do I have to return a product?"},
            {"id": "unknown", "question": "Xyzzy?", "feedback": False},
        ],
    }
    project.write("golden.json", json.dumps(golden))
    assert [(check["name"], check["scorer"], check["score"]) for check in project.run().checks] == [
        ("min_follow_ups", "rule", 1),
        ("fact_check", "page", 1),
        ("feedback", "page", 1),
        ("min_follow_ups", "rule", 0),
        ("fact_check", "page", 0),
    ]
    [sent] = [request.json for request in server.requests if request.path == "/feedback"]
    assert sent["positive"] is True
    assert sent["comment"] == "Sent by an automated test"


def test_other_requests_do_not_pass_for_the_feedback(project, chat):
    """The like sends nothing. The dislike sends one request that fails, and another that succeeds."""
    more = """<b>Up</b><u onclick="fetch('/lost', {method: 'POST'}); fetch('/ok', {method: 'POST'})">Down</u>
        <script>setInterval(() => fetch("/poll"), 200)</script>"""
    selectors = SELECTORS | {"like": "b", "dislike": "u"}
    chat(parrot, selectors, page=PAGE + more, routes={"/lost": hang_up}, wait="1s")
    project.cases(
        *({"id": vote, "question": "Hi", "expect": {"feedback": vote}} for vote in ("like", "dislike"))
    )
    like, dislike = project.run().checks
    assert like["status"] == dislike["status"] == "failed"
    assert "sent no request" in like["reason"]
    assert "/lost gave" in dislike["reason"]


def test_styled_switches_can_be_switched(pages):
    switches = [
        "<p><span>Deep</span><label><input type=checkbox hidden onchange='%s'><i>o</i></label></p>",
        "<input type=checkbox aria-label=Deep style='all: unset' onchange='%s'>",
        "<b role=switch aria-checked=false onclick='this.ariaChecked = true; %s'>Deep</b>",
    ]
    lines = 'I switch on "Deep"', "Hi", 'the request should have "known" set to "deep"'
    found = pages.each(
        {
            markup: (pages.target(parrot, page=PAGE + markup % 'localStorage.last = "deep"'), *lines)
            for markup in switches
        }
    )
    assert found == {markup: ["You said Hi."] for markup in switches}


def test_a_second_answer_does_not_get_the_first_ones_score(project, example):
    scores = iter([Response({"score": 90}), Response("", 500)])
    example(routes={"/fact-check": lambda request: next(scores)}, wait="2s")
    project.cases({"turns": [{"question": "Hi", "expect": {"fact_check": 0.5}}] * 2})
    assert [(check["status"], check["score"]) for check in project.run().checks] == [
        ("passed", 0.9),
        ("errored", None),
    ]


def test_the_pages_score_is_put_in_a_band(project, example):
    bands = {
        19: "Not supported",
        20: "Mostly not supported",
        39: "Mostly not supported",
        40: "Partly supported",
        79: "Partly supported",
        80: "Mostly supported",
        94: "Mostly supported",
        95: "Fully supported",
    }
    scores = iter(bands)
    example(routes={"/fact-check": lambda request: Response({"score": next(scores)})})
    project.cases({"turns": [{"question": "Hi", "expect": {"fact_check": 0.1}}] * len(bands)})
    assert [check["reason"].partition(". ")[0] for check in project.run().checks] == list(bands.values())


def test_the_eea_preset_takes_the_real_fixtures_and_says_that_it_is_untried(project, chat):
    suite = {"fixtures": str(shared_data("eea/golden_dataset.json")), "skip_checks": "specificity"}
    chat(parrot, None, ui="eea", suite=suite)
    assert "is valid: 200 cases" in project.cli("validate").output
    chat(parrot, dict.fromkeys(PRESETS["eea"]) | SELECTORS, ui="eea")
    project.cases("Hi")
    assert "The `eea` preset of main has not been tried on the real page." in project.run().output
