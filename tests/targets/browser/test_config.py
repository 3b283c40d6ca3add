"""A `browser` section or a page step that cannot work is refused before any browser starts."""

import pytest
from support.pages import SELECTORS, parrot, scenarios

ASK = 'I say "How long is the warranty?"'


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
    assert complaint in output
    assert "hush" not in output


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


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "does not exist"),
        ("{\n,", "auth.json:2: is not a stored session"),
        ("{}", "holds no cookie"),
        ('{"cookies": [{"value": "x"}]}', "`cookies[0].name`: Field required"),
    ],
)
def test_a_bad_session_is_refused(project, chat, content, complaint):
    chat(parrot, session="auth.json")
    project.cases("Hi")
    if content:
        project.write("auth.json", content)
    assert complaint in project.refusal()
