"""Imports and models take longer to load than most tests take to run, so they are loaded once."""

import functools
import multiprocessing
import os
import runpy
from pathlib import Path

import pytest

from evaluator.checks.local import scorer
from evaluator.checks.local.engine import LocalConfig
from evaluator.checks.local.scorer import start_worker

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "evaluator.github.action",
        "evaluator.reports.html",
        "evaluator.reports.junit",
        "evaluator.reports.pdf.report",
        "evaluator.targets.http.target",
        "evaluator.checks.local.scorer",
        "httpcore",
        "pytest",
    ]
)


def run_forked(script, environ, folder):
    """Runs a script in a process of its own that has made our imports. Gives its code, stdout and stderr."""
    streams = [Path(folder, name) for name in ("stdout", "stderr")]
    process = _FORKS.Process(target=_enter, args=(str(script), environ, folder, streams))
    process.start()
    process.join(300)
    code = process.exitcode
    process.kill()
    assert code is not None, f"{script} did not end"
    return code, *(stream.read_bytes() for stream in streams)


def _enter(script, environ, folder, streams):
    os.environ.clear()
    os.environ.update(environ)
    os.chdir(folder)
    for number, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    runpy.run_path(script, run_name="__main__")


class SharedWorker:
    """The process with the local models, which outlives a run to serve the next."""

    def __init__(self, config):
        worker = start_worker(config)
        self.submit, self.end = worker.submit, worker.stop

    def stop(self):
        pass


@pytest.fixture(scope="session")
def shared_worker():
    start = functools.cache(lambda: SharedWorker(LocalConfig()))
    yield start
    if start.cache_info().currsize:
        start().end()


@pytest.fixture(autouse=True)
def warm_models(shared_worker, monkeypatch):
    """Runs with the default models share one process for them."""

    def start(config):
        return shared_worker() if config == LocalConfig() else start_worker(config)

    monkeypatch.setattr(scorer, "start_worker", start)
