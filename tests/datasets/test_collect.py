"""`collect` adds a model's answers to the file of questions, and never loses what is there."""

import csv
import os
import signal
import threading
import time

import pytest
from support.project import ROOT
from support.runner import forked
from support.servers import Response

from evaluator.datasets.sheet import read_sheet

QUESTIONS = "question_id,user_role,question_text\n1,admin,One?\n2,guest,Two?\n3,guest,Three?\n"
BODY = {"message": "{{message}}", "role": "{{role}}", "model": "{{model}}"}


@pytest.fixture
def bot(project, serve):
    """Answers with what it was sent, unless `bot.answers` says otherwise."""

    def respond(request):
        answer = server.answers.get(request.message, "{model} {role} {message}".format(**request.json))
        return answer() if callable(answer) else answer

    server = serve(respond)
    server.answers = {}
    target = {"url": server.url, "body": BODY, "reply": {"text": "$.answer"}}
    project.write("chatbot-eval.yml", {"target": target, "run": {"retries": 0}})
    project.write("questions.csv", QUESTIONS)
    return server


def start(project, model):
    script = ROOT / "evaluator/__main__.py"
    return forked(script, "collect", "--model", model, environ=os.environ, folder=project.folder)


def column(project, name):
    return read_sheet(project.folder / "questions.csv").column(name)


def test_the_questions_are_asked_together_with_their_role_and_the_model(project, bot):
    together = threading.Barrier(2, timeout=10)
    bot.answers = dict.fromkeys(("Two?", "Three?"), lambda: (together.wait() and "Second") or "First")
    assert project.cli("collect", "--model", "a").code == 0
    first, *others = column(project, "a")
    assert first == "a admin One?"
    assert sorted(others) == ["First", "Second"]


def test_a_failure_keeps_its_row_and_the_next_run_asks_only_that(project, bot):
    bot.answers["Two?"] = Response("Down", 500)
    outcome = project.cli("collect", "--model", "a")
    assert outcome.code == 3
    assert column(project, "a") == ["a admin One?", "", "a guest Three?"]
    assert "questions.csv:3: The bot answered HTTP 500" in outcome.output
    bot.answers.clear()
    assert project.cli("collect", "--model", "a").code == 0
    assert bot.messages[3:] == ["Two?"]
    assert column(project, "a")[1] == "a guest Two?"


def test_only_force_replaces_answers_and_never_with_nothing(project, bot):
    project.cli("collect", "--model", "a")
    old = column(project, "a")
    refused = project.cli("collect", "--model", "a")
    assert refused.code == 2
    assert len(bot.requests) == 3
    assert "--force" in refused.output
    bot.answers = dict.fromkeys(("One?", "Two?", "Three?"), Response("Down", 500))
    assert project.cli("collect", "--model", "a", "--force").code == 3
    assert column(project, "a") == old
    bot.answers["One?"] = "New"
    assert project.cli("collect", "--model", "a", "--force").code == 3
    assert column(project, "a") == ["New", "", ""]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_continues(project, bot, stop):
    released = threading.Event()
    bot.answers["Three?"] = lambda: released.wait(30) and "Late"
    with start(project, "a") as process:
        while process.is_alive() and (project.folder / "questions.csv").read_text().count("?") < 5:
            time.sleep(0.05)
        os.kill(process.pid, stop)
    released.set()
    assert process.exitcode == (3 if stop == signal.SIGINT else -9)
    assert project.cli("collect", "--model", "a").code == 0
    assert bot.messages[3:] == ["Three?"]
    assert column(project, "a") == ["a admin One?", "a guest Two?", "Late"]


@pytest.mark.slow
def test_two_models_can_be_collected_at_once(project, bot):
    both = threading.Barrier(2, timeout=30)
    bot.answers["One?"] = lambda: str(both.wait())
    with start(project, "a"), start(project, "b"):
        pass
    assert column(project, "a")[1] == "a guest Two?"
    assert column(project, "b")[1] == "b guest Two?"
    assert sorted(path.name for path in project.folder.iterdir()) == ["chatbot-eval.yml", "questions.csv"]


