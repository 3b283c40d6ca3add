"""The local models take longer to load than most tests take to run, so the tests share them."""

import functools

import pytest

from evaluator.checks import local_scorer as scorer
from evaluator.checks.inference.engine import LocalConfig
from evaluator.checks.local_scorer import start_worker


class SharedWorker:
    """The process with the local models, which outlives a run to serve the next."""

    def __init__(self, config):
        worker = start_worker(config)
        self.submit, self.tell, self.end = worker.submit, worker.tell, worker.stop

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

    def start(config, known):
        return shared_worker() if config == LocalConfig() else start_worker(config, known)

    monkeypatch.setattr(scorer, "start_worker", start)
