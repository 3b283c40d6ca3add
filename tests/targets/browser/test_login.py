"""Chat pages behind a login, and that the credentials reach no report."""

import json
import zipfile
from urllib.parse import parse_qs

import pytest
from support.pages import PAGE, answers, faults, html, parrot
from support.project import FILES

pytestmark = pytest.mark.browser

PASSWORD, COOKIE = 'hush "1" & hüsh', "hush-session-cookie"
FORM = """<form method="post" action="/login"><label>Email <input name="user"></label>
<label>Password <input name="password" type="password"></label><button>Log in</button></form>"""
SETUP = ['I fill "Email" with "odile"', 'I fill "Password" with "${LOGIN}"', 'I click "Log in"']


@pytest.fixture
def guarded(project, chat, monkeypatch):
    """The bot gives away the credential that it was reached with."""

    def login(request):
        right = parse_qs(request.body.decode()).get("password") == [PASSWORD]
        return html("", 303, location="/", **{"set-cookie": f"sid={COOKIE if right else 'no'}"})

    def home(request):
        return html(PAGE if COOKIE in request.headers.get("cookie", "") else FORM)

    def start(secret, **browser):
        project.cases({"question": "Hi", "expect": {"equals": "no"}})
        return chat(lambda request: [[0, f"It is {secret}"]], routes={"/": home, "/login": login}, **browser)

    monkeypatch.setenv("LOGIN", PASSWORD)
    return start


def leaks(outcome):
    return [name for name in FILES if "hush" in outcome.text(name)] + ["console"] * ("hush" in outcome.output)


@pytest.mark.parametrize("typed", ["${LOGIN}", PASSWORD])
def test_setup_steps_log_in(project, guarded, typed):
    guarded(PASSWORD, setup=[step.replace("${LOGIN}", typed) for step in SETUP], trace=True)
    outcome = project.run()
    assert answers(outcome) == ["It is ***"]
    assert leaks(outcome) == []
    assert 'setup: I fill "Password" with "***"' in [step["name"] for step in outcome.case["steps"]]
    trace = zipfile.ZipFile(outcome.folder / outcome.case["trace"]).read("trace.trace")
    assert b'"method":"fill"' in trace
    assert b"odile" not in trace


def test_a_scenario_may_log_in_itself(project, guarded):
    guarded("fine", suite={"gherkin": "a.feature"})
    steps = "".join(f"Given {step}\n" for step in SETUP).replace("${LOGIN}", PASSWORD)
    project.write(
        "a.feature", f'Feature: A\nScenario: B\n{steps}Then I should see "Welcome"\nWhen I ask "Hi"'
    )
    outcome = project.run()
    assert answers(outcome) == ["It is fine"]
    assert leaks(outcome) == []


def test_a_password_in_a_field_of_any_name_stays_out_of_the_log(project, chat):
    field = """<input id=k type=password oninput="console.error(JSON.stringify(value))">"""
    chat(parrot, page=PAGE + field, suite={"gherkin": "a.feature"})
    steps = f'* I fill "#k" with "{PASSWORD}"\n* I say "Hi"\n* the response should be "no"'
    project.write("a.feature", f"Feature: A\nScenario: B\n{steps}")
    outcome = project.run()
    assert '"***"' in outcome.case["page"]["console_errors"]
    assert leaks(outcome) == []


def test_a_setup_step_that_fails_is_an_error_that_names_it(project, guarded):
    guarded("", setup=[*SETUP[:2], 'I click "Sign in"'], wait="1s")
    outcome = project.run()
    assert outcome.code == 3
    assert leaks(outcome) == []
    assert faults(outcome) == [
        'The setup step `I click "Sign in"` failed. The page shows no button “Sign in”. '
        'Likely candidates: `button:has-text("Log in")`.'
    ]


def test_a_stored_session_logs_in(project, guarded):
    guarded(COOKIE, session="auth.json")
    cookie = {"name": "sid", "value": COOKIE, "domain": "127.0.0.1", "path": "/"}
    project.write("auth.json", json.dumps({"cookies": [cookie], "origins": []}))
    outcome = project.run()
    assert answers(outcome) == ["It is ***"]
    assert leaks(outcome) == []