def test_answers_are_rescued_if_the_file_is_broken_meanwhile(project, bot):
    for question in ("One?", "Two?", "Three?"):
        bot.answers[question] = lambda: project.write("questions.csv", "broken") and "Yes"
    outcome = project.cli("collect", "--model", "a")
    assert outcome.code == 3
    assert "questions-rescued.csv" in outcome.output
    assert read_sheet(project.folder / "questions-rescued.csv").column("a") == ["Yes"] * 3


@pytest.mark.parametrize(
    "answers", [("=1+1", "+49 30 1234", "- one\r\n- two"), ("@you", "'=kept", ' "Größe", 大小;\t')]
)
def test_a_cell_opens_as_text_and_reads_back_unchanged(project, bot, answers):
    bot.answers = dict(zip(("One?", "Two?", "Three?"), answers, strict=True))
    for model in "ab":
        project.cli("collect", "--model", model)
    with (project.folder / "questions.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [cell for row in csv.reader(file) for cell in row if cell.lstrip()[0] in "=+-@"] == []
    assert column(project, "a") == [*answers]


def test_the_other_tools_columns_and_separator_are_kept(project, bot):
    project.write("mine.csv", 'indice;ruolo;domande;old\n7;cliente;Ciao?;"[0.1, 0.2]"\n')
    assert project.cli("collect", "--model", "new", "--file-name", "mine").code == 0
    assert (project.folder / "mine.csv").read_text().splitlines() == [
        "indice;ruolo;domande;old;new",
        "7;cliente;Ciao?;[0.1, 0.2];new cliente Ciao?",
    ]


def test_a_row_asks_what_run_would_and_its_numbers_stay_numbers(project, bot):
    messages = '"[{""role"": ""user"", ""content"": ""Hi""}]"'
    project.write("questions.csv", f"sep=,\nmessages,role,expected,skip\n{messages},x,-18,\nOld?,x,,true\n")
    assert project.cli("collect", "--model", "a").code == 0
    assert (project.folder / "questions.csv").read_text().splitlines() == [
        "sep=,",
        "messages,role,expected,skip,a",
        f"{messages},x,-18,,a x Hi",
        "Old?,x,,true,",
    ]


def test_the_name_replaces_the_specs_model_and_secrets_stay_out(project, serve, monkeypatch):
    def respond(request):
        said = f"{request.json['model']} {request.headers['authorization']}"
        return {"choices": [{"message": {"content": said}}]}

    monkeypatch.setenv("BOT_KEY", "very-secret-key")
    target = {"api": "openai", "model": "old", "api_key": "${BOT_KEY}", "stream": False, "reply": {}}
    project.spec(serve(respond).url, target=target, judge={"url": "${UNSET}", "model": "any"})
    project.write("questions.csv", QUESTIONS)
    assert project.cli("collect", "--model", "new", "--column", "second try").code == 0
    assert column(project, "second try") == ["new Bearer ***"] * 3


def test_a_name_that_reaches_no_bot_is_called_a_label(project, echo):
    project.spec(echo.url)
    project.write("questions.csv", QUESTIONS)
    assert "only a label" in project.cli("collect", "--model", "a").output


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (QUESTIONS, ["--file-name", "other"], "other.csv: there is no such file"),
        (QUESTIONS, ["--column", "reference"], "--column"),
        (QUESTIONS, ["--suite", "other"], "has no suite `other`"),
        ("question\nOne?\n", [], "has no column for {{role}}"),
        ("question,role\nOne?,a,b\n", [], "questions.csv:2: has 3 cells"),
        ('question,role\n"One?,a\nTwo?,b\n', [], "questions.csv:2: has a quote"),
        ("question,role,role\nOne?,a,b\n", [], "two columns called `role`"),
        ("question,role\n", [], "holds no questions"),
        ("", [], "holds no questions"),
    ],
)
def test_bad_input_is_refused_before_anything_is_sent_or_written(project, bot, content, flags, message):
    path = project.write("questions.csv", content)
    outcome = project.cli("collect", "--model", "a", *flags)
    assert outcome.code == 2
    assert bot.requests == []
    assert path.read_text() == content
    assert message in outcome.output
