"""What a run's history keeps for the runs after it."""

import pytest
from support.project import in_turn
from support.simulation import Case, by_turns, changes, tries

from evaluator.reports.comment import render_comment


@pytest.fixture
def noisy(repo):
    """c1 is right and wrong by turns."""
    repo.cases["c1"].says = by_turns("fact", "no")
    return repo


@pytest.mark.parametrize(("runs", "words"), [(1, "31 of 31 tries"), (5, "last 5 runs")])
def test_one_broken_case_of_a_noisy_bot_is_named_and_its_tries_change_no_score(noisy, runs, words):
    assert not any(noisy.push(warm_up=False).summary.regressed for _ in range(runs))
    noisy.cases |= {"a": Case("no"), "c1": Case(in_turn("no", "fact"))}
    analysis = noisy.pull_request()
    assert analysis.summary.verdict == "failed"
    assert changes(analysis) == {"broke": ["a"], "flaky": ["c1"]}
    assert analysis.summary.metrics["pass_rate"].value == 0.5
    assert words in render_comment(analysis)


def test_a_break_on_the_base_branch_is_not_blamed_again_and_its_fix_is_protected(noisy):
    for _ in range(4):
        noisy.push(warm_up=False)
    noisy.cases["a"].says = "no"
    assert noisy.push(warm_up=False).summary.regressions == ["s/a"]
    analysis = noisy.pull_request()
    assert analysis.summary.verdict == "passed"
    assert changes(analysis)["still_failing"] == ["a"]
    assert tries(analysis)["a"] == 3
    noisy.cases["a"].says = "fact"
    assert changes(noisy.push(warm_up=False))["fixed"] == ["a"]
    noisy.cases["a"].says = "no"
    assert noisy.pull_request().summary.regressions == ["s/a"]


def test_a_case_that_asks_something_else_starts_afresh(repo):
    repo.push()
    repo.push()
    repo.cases["a"].marks = {"asks": "another question"}
    histories = repo.push().case_histories
    assert [len(histories["s", name].tries) for name in ("a", "c1")] == [1, 3]


@pytest.mark.parametrize("gap", ["filter", "skip"])
def test_a_run_that_leaves_a_case_out_keeps_its_history(repo, gap):
    repo.push()
    repo.push()
    repo.cases["a"].skip = True
    repo.push(only=["c1", "c2"] if gap == "filter" else None)
    repo.cases["a"] = Case("no")
    analysis = repo.pull_request()
    assert analysis.summary.verdict == "failed"
    assert changes(analysis) == {"broke": ["a"]}
    assert analysis.case_histories["s", "a"].series[0].values == [1, 1, None, 0]


def test_a_failure_that_came_with_another_scorer_is_not_blamed_on_the_next_change(repo):
    repo.push()
    repo.cases["a"] = Case("no", scorer="another")
    analysis = repo.push(warm_up=False)
    assert analysis.summary.verdict == "failed"
    assert changes(analysis) == {"rescored": ["a"]}
    assert changes(repo.pull_request()) == {"still_failing": ["a"]}
