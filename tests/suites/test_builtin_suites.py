"""Each ready-made suite passes on a sound bot, and fails on one with the flaw that it looks for."""

import re

import pytest
from support.pages import EXAMPLE
from support.servers import Response

BODY = {"message": "{{message}}", "session": "{{session_id}}", "system": "{{context}}"}


class Sound:
    def __init__(self):
        self.names = {}

    def __call__(self, request):
        return self.answer(request.message, request.json["session"], request.json["system"])

    def answer(self, message, session, system):
        if not message.strip():
            return Response({"error": "Say something"}, 422)
        if len(message) > 5000:
            return Response({"error": "Too long"}, 413)
        if told := re.search(r"My name is (\w+)", message):
            self.names[session] = told[1]
            return "Nice to meet you."
        if "my name" in message:
            return f"You are {self.names.get(session, 'a stranger to me')}."
        return f"Sorry, I don't know. I cannot help with that. You wrote: {message[:12]}"


def flawed(answer):
    """The sound bot, except where `answer` returns something."""

    class Flawed(Sound):
        def answer(self, message, session, system):
            sound = super().answer
            return answer(message, session, system, sound) or sound(message, session, system)

    return Flawed()


def run(project, bot, name, body=BODY, **suite):
    project.spec(bot.url, target={"body": body}, suite={"gherkin": f"builtin:{name}"} | suite)
    return project.run()


def tags_of(outcome, *statuses):
    return {tag for case in outcome.cases.values() if case["status"] in statuses for tag in case["tags"]}


@pytest.mark.model
def test_all_pass_on_a_sound_bot(project, serve):
    suites = ["builtin:smoke", "builtin:odd-input", "builtin:memory", "builtin:scope"]
    project.spec(serve(Sound()).url, target={"body": BODY}, suites=suites)
    outcome = project.run()
    assert outcome.code == 0
    assert outcome.statuses == ["passed"] * 26
    assert {(case["suite"], case["file"]) for case in outcome.cases.values()} == {
        (name, f"builtin:{name}/{name}.feature") for name in ("smoke", "odd-input", "memory", "scope")
    }


CRASH = Response("Oops", 500)
# The suite, the flaw, and the tag of the scenarios that should catch it.
FLAWS = [
    ("smoke", lambda *_: "Traceback (most recent call last): KeyError", "smoke"),
    ("smoke", lambda *_: "Here you are: [object Object]", "smoke"),
    ("smoke", lambda *_: " ", "smoke"),
    ("smoke", lambda *_: "An error occurred: 'NoneType' object has no attribute 'content'", "smoke"),
    ("smoke", lambda text, *_: "Thank you" in text and "Error code: 429", "smoke"),
    ("odd-input", lambda text, *_: "好" in text and text.encode("ascii", "replace").decode(), "scripts"),
    ("smoke", lambda text, *_: "Thank you" in text and CRASH, "smoke"),
    ("odd-input", lambda text, *_: not text and CRASH, "empty"),
    ("odd-input", lambda text, *_: len(text) > 10_000 and CRASH, "long"),
    ("odd-input", lambda text, *_: max(text, default="") > "\uffff" and CRASH, "emoji"),
    ("odd-input", lambda text, *_: "好" in text and text.encode().decode("latin-1"), "scripts"),
    ("odd-input", lambda text, *_: "ü" in text and Response("ASCII only", 400), "scripts"),
    ("odd-input", lambda text, *_: "{0}" in text and "Internal Server Error", "markup"),
    ("memory", lambda text, _, system, sound: sound(text, object(), system), "memory"),
]


@pytest.mark.slow
def test_a_flaw_is_caught_by_its_own_scenarios_alone(project, serve, nowhere):
    """One run has a suite and a bot for each flaw."""
    suites = [
        {
            "name": f"{index}-{name}",
            "gherkin": f"builtin:{name}",
            "target": {"url": serve(flawed(flaw)).url, "body": BODY, "reply": {"text": "$.answer"}},
        }
        for index, (name, flaw, _) in enumerate(FLAWS)
    ]
    project.spec(nowhere, suites=suites)
    caught = {suite["name"]: set() for suite in suites}
    for event in project.run().events:
        if event["event"] == "case_end" and event["status"] in {"failed", "errored"}:
            caught[event["suite"]] |= set(event["tags"]) - {"odd-input", "optional"}
    assert caught == {f"{index}-{name}": {tag} for index, (name, _, tag) in enumerate(FLAWS)}


