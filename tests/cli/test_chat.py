"""`chat` talks to the spec's bot, and saves a conversation as a scenario."""

import pytest
from click.testing import CliRunner
from support.pages import EXAMPLE
from support.servers import Response

from evaluator.cli.main import main


def chat(*lines, flags=()):
    return CliRunner().invoke(main, ["chat", *flags], input="\n".join(lines), catch_exceptions=False)


@pytest.fixture
def base_install(monkeypatch):
    monkeypatch.setattr("evaluator.cli.chat.missing_extra", lambda extra: "is not installed")


def test_a_single_question_prints_the_answer_alone(project, echo):
    project.write("chatbot-eval.yml", {"target": {"url": echo.url, "reply": {"text": "$.answer"}}})
    result = chat(flags=["--single", "Hello\n  there"])
    assert result.exit_code == 0
    assert result.stdout == "Hello\n  there\n"


def test_a_conversation_keeps_its_session_until_a_new_one(project, echo):
    project.spec(echo.url)
    result = chat("One", "", "Two", "/new", "Three", "/quit", "Four")
    first, second, third = (request.json["session_id"] for request in echo.requests)
    assert first == second != third
    assert result.exit_code == 0
    assert result.stdout == "Bot: One\nBot: Two\nA new conversation.\nBot: Three\n"


def test_a_fault_is_reported_and_the_conversation_goes_on(project, serve):
    project.spec(serve(lambda request: Response("No", 500) if request.message == "One" else "Yes").url)
    result = chat("One", "Two")
    assert result.exit_code == 3
    assert result.stdout == "Bot: Yes\n"
    assert "HTTP 500" in result.stderr


def test_answers_stay_text_and_secrets_stay_out(project, serve, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "very-secret-key")
    bot = serve(lambda request: f"\x1b[2JHi {request.headers['x-key']}\n::error::No ##[group]")
    project.spec(bot.url, target={"headers": {"x-key": "${BOT_TOKEN}"}})
    assert chat("Hi", "/save").stdout.startswith("Bot: Hi ***\n     : :error::No ## [group]\n")
    assert "very-secret" not in (project.folder / "features/hi.feature").read_text()


@pytest.mark.model
def test_a_saved_conversation_passes_until_the_bot_changes(project, serve):
    said = ['Say "hi" \\ <b>', '""" # @tag |', "How long?"]
    answers = dict(zip(said, ['"""\nScenario: no\n\n- one', "'''\n\"\"\"", "It takes 30 days."], strict=True))
    bot = serve(lambda request: answers[request.message])
    project.spec(bot.url, suite={"gherkin": "mine"})
    (project.folder / "mine").mkdir()
    assert "Saved mine/returns.feature" in chat(*said, "/save Returns").stdout
    answers["How long?"] = "It takes 14 days."
    outcome = project.run()
    assert bot.messages == said * 2
    assert [(check["name"], check["status"]) for check in outcome.checks] == [
        ("correctness", status) for status in ("passed", "passed", "failed")
    ]


@pytest.mark.slow
def test_without_models_the_figures_are_expected_and_nothing_is_overwritten(project, serve, base_install):
    answers = {"How long?": "It takes 30 days [1], and costs 2,500.", "Thanks": "You are welcome."}
    bot = serve(lambda request: answers[request.message])
    project.spec(
        bot.url,
        target={"body": {"message": "{{message}}", "role": "{{role}}"}},
        suite={"gherkin": "features"},
    )
    assert "--field role=VALUE" in chat("Hi").stderr
    chat("/save", "How long?", "/save", "Thanks", "/save", flags=["--field", "role=a|b"])
    answers["<role>?"] = "Yes"
    assert "would take <role>" in chat("<role>?", "/save", flags=["--field", "role=a|b"]).stderr
    assert project.run(into="same").statuses == ["passed"] * 2
    assert {request.json["role"] for request in bot.requests} == {"a|b"}
    answers["How long?"] = "It takes 14 days, and costs 2,500."
    assert project.run().statuses == ["failed"] * 2


@pytest.mark.browser
def test_a_browser_suite_is_asked_through_its_page(project, example_bot):
    project.spec(example_bot, suite={"browser": {"url": example_bot, "selectors": EXAMPLE}})
    assert "Your name is Odile" in chat("Call me Odile", "What is my name?", flags=["--suite", "main"]).stdout
