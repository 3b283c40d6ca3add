"""Errors that retries hide."""

from collections import Counter

import pytest
from support.project import FILES
from support.servers import Response

CRASH = Response("KeyError: cart", 500)


@pytest.fixture
def bot(project, serve, monkeypatch):
    """Twenty cases. `bot.fault` gets the question's number and how often it has been asked."""
    monkeypatch.setattr("evaluator.targets.pace.backoff", lambda retry: 0)

    def respond(request):
        bot.asked[request.message] += 1
        return bot.fault(int(request.message), bot.asked[request.message]) or "30 days"

    bot = serve(respond)
    bot.asked, bot.fault = Counter(), lambda number, times: None
    project.spec(bot.url, regression="fail", run={"retries": 2})
    project.cases(*({"question": str(number), "contains_all": ["30 days"]} for number in range(20)))
    return bot


def against_a_clean_baseline(project, bot, fault, *flags):
    project.run(*flags, into="base")
    bot.asked.clear()
    bot.fault = fault
    return project.run("--baseline", "base")


def test_crashes_that_retries_hide_are_a_score_with_its_cause_and_a_regression(project, bot):
    outcome = against_a_clean_baseline(project, bot, lambda number, times: times % 2 and CRASH)
    rate = outcome.summary["metrics"]["error_rate"]
    assert (outcome.code, outcome.summary["worse"]) == (1, ["error_rate"])
    assert (rate["value"], rate["baseline"], outcome.summary["counts"]["passed"]) == (0.5, 0, 20)
    assert [name for name in FILES if "KeyError: cart" not in outcome.text(name)] == []

    later = project.run("--baseline", "out", into="later")
    assert (later.code, later.summary["reasons"]) == (0, ["50% of the tries errored"])


def test_a_smaller_rise_counts_once_it_comes_again(project, bot):
    outcome = against_a_clean_baseline(
        project, bot, lambda number, times: (number + times) % 5 == 0 and CRASH, "--warm-up"
    )
    assert outcome.summary["worse"] == ["error_rate"]


@pytest.mark.parametrize(("cases", "errors"), [(1, 1), (1, 2), (8, 1)])
def test_a_blip_is_no_regression(project, bot, cases, errors):
    outcome = against_a_clean_baseline(
        project, bot, lambda number, times: number < cases and times <= errors and CRASH, "--warm-up"
    )
    assert (outcome.code, outcome.summary["regressed"]) == (0, False)
    assert outcome.summary["metrics"]["error_rate"]["value"] == pytest.approx(1 - 20 / (20 + cases * errors))


def test_a_rate_limit_is_no_error(project, bot):
    bot.fault = lambda number, times: number == 0 and times == 1 and Response("", 429, {"retry-after": "0"})
    assert project.run().summary["metrics"]["error_rate"]["value"] == 0


@pytest.mark.parametrize(("most", "code"), [({"max": 0.2}, 0), ("19%", 1)])
def test_a_threshold_gives_the_most(project, bot, most, code):
    project.spec(bot.url, run={"retries": 2}, thresholds={"error_rate": most})
    bot.fault = lambda number, times: number < 5 and times == 1 and CRASH
    assert project.run().code == code
