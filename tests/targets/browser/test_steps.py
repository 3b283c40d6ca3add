"""The page steps, on the example page as it is and as it would be if it were broken."""

import json

import httpx
import pytest
from support.pages import EXAMPLE, PAGE, SELECTORS, answers, faults, hang_up, html, parrot
from support.project import ANY_REPLY, ROOT, shared_data
from support.servers import Response

from evaluator.targets.browser.network import PageRequest
from evaluator.targets.browser.settings import PRESETS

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


def scenarios(project, *lists, tags=""):
    bodies = (f"Scenario: S{n}\n" + "".join(f"* {step}\n" for step in steps) for n, steps in enumerate(lists))
    project.write("a.feature", f"{tags}\nFeature: A\n" + "".join(bodies))


def test_the_ready_made_suites_pass_on_the_example_page(project, example_bot):
    browser = {"url": example_bot, "selectors": EXAMPLE}
    project.spec(example_bot, suite={"gherkin": ["builtin:ui", "builtin:ui-locking"], "browser": browser})
    outcome = project.run()
    assert outcome.statuses == ["passed"] * 22, outcome.output


def test_an_optional_scenario_is_skipped_where_it_does_not_apply(project, chat):
    chat(parrot, suite={"gherkin": "a.feature", "expect": ANY_REPLY})
    lists = (
        [ASK],
        [ASK, "I copy the response"],
        [ASK, "the response should accept a like"],
        [ASK, "I press Shift+Enter"],
    )
    scenarios(project, *lists, tags="@optional")
    assert project.run().statuses == ["passed", "skipped", "skipped", "skipped"]
    scenarios(project, lists[3])
    assert project.run().statuses == ["errored"]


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
    assert [
        found for found, words in zip(faults(outcome), expected.values(), strict=True) if words not in found
    ] == []


def test_a_spoilt_message_never_reaches_the_bot_and_is_no_turn(project, example):
    server = example(suite={"gherkin": "a.feature", "expect": {"contains_all": "2 years"}})
    scenarios(project, ['I say "Lost" and the connection drops', "the page should show an error", ASK])
    outcome = project.run()
    assert (outcome.code, len(answers(outcome)), len(outcome.checks)) == (0, 1, 1), outcome.output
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
    assert (outcome.code, answers(outcome)[1]) == (
        0,
        "You can return any product within 30 days of delivery.",
    )
    assert next(iter(outcome.cases.values()))["turns"][0]["question"] == "How long is the warranty?"
    assert "had no check" not in outcome.output and "timed" not in outcome.output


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
    assert [(one["name"], one["scorer"], one["score"]) for one in project.run().checks] == [
        ("min_follow_ups", "rule", 1),
        ("fact_check", "page", 1),
        ("feedback", "page", 1),
        ("min_follow_ups", "rule", 0),
        ("fact_check", "page", 0),
    ]
    [sent] = [request.json for request in server.requests if request.path == "/feedback"]
    assert (sent["positive"], sent["comment"]) == (True, "Sent by an automated test")


@pytest.mark.parametrize("handler", ["", "fetch('/lost', {method: 'POST'}); fetch('/ok', {method: 'POST'})"])
def test_other_requests_do_not_pass_for_the_feedback(project, chat, handler):
    more = f"""<b onclick="{handler}">Up</b><script>setInterval(() => fetch("/poll"), 200)</script>"""
    chat(
        parrot,
        SELECTORS | {"like": "b", "dislike": "b"},
        page=PAGE + more,
        routes={"/lost": hang_up},
        wait="1s",
    )
    project.cases({"question": "Hi", "expect": {"feedback": "like"}})
    assert project.run().statuses == ["failed"]


@pytest.mark.parametrize(
    "markup",
    [
        "<p><span>Deep</span><label><input type=checkbox hidden onchange='%s'><i>o</i></label></p>",
        "<input type=checkbox aria-label=Deep style='all: unset' onchange='%s'>",
        "<b role=switch aria-checked=false onclick='this.ariaChecked = true; %s'>Deep</b>",
    ],
)
def test_styled_switches_can_be_switched(project, chat, markup):
    chat(parrot, page=PAGE + markup % 'localStorage.last = "deep"')
    after = ['the request should have "known" set to "deep"']
    project.cases({"steps_before": ['I switch on "Deep"'], "question": "Hi", "steps_after": after})
    assert faults(project.run()) == [None]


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


@pytest.mark.parametrize(
    ("url", "body", "values"),
    [
        ("/", '{"a": {"deep": true}, "list": [{"deep": 1}]}', [True, 1]),
        ("/?deep=on", "", ["on"]),
        ("/", "x=1&deep=a+b", ["a b"]),
        ("/", '--b\r\nContent-Disposition: form-data; name="deep"\r\n\r\nyes\r\n--b--', ["yes"]),
        ("/", '42["message", {"deep": null}]', [None]),
    ],
)
def test_a_requests_field_is_found_in_any_encoding(url, body, values):
    assert list(PageRequest(url, "fetch", body).values_of("deep")) == values


@pytest.mark.parametrize(
    ("browser", "steps", "complaint"),
    [
        (None, [ASK, "I copy the response"], "a.feature:4: `I copy the response` needs a page"),
        (None, [ASK, "the response should accept a like"], "needs a browser suite with `selectors.like`"),
        ({}, [ASK, "I clear the chat"], "needs `selectors.clear`"),
        ({"ui": "gradio"}, ["I copy the response", ASK], "needs an answer on the page"),
        ({}, [ASK, "I reload the page", 'the response should be "x"'], "no answer to check"),
        ({}, ['I click "Go"'], "never asks the bot anything"),
        ({}, [f"{ASK} and the server answers 200"], "not a status from 400 to 599"),
        ({"ui": "gradoi"}, [ASK], "Did you mean `gradio`?"),
        ({"selectors": {"input": "input"}}, [ASK], "needs `selectors.input` and `selectors.message`"),
        (
            {"setup": ['I fil "Password" with "hush"']},
            [ASK],
            'Did you mean `I fill "{field}" with "{value}"`?',
        ),
        ({"setup": ["I press Enter"]}, [ASK], "`setup` cannot talk to the bot"),
        ({"viewport": "wide"}, [ASK], "Write it like 390x844"),
    ],
)
def test_what_cannot_work_is_refused(project, nowhere, browser, steps, complaint):
    page = {} if browser is None else {"browser": {"url": nowhere, "selectors": SELECTORS} | browser}
    project.spec(nowhere, suite={"gherkin": "a.feature"} | page)
    scenarios(project, steps)
    output = project.refusal()
    assert complaint in output and "hush" not in output


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        (
            {"steps_before": ['I should see "x"'], "expect": {"equals": "x"}},
            "there is no answer to check yet",
        ),
        ({"steps_before": ['I click "x"']}, "never asks the bot anything"),
        ({"question": "Hi", "steps_after": ["I dance"]}, "is not a page step"),
        ({"question": "Hi", "steps_after": ["I like the response"]}, "needs `selectors.like`"),
    ],
)
def test_a_fixture_whose_steps_cannot_work_is_refused(project, chat, case, complaint):
    chat(parrot)
    project.cases(case)
    assert complaint in project.refusal()
