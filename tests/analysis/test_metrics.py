"""How a score's change since the baseline is measured."""

from support.project import in_turn
from support.simulation import Case, Repository, changes

from evaluator.reports.comment import render_comment


def test_deltas_cover_only_the_cases_that_both_runs_share(repo):
    repo.push()
    del repo.cases["c3"]
    repo.cases |= {name: Case(needs=("detail",), forbids=("code",)) for name in ("a", "added")}
    analysis = repo.pull_request()
    rate = analysis.summary.metrics["pass_rate"]
    assert rate.model_dump().items() >= {"value": 0.5, "baseline": 1, "delta": 0, "shared": 2}.items()
    assert changes(analysis) == {"new": ["a", "added"], "removed": ["c3"]}
    assert "2 cases that both runs share" in render_comment(analysis)


def test_scores_of_different_scorers_are_not_subtracted(repo):
    repo.push()
    repo.cases = {name: Case(scorer="another") for name in repo.cases}
    analysis = repo.pull_request()
    assert analysis.summary.metrics["contains_all"].delta is None
    assert "scorer has changed" in render_comment(analysis)


def test_repeats_of_a_case_do_not_narrow_the_interval():
    repo = Repository(30)
    repo.cases |= {name: Case(in_turn("no", "fact")) for name in ("a", "c1", "c2")}
    repo.push(warm_up=False)
    once, often = (
        repo.pull_request(regression="off", repeat=times).summary.metrics["pass_rate"] for times in (1, 10)
    )
    assert once.delta == 0.1
    assert once.judgement == "within noise"
    assert often.margin == once.margin > 0.1
