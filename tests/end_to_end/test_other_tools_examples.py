"""The examples of a move from each of the three tools run as they stand."""

import json
import shutil
import subprocess

import pytest
from support.judges import panel, prompt
from support.project import ROOT
from support.servers import sse


@pytest.fixture
def example(project):
    return lambda name: shutil.copytree(ROOT / "examples/moving" / name, project.folder, dirs_exist_ok=True)


def test_behave_with_deepeval(project, example, serve, monkeypatch):
    answer = "Brew sencha at 75 degrees for one minute. Do you like it strong?"

    def respond(request):
        if "response_format" in request.json:
            return panel(("yes",) * (1 if "for 1 items" in prompt(request) else 2))(request)
        return sse({"choices": [{"delta": {"content": answer}, "finish_reason": "stop"}]}, "[DONE]")

    example("behave-deepeval")
    server = serve(respond)
    for name, value in {"BASE_URL": f"{server.url}/v1", "MODEL": "mine", "API_KEY": "sk-own"}.items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    outcome = project.run()
    assert (outcome.code, outcome.statuses, len(outcome.checks)) == (0, ["passed"] * 2, 9), outcome.output
    assert "You are a tea guide" in server.requests[0].json["messages"][0]["content"]
    assert {(item.json["model"], item.headers.get("authorization")) for item in server.requests} == {
        ("mine", None)
    }


@pytest.mark.browser
def test_eea(project, example, example_bot, monkeypatch):
    example("eea")
    monkeypatch.setenv("CHATBOT_BASE_URL", example_bot)
    outcome = project.run("-m", "returns,shipping")
    assert (outcome.code, [*outcome.cases]) == (0, ["SHOP-1", "SHOP-2"]), outcome.output
    assert {"fact_check", "feedback", "min_follow_ups"} <= {check["name"] for check in outcome.checks}


@pytest.mark.model
def test_the_similarity_benchmark(project, example, serve, monkeypatch):
    example("similarity")
    assert project.cli("similarity", "--judge-model", "large", "--file-name", "stored").code == 0
    bot = serve(lambda request: {"result": "{role}: {query}".format(**request.json)})
    monkeypatch.setenv("BOT_URL", bot.url)
    for command in ("questions docs --roles", "collect --model large", "collect --model small"):
        assert project.cli(*command.split()).code == 0
    outcome = project.cli("similarity", "--judge-model", "large", "-o", "out", "--threshold", "0.99")
    roles = json.loads(outcome.text("similarity.json"))["models"]["small"]["roles"]
    assert (outcome.code, {role: item["n"] for role, item in roles.items()}) == (
        0,
        {"customer": 2, "staff": 1},
    )


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        ("run", 'examples/with_bot.py run "examples"'),
        ("headed SPEC=mine.yml", 'chatbot-eval run --headed "mine.yml"'),
        ("chat SPEC=mine.yml ARGS=--help", 'chatbot-eval chat "mine.yml" --help'),
        ("analyze RUN=one", "chatbot-eval analyze one --all"),
        ("compare RUNS=reports/*", "chatbot-eval compare reports/*"),
    ],
)
def test_make_targets(arguments, command):
    assert command in subprocess.check_output(["make", "--dry-run", *arguments.split()], cwd=ROOT, text=True)
