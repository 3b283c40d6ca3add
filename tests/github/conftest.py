import pytest
from support.github import TOKEN, zipped

from evaluator.github.api import RestApi, RetryingClient
from evaluator.github.job import Job


@pytest.fixture
def client():
    with RetryingClient() as opened:
        yield opened


@pytest.fixture
def job_of(runner):
    """The job that a step of this workflow run would read from its environment."""
    return lambda run, **variables: Job(runner.variables(run) | variables)


@pytest.fixture
def api(client, github, job_of):
    return RestApi(client, job_of({"id": 1, "event": "push", "head_branch": "main", "head_sha": ""}), TOKEN)


@pytest.fixture(scope="session")
def first_push_files():
    return {}


@pytest.fixture
def baseline(shop, github, runner, first_push_files):
    """The workflow run of a first push to main, in which the shop's cases passed. Only one test runs it."""
    run = github.start_run("push", "main")
    if first_push_files:
        github.add_artifact(run, "chatbot-eval", zipped(first_push_files))
    else:
        assert runner.step(run).code == 0
        first_push_files.update(github.files(github.artifacts[0]))
        shop.requests.clear()
        github.api.requests.clear()
    return run
