"""The child process that holds the local models."""

import asyncio
import os
import signal
import subprocess
import sys

import pytest

from evaluator.checks.base import Sample
from evaluator.checks.local import models
from evaluator.checks.local.engine import LocalConfig
from evaluator.checks.local.scorer import METHODS, LocalScorer
from evaluator.core.cases import Reply
from evaluator.core.errors import ScorerError

SAMPLE = Sample("How long?", Reply("30 days"), ("30 days",))
# The child inherits a pipe's end, so that the test sees the pipe close when both processes are gone.
PARENT = """
import asyncio, functools, os, signal, subprocess, sys
from evaluator.checks.base import Sample
from evaluator.checks.local import models
from evaluator.checks.local.config import LocalConfig
from evaluator.checks.local.scorer import LocalScorer
from evaluator.core.cases import Reply

print("started", flush=True)
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
signal.signal(signal.SIGINT, lambda *_: None)
scorer = LocalScorer(LocalConfig())
asyncio.run(scorer.prepare("similarity"))
os.killpg(0, signal.SIGINT)
print(round(asyncio.run(scorer.score("similarity", Sample("", Reply("Tea"), ("Tea",)))).score, 2), flush=True)
asyncio.run(scorer.prepare("correctness"))
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture(autouse=True)
def warm_models():
    """Here each run starts its own."""


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen

    def record(*args, **options):
        started.append(start(*args, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return started


def test_a_run_is_scored_by_one_child_that_never_contacts_the_hub(
    project, echo, serve, monkeypatch, children
):
    for model in (models.INFERENCE, models.EMBEDDING):
        models.load(model)
    hub = serve(lambda request: "")
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    project.spec(echo.url)
    bot_says = ("It takes 30 days.", "It takes one month.", "It takes 14 days.")
    expect = {"correctness": True, "similarity": 0}
    project.cases(*({"question": text, "reference": "30 days", "expect": expect} for text in bot_says))
    outcome = project.run()
    assert outcome.statuses == ["passed", "passed", "failed"]
    assert hub.requests == []
    # It has ended: by the kill, or just before it because its pipe closed.
    [code] = [child.wait(60) for child in children if "worker" in str(child.args)]
    assert code in (-signal.SIGKILL, 0)


def test_a_model_that_cannot_load_is_an_error(tmp_path):
    scorer = LocalScorer(LocalConfig(embedding=str(tmp_path / "missing")))
    with pytest.raises(ScorerError, match=r"Could not load the model .* `local\.embedding`"):
        asyncio.run(scorer.score("similarity", SAMPLE))
    scorer.close()


def test_the_child_outlives_ctrl_c_in_silence_and_dies_with_its_parent(tmp_path):
    (tmp_path / "main.py").write_text(PARENT)
    done = subprocess.run(
        [sys.executable, tmp_path / "main.py"],
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=300,
    )
    assert (done.returncode, done.stdout, done.stderr) == (-signal.SIGKILL, "started\n1.0\n", "")


@pytest.mark.parametrize(("crash", "message"), [(True, "ended with code -9"), (False, "The run ended")])
def test_nobody_waits_for_a_child_that_is_gone(children, crash, message):
    async def run():
        scorer = LocalScorer(LocalConfig())
        await scorer.prepare("correctness")
        os.kill(children[0].pid, signal.SIGSTOP)
        # More than a pipe holds, to a child that reads nothing.
        large = Sample("?", Reply("tea " * 100_000), ("tea",))
        waiting = [asyncio.create_task(scorer.score("correctness", large)) for _ in range(3)]
        await asyncio.sleep(0)
        waiting.pop().cancel()
        if crash:
            children[0].kill()
            await asyncio.wait(waiting)
            waiting.append(scorer.score("correctness", SAMPLE))
        else:
            scorer.close()
        return await asyncio.gather(*waiting, return_exceptions=True)

    outcomes = asyncio.run(run())
    assert all(isinstance(outcome, ScorerError) and message in str(outcome) for outcome in outcomes)
    assert children[0].wait() == -signal.SIGKILL


@pytest.mark.parametrize("role", LocalConfig.model_fields)
def test_the_name_changes_with_each_model_that_a_check_uses(role):
    usual, other = LocalScorer(LocalConfig()), LocalScorer(LocalConfig(**{role: "some/other"}))
    changed = [check for check in METHODS if usual.name(check) != other.name(check)]
    assert changed == [check for check, method in METHODS.items() if role in method.models] != []


def test_a_folder_is_named_by_its_content_and_not_by_its_place(tmp_path):
    names = []
    for place, weights in (("a", "old"), ("b", "old"), ("c", "new")):
        folder = tmp_path / place / "model"
        folder.mkdir(parents=True)
        (folder / "model.safetensors").write_text(weights)
        names.append(LocalScorer(LocalConfig(embedding=str(folder))).name("similarity"))
    assert names[0] == names[1] != names[2]
