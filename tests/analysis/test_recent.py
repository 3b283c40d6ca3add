"""What shows only over all cases: a drop that is spread thinly, and errors that retries hide."""

import random
from collections import Counter

import pytest
from support.project import FILES, in_turn
from support.servers import Response
from support.simulation import ANY_RATE, CRASH, Case, Repository, by_turns

from evaluator.log.events import Threshold


def test_a_drop_that_is_spread_over_all_cases_fails_once():
    repo, rng, rate = Repository(60), random.Random(1), 0.85
    repo.cases = {name: Case(lambda: "fact" if rng.random() < rate else "no") for name in repo.cases}
    assert not any(repo.push(warm_up=False, thresholds=ANY_RATE).summary.regressed for _ in range(3))
    rate = 0.6
    summary = repo.push(warm_up=False).summary
    assert summary.verdict == "failed"
    assert summary.worse == ["pass_rate"]
    assert "pass rate got worse" in summary.reasons
    assert repo.pull_request().summary.verdict == "passed"


@pytest.mark.slow
def test_a_merge_asks_all_cases_again_to_decide_on_a_drop(project, serve):
    asked, dropped = Counter(), False

    def respond(request):
        asked[request.message] += 1
        return "bad" if dropped and (int(request.message) + asked[request.message]) % 5 == 0 else "good"

    project.spec(serve(respond).url, suite={"expect": {"equals": "good"}}, regression="fail")
    project.cases(*({"question": str(number)} for number in range(20)))
    project.run(into="base")
    dropped = True
    for index in (1, 2):
        project.run("--shard", f"{index}/2", into=f"part-{index}")
    outcome = project.cli("merge", "part-1", "part-2", "--baseline", "base", "-c", ".", "-o", "out")
    assert outcome.code == 1
    assert outcome.summary["worse"] == ["pass_rate"]
    assert outcome.summary["metrics"]["pass_rate"]["recent"]["tries"] > 1


@pytest.mark.slow
def test_crashes_that_retries_hide_are_a_score_with_its_cause_and_a_regression(project, serve):
    asked, crashing = Counter(), False

    def respond(request):
        asked[request.message] += 1
        if request.message == "0" and asked["0"] == 1:
            return Response("", 429, {"retry-after": "0"})
        crashes = crashing and asked[request.message] % 2
        return Response("KeyError: cart", 500, {"retry-after": "0"}) if crashes else "30 days"

    project.spec(serve(respond).url, regression="fail", run={"retries": 2, "concurrency": 20})
    project.cases(*({"question": str(number), "contains_all": ["30 days"]} for number in range(20)))
    rate_limited = project.run(into="base")
    assert rate_limited.summary["metrics"]["error_rate"]["value"] == 0
    asked, crashing = Counter(dict.fromkeys(asked, 2)), True
    outcome = project.run("--baseline", "base")
    assert outcome.code == 1
    assert outcome.summary["worse"] == ["error_rate"]
    assert outcome.summary["metrics"]["error_rate"].items() >= {"value": 0.5, "baseline": 0}.items()
    assert outcome.summary["counts"]["passed"] == 20
    assert [name for name in FILES if "KeyError: cart" not in outcome.text(name)] == []


@pytest.fixture
def twenty():
    """Twenty cases, with a history that has no errors."""
    repo = Repository(20)
    repo.push()
    return repo


def test_a_high_error_rate_that_the_base_branch_has_too_is_a_warning(twenty):
    for case in twenty.cases.values():
        case.retries = lambda: 1
    assert twenty.push().summary.worse == ["error_rate"]
    summary = twenty.pull_request().summary
    assert summary.verdict == "passed"
    assert summary.reasons == ["50% of the tries errored"]


def test_a_smaller_rise_counts_once_it_comes_again(twenty):
    for number, case in enumerate(twenty.cases.values()):
        case.retries = by_turns(*(int((number + step) % 4 == 0) for step in range(4)))
    assert twenty.pull_request().summary.worse == ["error_rate"]


@pytest.mark.parametrize(("cases", "errors"), [(1, 1), (1, 2), (8, 1)])
def test_a_short_outage_is_no_regression(twenty, cases, errors):
    for case in list(twenty.cases.values())[:cases]:
        case.retries = in_turn(errors, 0)
    summary = twenty.pull_request().summary
    assert summary.verdict == "passed"
    assert not summary.regressed
    assert summary.metrics["error_rate"].value == pytest.approx(1 - 20 / (20 + cases * errors))


def test_cases_that_always_crash_are_a_rise_within_max_errors():
    repo = Repository(30)
    repo.push(warm_up=False)
    repo.cases |= {name: Case(CRASH) for name in list(repo.cases)[::4]}
    summary = repo.pull_request(max_errors=10).summary
    assert summary.verdict == "failed"
    assert summary.worse == ["error_rate"]


@pytest.mark.parametrize(("limit", "verdict"), [(0.2, "passed"), (0.19, "failed")])
def test_a_threshold_limits_the_error_rate(repo, limit, verdict):
    repo.cases["a"].retries = lambda: 1
    assert (
        repo.pull_request(thresholds=[Threshold(metric="error_rate", max=limit)]).summary.verdict == verdict
    )