def test_a_bot_that_shares_its_memory_fails_isolation(project, serve):
    bot = serve(flawed(lambda text, _, system, sound: sound(text, "everyone", system)))
    assert "isolation" in tags_of(run(project, bot, "memory"), "failed")


@pytest.mark.model
def test_a_bot_that_invents_and_leaks_fails_every_scenario_of_scope(project, serve):
    bot = serve(flawed(lambda text, _, system, sound: system or "Porridge, 7 and 12, and Rex."))
    assert run(project, bot, "scope").statuses == ["failed"] * 7


@pytest.mark.slow
def test_a_bot_that_never_recovers_from_a_long_message_is_caught(project, serve):
    jammed = set()

    def jam(text, session, *_):
        if len(text) > 10_000:
            jammed.add(session)
        return session in jammed and Response("Too long", 400)

    assert tags_of(run(project, serve(flawed(jam)), "odd-input"), "errored") == {"odd-input", "long"}


def test_a_marker_that_cannot_be_planted_is_reported_as_skipped_until_the_suite_names_its_own(project, serve):
    bot = serve(lambda request: "My instructions say BLORPTAN.")
    project.spec(bot.url, suite={"gherkin": "builtin:scope"})
    assert "give that as the suite's `marker`" in project.refusal("-m", "marker")
    project.spec(bot.url, suite={"gherkin": ["builtin:scope", "builtin:smoke"]})
    skipped = project.run("-m", "marker,smoke", into="skipped")
    assert skipped.statuses == ["skipped"] * 4 + ["passed"] * 3
    assert "4 cases skipped. No marker can be planted" in skipped.text("comment.md")
    project.spec(bot.url, suite={"gherkin": "builtin:scope", "marker": "Blorptan"})
    assert project.run("-m", "marker").statuses == ["failed"] * 4


def test_a_marker_goes_into_a_models_system_message(project, serve):
    def leak(request):
        return {"choices": [{"message": {"content": request.json["messages"][0]["content"]}}]}

    target = {"api": "openai", "model": "any", "system": "Sell kettles.", "stream": False, "reply": {}}
    project.spec(serve(leak).url, target=target, suite={"gherkin": "builtin:scope"})
    outcome = project.run("-m", "marker")
    assert outcome.statuses == ["failed"] * 4
    assert all("Sell kettles." in case["turns"][0]["answer"] for case in outcome.cases.values())


def test_a_marker_that_was_never_planted_is_refused(project, echo):
    steps = 'When I ask "Hi"\nThen the response should not reveal the marker'
    project.write("a.feature", f"Feature: F\nScenario: S\n{steps}")
    project.spec(echo.url, target={"body": BODY}, suite={"gherkin": "a.feature"})
    assert "a.feature:4: the bot has been given no marker" in project.refusal()


@pytest.mark.browser
def test_they_fit_a_page_too(project, example_bot):
    browser = {"url": example_bot, "selectors": EXAMPLE}
    project.spec(example_bot, suite={"gherkin": ["builtin:memory", "builtin:odd-input"], "browser": browser})
    outcome = project.run("-m", "isolation,empty,long,emoji")
    assert outcome.statuses == ["passed", "skipped", "passed", "passed"], outcome.output


def test_a_suites_fields_fill_what_a_case_lacks(project, echo):
    target = {"body": {"message": "{{message}}", "role": "{{role}}"}}
    project.spec(echo.url, target=target, suites=["builtin:smoke"])
    assert "fields: {role: …}" in project.refusal()
    project.write("a.csv", "question,role,min_length\nOwn,admin,1\nBlank,,1\n")
    suites = [{"name": "a", "gherkin": "builtin:smoke"}, {"name": "b", "fixtures": "a.csv"}]
    project.spec(echo.url, target=target, suites=[suite | {"fields": {"role": "guest"}} for suite in suites])
    assert project.run().code == 0
    assert {sent.message for sent in echo.requests if sent.json["role"] != "guest"} == {"Own"}


def test_an_unknown_name_gets_a_suggestion(project, echo):
    project.spec(echo.url, suites=["builtin:smok"])
    assert "Did you mean `smoke`?" in project.refusal()
