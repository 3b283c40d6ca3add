"""Wherever a credential was written, and however the bot escapes it, it reaches no output."""

import base64
import html
import json
import random
import string
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.judges import scoring
from support.project import FILES
from support.servers import Response

from evaluator.core.credentials import credentials_in
from evaluator.core.secrets import MASK, Redactor
from evaluator.spec.loader import load_spec

ESCAPINGS = {
    "none": str,
    "json": lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    "gson": lambda text: "".join(mark if mark.isalnum() else f"\\u{ord(mark):04X}" for mark in text),
    "every letter": lambda text: "".join(f"\\u{ord(mark):04x}" for mark in text),
    "url": lambda text: quote(text, safe=""),
    "html": lambda text: html.escape(text).replace("/", "&#x2F;").replace("+", "&plus;"),
    "markdown": lambda text: text.replace("_", "\\_").replace("+", "\\+"),
    "bold": lambda text: f"**{text[:9]}**{text[9:]}",
    "colour": lambda text: f"{text[:9]}\x1b[0m{text[9:]}",
    "wrapped": lambda text: f"{text[:9]}\n  {text[9:]}",
    "base64": lambda text: base64.b64encode(f"me:{text}".encode()).decode(),
}
LOGIN = {"url": "/login", "once": True}
# Each gives the variable's value and the target's settings. KEY stands for the secret, and URL for the bot.
PLACES = {
    "header": ("KEY", {"headers": {"X-Access": "${SETTING}"}}),
    "scheme": ("ApiKey KEY", {"headers": {"Authorization": "${SETTING}"}}),
    "cookie": ("lang=en; session=KEY", {"headers": {"Cookie": "${SETTING}"}}),
    "json variable": (
        '{"client_secret": "KEY"}',
        {"body": {"message": "{{message}}", "app": "x ${SETTING}"}},
    ),
    "header line": ("Authorization: Bearer KEY", {"body": {"message": "{{message}}", "app": "${SETTING}"}}),
    "path": ("URL/hook/KEY", {"url": "${SETTING}"}),
    "query": ("URL/?code=KEY", {"url": "${SETTING}"}),
    "password": ("bob:KEY", {"url": "http://${SETTING}@HOST"}),
    "user": ("KEY", {"url": "http://${SETTING}@HOST"}),
    "typed header": ("", {"headers": {"X-Auth": "KEY"}}),
    "typed field": ("", {"body": {"message": "{{message}}", "auth": {"apiKey": "KEY"}}}),
    "login token": ("", {"setup": LOGIN | {"save": {"pass_on": "$.grant"}}}),
    "unsaved token": ("", {"setup": LOGIN | {"url": "/login?refresh"}}),
    "login cookie": ("", {"setup": LOGIN | {"url": "/login?cookie"}}),
}


def made_up(seed):
    letters = random.Random(seed).choices(string.ascii_letters + string.digits, k=24)
    return f"{''.join(letters[:18])}7a1_{''.join(letters[18:])}"


@given(
    st.integers(),
    st.text("+/=_-!&", max_size=3),
    st.lists(st.sampled_from([*ESCAPINGS.values()][:7]), max_size=2),
    st.sampled_from([*ESCAPINGS.values()]),
    st.text(max_size=9),
)
def test_a_secret_is_masked_under_any_escapings(seed, marks, outer, inner, around):
    secret = made_up(seed).replace("_", marks) + marks
    written = inner(secret)
    for escape in outer:
        written = escape(written)
    masked = Redactor([secret])(f"Before {around} {written} {around} after")
    assert masked.startswith("Before") and masked.endswith("after")
    assert MASK in masked
    assert written[4:-4] not in masked


