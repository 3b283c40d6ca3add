import gc
import os
import subprocess
import sys

import pytest
from hypothesis import settings
from support.github import GitHub
from support.pages import PAGE, SELECTORS, hang_up, html
from support.project import ROOT, Project
from support.runner import Runner
from support.servers import Server, closed_port
from support.warm import shared_worker, warm_models  # noqa: F401

from evaluator.core import plugins

os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Beside another worker, the models' threads would spend their time waiting for each other.
os.environ["OMP_NUM_THREADS"] = "1"
# Even inside the image, no test may contact this machine's real gateway.
os.environ.pop("CHATBOT_EVAL_GATEWAY", None)

# With torch and DeepEval loaded, a full collection takes longer than most tests.
gc.set_threshold(50_000, 10, 100)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LOG_LEVEL", raising=False)
    monkeypatch.setattr(plugins, "_PROGRAM", plugins.Plugins())
    monkeypatch.setattr(plugins, "_BY_MODULE", {})
    return Project(tmp_path)


@pytest.fixture
def serve():
    servers = []

    def start(respond, **where):
        servers.append(Server(respond, **where))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def github(serve):
    stand_in = GitHub(serve)
    yield stand_in
    assert stand_in.violations == []


@pytest.fixture
def runner(github, project, tmp_path_factory):
    return Runner(github, project.folder, tmp_path_factory.mktemp("runner"))


@pytest.fixture
def echo(serve):
    """A bot that answers with the question, so that a case can dictate its answer."""
    return serve(lambda request: request.message)


@pytest.fixture
def nowhere():
    with closed_port() as url:
        yield url


@pytest.fixture(scope="session")
def example_bot():
    command = [sys.executable, ROOT / "examples/bot/server.py", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        yield bot.stdout.readline().split()[-1]
        bot.terminate()


@pytest.fixture
def shop(project, serve):
    """A project whose four cases pass. Edit `shop.answers` to change the bot."""
    answers = {"returns": "30 days", "shipping": "5 euros", "warranty": "2 years", "hours": "9 to 5"}

    def respond(request):
        answer = answers[request.message]
        return answer() if callable(answer) else answer

    bot = serve(respond)
    bot.answers = answers
    bot.cases = [
        {"id": key, "question": key, "expect": {"contains_all": [text]}} for key, text in answers.items()
    ]
    project.spec(bot.url)
    project.cases(*bot.cases)
    return bot


@pytest.fixture
def chat(project, serve):
    """Serves a chat page, and writes a spec for it. `routes` are further paths, or replace ours."""

    def start(respond, selectors=SELECTORS, *, page=PAGE, routes=(), run=None, suite=None, **browser):
        paths = {"/chat": respond, "/analytics": hang_up} | dict(routes)
        server = serve(lambda request: paths.get(request.path, lambda request: html(page))(request))
        section = {"url": server.url, "selectors": selectors} | browser
        project.spec(server.url, suite={"browser": section} | (suite or {}), run=run)
        return server

    return start


@pytest.fixture
def judged(project, serve, echo):
    """Runs cases whose answers are their questions. Returns the outcome, and the judge's requests."""

    def run(respond, *cases, path="/v1", suite=None, top=None, **settings):
        judge = serve(respond)
        section = {"url": judge.url + path, "model": "stand-in", "api_key": "judge-key-123"} | settings
        project.spec(echo.url, suite=suite, judge=section, **(top or {}))
        project.cases(*(cases or [{"question": "It takes a month", "reference": "30 days"}]))
        return project.run(), judge.requests

    return run
