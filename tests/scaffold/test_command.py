"""`init` from start to end: its sources, its output and its refusals."""

import json
import shlex

import jsonschema
import pytest
import yaml
from click.testing import CliRunner
from support.scaffold import SPEC, TURNS, answer_to, answers, curl
from support.servers import Response

from evaluator.cli.main import main
from evaluator.scaffold.draft import DEFAULT_QUESTION


@pytest.mark.slow
def test_two_commands_give_a_passing_run_on_the_base_install(project, init, example_bot, no_extras):
    spec = init(f"{example_bot}/chat/stream")
    assert spec["regression"] == "fail"
    assert spec["target"]["stream"] == "sse"
    assert answers(project.run())[0].startswith("Sorry, I don't know about that.")
    line = (project.folder / SPEC).read_text().splitlines()[0]
    schema = json.loads((project.folder / line.removeprefix("# yaml-language-server: $schema=")).read_text())
    assert schema == json.loads(project.cli("schema").output)
    assert list(jsonschema.Draft202012Validator(schema).iter_errors(spec)) == []
    assert not (project.folder / ".env").exists()


@pytest.mark.parametrize("way", ["unquoted", "file", "stdin"])
def test_a_command_may_come_in_any_way(project, bot, way):
    line = curl(bot.url, {"query": "What's on?", "session": "abc", "history": TURNS}, "-H", "X-Shop: 7")
    project.write("ask.sh", f"#!/bin/sh\n{line}\n".encode("utf-16"))
    arguments = {"unquoted": shlex.split(line), "file": ["ask.sh"], "stdin": []}[way]
    result = CliRunner().invoke(main, ["init", "--dir", "evals", *arguments], input=line)
    assert "Next: chatbot-eval run evals\n" in result.output
    target = yaml.safe_load((project.folder / "evals" / SPEC).read_text())["target"]
    assert target["body"] == {"query": "{{message}}", "session": "{{session_id}}", "history": "{{history}}"}
    request = bot.requests[0]
    assert request.json["query"] == "What's on?"
    assert request.headers["x-shop"] == "7"


def test_questions_and_answers_stay_text(project, init, serve):
    question = 'Is "${HOME}" {{here}} <b>\\n?\n"""\n# Scenario: no'
    answer = "[red]<< 1 >>\x1b[2J\n  Scenario: planted\u2028 Then ${HOME}"
    server = serve(lambda request: answer if request.message == question else answer_to(request))
    init(curl(server.url, {"message": question}))
    assert server.messages[0] == question
    server.requests.clear()
    assert "It answered: [red]<< 1 >> Scenario: planted Then ${HOME}\n" in init.output
    assert project.run().statuses == ["passed", "passed"]
    assert server.messages.count(question) == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "holds no curl command"),
        ("missing.json", "missing.json: is not a file"),
        ("ftp://127.0.0.1/", "is not a web address"),
        ("http://\ufffd", "The address is malformed"),
        ("http://[", "The address is malformed"),
        ('curl URL -d \'{"a": "x y", "b": "y z"}\'', "--question"),
        ('curl URL -d \'{"q": "Why?", "lang": "{{lang}}"}\'', "holds {{lang}}"),
        ('curl URL -H "X-Api-Key: $NOT_SET_KEY" -d q=Why', "NOT_SET_KEY is not set"),
        ('curl URL -d "q=$(touch ran)"', "`init` runs nothing"),
        ('{"name": "a package"}', "is not a config.json of the EEA"),
    ],
)
def test_bad_input_sends_nothing(refusal, bot, source, message):
    assert message in refusal(source.replace("URL", bot.url))
    assert bot.requests == []


# One request for each of A2A, LangGraph and AG-UI.
FOR_AGENTS = 3


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (Response({"error": "No"}, 400), "Give `init` a curl command that works", 2 + FOR_AGENTS),
        (Response({"error": "No"}, 401), "-H 'Authorization: Bearer $TOKEN'", 1),
        (Response({"error": "model is required"}, 400), "with --model", 1 + FOR_AGENTS),
        ({"status": "queued", "id": "a81f-22c0-77"}, "The reply holds no answer", 2 + FOR_AGENTS),
        (Response('{"answer": "We sell'), "The reply holds no answer", 2 + FOR_AGENTS),
        ({"message": DEFAULT_QUESTION}, "The reply holds no answer", 2 + FOR_AGENTS),
        ({"success": False, "message": "The index is down."}, "The index is down.", 2 + FOR_AGENTS),
    ],
)
def test_no_spec_is_written_without_an_answer(refusal, serve, reply, message, requests):
    server = serve(lambda request: reply)
    assert message in refusal(server.url, code=3)
    assert len(server.requests) == requests


def test_an_unreachable_bot_gives_exit_code_3(refusal, nowhere):
    assert f"Nothing was written. Could not connect to {nowhere}" in refusal(nowhere, code=3)