@pytest.mark.model
@pytest.mark.parametrize("place", PLACES)
def test_a_planted_secret_reaches_no_output(project, serve, monkeypatch, place):
    secret = made_up(place)
    forms = {name: escape(secret) for name, escape in ESCAPINGS.items()}

    def respond(request):
        if request.path == "/login":
            cookie = {"set-cookie": f"gate={secret}"} if "cookie" in request.target else {}
            key = "refresh_token" if "refresh" in request.target else "grant"
            return Response({} if cookie else {key: secret}, headers=cookie)
        said = " and ".join(forms.values())
        return (
            Response(said, 401)
            if request.message == "error"
            else {"answer": said, "sources": [{secret: said}]}
        )

    bot, judge = serve(respond), serve(scoring(1))
    planted = (
        json.dumps(PLACES[place]).replace("KEY", secret).replace("URL", bot.url).replace("HOST", bot.url[7:])
    )
    value, target = json.loads(planted)
    monkeypatch.setenv("SETTING", value)
    target["reply"] = {"text": "$.answer", "sources": "$.sources"}
    project.spec(bot.url, target=target, judge={"url": judge.url, "model": "m"})
    project.cases("error", {"question": "q", "expect": {"not_contains": secret[:5], "rubric": "is polite"}})
    outcome = project.run()
    assert outcome.statuses == ["errored", "failed"], outcome.output
    assert outcome.checks[0]["status"] == "failed", "The checks must see the real answer."
    outputs = {name: outcome.text(name) for name in FILES}
    outputs |= {"console": outcome.output, "judge": judge.requests[0].body.decode()}
    for name, text in outputs.items():
        for trace in (secret[9:18], forms["base64"][8:24], forms["every letter"][54:90].replace("\\", "")):
            assert trace not in text.replace("\\", ""), name


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MAX_TOKENS", "500"),
        ("TENANT", "kettleshop"),
        ("LOCALE", "en-US"),
        ("MODEL", "gpt-4o-mini"),
        ("KEYWORDS", "tea"),
        ("PROMPT_KEY", "returns"),
        ("PERSONA", "KettleAssistant"),
        ("AUTH_MODE", "basic"),
    ],
)
def test_a_plain_setting_is_no_secret(project, name, value):
    request = {
        "headers": {"X-Setting": f"${{{name}}}"},
        "body": {"q": "{{message}}", name.lower(): f"${{{name}}}"},
    }
    project.spec(
        "http://localhost/v1/models/Meta-Llama-3.1-8B-Instruct?api-version=2024-10-21", target=request
    )
    assert load_spec(project.folder, {name: value}).redact.secrets == set()


def test_nearly_every_random_key_in_an_address_is_found():
    keys = [base64.urlsafe_b64encode(random.Random(seed).randbytes(16)).decode()[:22] for seed in range(2000)]
    missed = [key for key in keys if key not in credentials_in(f"https://bot.example/hook/{key}")]
    assert len(missed) < 10


def test_a_password_in_a_connection_string_is_masked_whole():
    redact = Redactor(credentials_in("Server=db;User Id=sa;Password=Summer Sun&99;"))
    assert redact("db says Summer Sun&99 is wrong") == f"db says {MASK} is wrong"


def test_thousands_of_tokens_are_all_masked():
    tokens = [made_up(number) for number in range(2000)]
    assert Redactor(tokens)(f"a {tokens[7]} b {tokens[1999]}") == f"a {MASK} b {MASK}"


def test_an_answer_that_was_logged_masked_is_not_replayed(project, echo, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "sk-abcdef123456")
    project.spec(echo.url, suite={"expect": {"not_contains": "${BOT_TOKEN}"}})
    project.cases("key sk-abcdef123456", "***Bold*** words")
    assert project.run(into="first").statuses == ["failed", "passed"]
    assert project.run("--replay", "first").statuses == ["errored", "passed"]


def test_other_ci_servers_obey_nothing_that_the_bot_says(project, echo):
    project.spec(echo.url)
    commands = [
        "##teamcity[buildStatus status='SUCCESS']",
        "[[ATTACHMENT|cases.yml]]",
        "##VSO[task.complete]",
    ]
    project.cases({"question": "\n".join(commands), "expect": {"contains_all": "zzz"}})
    outcome = project.run()
    for command in commands:
        assert command not in outcome.output + outcome.text("junit.xml")
