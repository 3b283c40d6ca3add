"""The child process that serves the local models and the slow rules."""

import importlib
import signal
import subprocess
import sys

import pytest

from evaluator.checks.worker import MAX_BATCH, Worker
from evaluator.core.errors import ScorerError

pytestmark = pytest.mark.slow

HANDLER = """
import os, signal, time
from evaluator.core.errors import ScorerError

def serve(job, batch):
    print("noise on standard output", flush=True)
    if job == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if job == "hang":
        time.sleep(600)
    return ScorerError("As told.") if job == "fail" else (job, len(batch))

def make():
    return lambda batch: [serve(job, batch) for job in batch]
"""
# The child inherits a pipe's end, so that the test sees the pipe close when both processes are gone.
PARENT = """
import functools, os, signal, subprocess, time
import worker_handler
from evaluator.checks.worker import Worker

print("started", flush=True)
subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[os.dup(1)])
signal.signal(signal.SIGINT, lambda *_: None)
worker = Worker(worker_handler.make, "the test")
os.killpg(0, signal.SIGINT)
print(worker.submit("served").result()[0], flush=True)
worker.submit("hang")
time.sleep(0.1)
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def worker(tmp_path, monkeypatch):
    (tmp_path / "worker_handler.py").write_text(HANDLER)
    monkeypatch.syspath_prepend(tmp_path)
    started = Worker(importlib.import_module("worker_handler").make, "the test", "Free some memory.")
    yield started
    started.stop()


def test_jobs_are_served_in_batches_and_an_error_stays_with_its_job(worker):
    failing = worker.submit("fail")
    futures = [worker.submit(number) for number in range(100)]
    jobs, batch_sizes = zip(*(future.result(60) for future in futures), strict=True)
    assert jobs == tuple(range(100))
    assert max(batch_sizes) == MAX_BATCH
    assert isinstance(failing.exception(), ScorerError)


def test_after_a_crash_every_job_is_an_error(worker):
    for job in ("crash", "later"):
        with pytest.raises(ScorerError, match=r"ended with code -9\. Free some memory"):
            worker.submit(job).result(60)


def test_nobody_waits_for_a_worker_that_was_stopped(worker):
    # More than a pipe holds, and more than one batch.
    futures = [worker.submit("hang"), *(worker.submit("tea " * 10_000) for _ in range(2 * MAX_BATCH))]
    worker.stop()
    assert all("The run ended" in str(future.exception(60)) for future in futures)


def test_the_child_outlives_ctrl_c_in_silence_and_dies_with_its_parent(tmp_path):
    (tmp_path / "worker_handler.py").write_text(HANDLER)
    (tmp_path / "main.py").write_text(PARENT)
    command = [sys.executable, tmp_path / "main.py"]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=120)
    assert done.stderr == ""
    assert done.stdout == "started\nserved\n"
    assert done.returncode == -signal.SIGKILL
