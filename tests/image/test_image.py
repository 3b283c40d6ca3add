"""The built image: its network, its process 1, its fonts and libraries."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.judges import scoring
from support.project import FILES, ROOT

HOST, SERVICE = "172.30.0.1", "172.30.0.3"
EXAMPLE = {"spec": "examples/chatbot-eval.yml"}


@contextmanager
def example_bot(host, docs="docs"):
    """On the runner, at the address that the example's spec has by default."""
    folder = ROOT / "examples/bot"
    command = [sys.executable, folder / "server.py", "--host", host, "--docs", folder / docs]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as bot:
        bot.stdout.readline()
        try:
            yield
        finally:
            bot.terminate()


@pytest.fixture
def examples(project):
    shutil.copytree(
        ROOT / "examples", project.folder / "examples", ignore=shutil.ignore_patterns("__pycache__")
    )
    subprocess.run(["chown", "-R", "1001:1001", project.folder], check=True)


def test_the_example_suites_catch_a_mistake_of_a_bot_on_the_runner(project, examples, github, runner):
    with example_bot("0.0.0.0"):
        good = runner.push(**EXAMPLE)
    assert good.code == 0, good.output
    assert set(good.statuses) == {"passed"}
    with example_bot("0.0.0.0", "docs-mistaken"):
        step = runner.pull_request(**EXAMPLE)
    assert step.code == 1, step.output
    assert {label.split("/")[0] for label in step.summary["regressions"]} == {
        "conversations",
        "faq",
        "chat-page",
    }
    assert "3 cases broke" in github.comments[0]["body"]
    assert sum(name.startswith("screenshots/") for name in github.files(github.artifacts[-1])) == 1
    assert {path.lstat().st_uid for path in project.folder.rglob("*")} == {1001}


def test_a_service_is_reached_by_its_name(examples, runner):
    with example_bot(SERVICE):
        step = runner.push(environment={"BOT_URL": "http://bot:8000"}, **EXAMPLE)
    assert step.code == 0, step.output
    assert set(step.statuses) == {"passed"}


@pytest.mark.parametrize(
    ("listening", "environment", "advice"),
    [
        ("127.0.0.1", {}, f"on its host at {HOST}. Start the bot on 0.0.0.0"),
        ("0.0.0.0", {"CHATBOT_EVAL_GATEWAY": "off"}, "no gateway is in use"),
    ],
)
def test_a_bot_out_of_reach_gets_the_remedy(examples, runner, listening, environment, advice):
    with example_bot(listening):
        step = runner.push(environment=environment, **EXAMPLE)
    assert step.code == 3
    assert set(step.statuses) == {"errored"}
    assert [case["id"] for case in step.cases.values() if advice not in case["fault"]["message"]] == []


@pytest.fixture
def host_bot(project, serve):
    bot = serve(lambda request: bot.answer(request.message), host=HOST)
    bot.answer = lambda message: message
    project.spec(f"http://localhost:{bot.server_port}", run={"concurrency": 1})
    return bot


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_process_1_obeys_a_signal(project, host_bot, runner, number):
    reached, ended = threading.Event(), threading.Event()

    def cancel(process):
        assert reached.wait(120)
        [inner] = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        assert f"NSpid:\t{inner}\t1\n" in Path(f"/proc/{inner}/status").read_text()
        os.kill(int(inner), number)

    host_bot.answer = lambda message: message if message == "First" else (reached.set(), ended.wait(), "")[-1]
    project.cases({"question": "First", "reference": "First"}, {"question": "Second"})
    step = runner.pull_request(meanwhile=cancel)
    ended.set()
    assert step.code == 3
    assert step.events[-1]["interrupted"]


def test_the_fonts_and_the_judges_library_are_there(project, host_bot, serve, runner):
    judge = serve(scoring(9), host=HOST)
    project.spec(f"http://localhost:{host_bot.server_port}", judge={"url": judge.url, "model": "stand-in"})
    project.cases({"question": "三十天 🙂 ثلاثون", "reference": "30 days"})
    step = runner.push()
    assert step.code == 0
    assert "三十天" in step.text("report.pdf")
    assert "[U+" not in step.text("report.pdf")


def test_requirements_are_installed(project, host_bot, runner):
    project.wheel("shop_words", "QUESTION = 'Hello'")
    project.write("features/environment.py", "import shop_words")
    project.write(
        "features/a.feature", 'Feature: A\n Scenario: A\n  When I ask "Hello"\n  Then it should say "Hello"'
    )
    project.spec(f"http://localhost:{host_bot.server_port}", suite={"gherkin": "features"})
    assert runner.push(requirements="./shop_words-1-py3-none-any.whl").statuses == ["passed"]


def test_the_slim_image_has_the_command_and_no_torch(project, host_bot, start):
    slim = start("test-slim")
    project.cases({"question": "30 days", "expect": {"contains_all": "30 days"}})
    done = slim.execute("chatbot-eval", "run", "-o", "out")
    assert done.returncode == 0, done.stderr
    assert sorted(path.name for path in project.folder.glob("out/*")) == sorted(FILES)
    assert "No module named 'torch'" in slim.execute("python", "-c", "import torch").stderr
    project.cases({"question": "30 days", "reference": "30 days"})
    used = {"GITHUB_ACTION_REPOSITORY": "shop/chatbot-evaluator", "GITHUB_ACTION_REF": "v0-slim"}
    step = slim.push(environment=used)
    assert step.code == 2
    assert "Change the workflow's line to `uses: shop/chatbot-evaluator@v0`" in step.output


def test_every_default_model_runs_from_its_compact_file(project, host_bot, runner):
    answers = {
        "How long can I return an order?": "You can return an order within thirty days.",
        "Wie lange kann ich etwas zurückgeben?": "Sie können Waren dreißig Tage lang zurückgeben.",
    }
    host_bot.answer = answers.get
    expect = {"correctness": True, "relevancy": True}
    project.cases(*({"question": q, "reference": "30 days", "expect": expect} for q in answers))
    assert runner.push().statuses == ["passed", "passed"]
    assert runner.execute("python", "-c", "import sentence_transformers").returncode == 0


def test_the_demo_runs_as_it_does_before_a_release(examples, runner):
    done = runner.execute("python", "examples/demo.py", "/tmp/reports")
    assert done.returncode == 0, done.stdout + done.stderr
