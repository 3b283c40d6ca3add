"""Which cases run at the same time."""

import threading
import time

import pytest

from evaluator.checks.base import Finding
from evaluator.checks.local_scorer import LocalScorer


def three_suites(project, url, run, **middle):
    for name in "abc":
        project.write(f"{name}.yml", [{"id": name, "question": name, "expect": {"contains_all": "yes"}}])
    suites = [{"name": name, "fixtures": f"{name}.yml"} for name in "abc"]
    suites[1] = {"name": "b"} | middle if "gherkin" in middle else suites[1] | middle
    project.spec(url, suites=suites, run=run)


@pytest.fixture
def counting(serve):
    def respond(request):
        running.append(request.message)
        bot.most = max(bot.most, len(running))
        time.sleep(0.1)
        running.remove(request.message)
        return "yes"

    running, bot = [], serve(respond)
    bot.most = 0
    return bot


def test_suites_share_the_slots_in_first_tries_and_in_extra_ones(project, serve):
    together = threading.Barrier(3, timeout=15)
    three_suites(project, serve(lambda request: (together.wait(), "yes")[1]).url, {})
    outcome = project.run("--warm-up")
    assert outcome.statuses == ["passed"] * 3
    assert outcome.summary["warm_up"]["lacking"] == 0


def test_shared_slots_keep_the_limit_and_the_order(project, counting):
    three_suites(project, counting.url, {"concurrency": 1})
    project.run()
    assert ([request.message for request in counting.requests], counting.most) == (["a", "b", "c"], 1)


@pytest.mark.parametrize("middle", [{"concurrency": 4}, {"gherkin": "features"}])
def test_a_suite_with_its_own_limit_or_hooks_runs_alone(project, counting, middle):
    project.write("features/b.feature", 'Feature: B\nScenario: B\nWhen I ask "b"\nThen it should say "yes"')
    project.write("features/environment.py", "def before_all(context):\n    context.ready = True")
    three_suites(project, counting.url, {}, **middle)
    assert project.run().statuses == ["passed"] * 3
    assert counting.most == 1


def test_the_models_get_every_core_only_after_the_last_answer(project, echo, monkeypatch):
    told = []

    async def score(self, check, sample):
        return Finding(1, "")

    monkeypatch.setattr(LocalScorer, "score", score)
    monkeypatch.setattr(LocalScorer, "prepare", lambda self: None)
    monkeypatch.setattr(
        LocalScorer, "leave_a_core", lambda _, timed: told.append((timed, len(echo.requests)))
    )
    project.spec(echo.url, run={"repeat": 2})
    project.cases(*({"question": f"q{number}", "reference": "a"} for number in range(3)))
    project.run("--warm-up")
    assert told == [(True, 0), (False, 6), (True, 6), (False, 30)]
