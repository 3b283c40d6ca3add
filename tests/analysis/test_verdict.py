"""A run's verdict and exit code: critical cases, known failures, errors and the `regression` modes."""

import pytest
from support.project import FILES, in_turn
from support.servers import Response
from support.simulation import ANY_RATE, CRASH, Case, by_turns, changes, tries

from evaluator.reports.comment import render_comment

BROKEN = Response("database on fire", 500)


def test_without_a_baseline_there_are_no_deltas(project, shop):
    outcome = project.run()
    assert outcome.code == 0
    expected = {"format": 1, "verdict": "passed", "regressed": False, "regressions": []}
    assert outcome.summary.items() >= expected.items()
    assert outcome.summary["counts"] == {"passed": 4, "failed": 0, "errored": 0, "skipped": 0}
    rate = {"value": 1, "n": 4, "baseline": None, "delta": None}
    assert outcome.summary["metrics"]["pass_rate"].items() >= rate.items()


def test_a_critical_case_must_pass(project, shop):
    shop.answers |= {"returns": "14 days", "shipping": "free"}
    project.spec(shop.url, thresholds={"pass_rate": 0})
    returns, shipping, *others = shop.cases
    project.cases(returns | {"priority": "Critical"}, shipping | {"tags": ["critical"]}, *others)
    outcome = project.run()
    assert outcome.code == 1
    assert outcome.summary["reasons"] == ["2 critical cases did not pass"]


def test_a_critical_case_must_pass_in_every_repeat(project, shop):
    shop.answers["returns"] = in_turn("30 days", "14 days", "30 days")
    project.spec(shop.url, thresholds={"pass_rate": 0.5})
    project.cases(shop.cases[0] | {"priority": "critical"}, *shop.cases[1:])
    outcome = project.run("--repeat", 5)
    assert outcome.code == 1
    assert outcome.summary["reasons"] == ["1 critical case did not pass"]
    assert "“14 days”" in outcome.text("comment.md").partition("<details>")[0]
    assert "14 days" in outcome.text("report.pdf")


def test_a_known_failure_runs_and_fails_no_report(project, shop):
    shop.answers["returns"] = "14 days"
    project.cases(shop.cases[0] | {"known_failure": "Ticket 12"}, *shop.cases[1:])
    outcome = project.run()
    assert outcome.code == 0
    assert outcome.summary["known_failures"]["failed"] == ["main/returns"]
    assert "<failure" not in outcome.text("junit.xml")
    assert "75%" not in outcome.text("report.pdf")
    assert [name for name in FILES if "Ticket 12" not in outcome.text(name)] == ["summary.json"]


def test_the_error_of_a_known_failure_counts(repo):
    repo.cases["a"] = Case(CRASH, marks={"known_failure": "Ticket 12"})
    assert repo.pull_request().summary.verdict == "error"


def test_a_run_of_nothing_but_errors_never_passes(project, shop):
    shop.answers |= dict.fromkeys(shop.answers, BROKEN)
    project.spec(shop.url, thresholds={"pass_rate": 0}, run={"max_errors": 99})
    outcome = project.run()
    assert outcome.code == 3
    assert "| Score |" not in outcome.text("comment.md")
    assert [name for name in FILES if "HTTP 500" not in outcome.text(name)] == []


def test_an_error_in_a_minority_of_the_repeats_is_still_reported(project, shop):
    shop.answers["returns"] = in_turn(BROKEN, "30 days")
    outcome = project.run("--repeat", 3)
    assert outcome.code == 1
    assert outcome.summary["reasons"] == ["not every repeat passed"]
    assert [name for name in FILES if "HTTP 500" not in outcome.text(name)] == []


def test_repeats_count_by_their_share_and_the_majority_decides_the_status(project, shop):
    shop.answers |= {"returns": by_turns("no", "30 days", "30 days"), "hours": in_turn("9 to 5", "no")}
    outcome = project.run("--repeat", 3)
    assert outcome.statuses == ["passed", "passed", "passed", "failed"]
    assert outcome.summary["metrics"]["pass_rate"]["value"] == pytest.approx((2 / 3 + 1 + 1 + 1 / 3) / 4)
    assert outcome.cases["returns"]["turns"][0]["answer"] == "no"


@pytest.mark.parametrize(
    ("mode", "thresholds", "verdict", "regressions"),
    [
        ("fail", ANY_RATE, "failed", ["s/a"]),
        ("warn", ANY_RATE, "passed", ["s/a"]),
        ("warn", [], "failed", ["s/a"]),
        ("off", ANY_RATE, "passed", []),
    ],
)
def test_what_a_broken_case_does_in_each_mode(repo, mode, thresholds, verdict, regressions):
    repo.push(warm_up=False)
    repo.cases["a"].says = "no"
    analysis = repo.pull_request(regression=mode, thresholds=thresholds)
    assert analysis.summary.verdict == verdict
    assert analysis.summary.regressions == regressions
    assert analysis.summary.metrics["pass_rate"].delta == -0.25
    assert tries(analysis)["a"] == (10 if regressions else 1)


def test_a_flaky_or_already_failing_case_is_not_blamed_on_the_change(repo):
    repo.cases |= {"c1": Case("no"), "c2": Case("no")}
    repo.push(warm_up=False)
    repo.cases |= {"a": Case(in_turn("no", "no", "fact")), "c2": Case()}
    analysis = repo.pull_request()
    assert changes(analysis) == {"flaky": ["a"], "still_failing": ["c1"], "fixed": ["c2"]}
    assert analysis.summary.verdict == "passed"
    assert analysis.summary.metrics["pass_rate"].value == 0.5
    assert "failed 2 of 3 tries" in render_comment(analysis)


def test_a_failure_that_errors_keep_from_being_confirmed_is_no_pass(repo):
    repo.push(warm_up=False)
    repo.cases["a"].says = in_turn("no", CRASH)
    analysis = repo.pull_request()
    assert analysis.summary.verdict == "error"
    assert changes(analysis) == {"unconfirmed": ["a"]}


def test_a_baseline_with_nothing_in_common_does_not_relax_the_gate(repo):
    repo.push()
    repo.cases = {"other": Case("no")}
    analysis = repo.pull_request()
    assert analysis.summary.verdict == "failed"
    assert analysis.summary.baseline_note in render_comment(analysis)


def test_a_partial_baseline_does_not_excuse_the_cases_that_it_never_saw(repo):
    repo.push(only=["c1", "c2"])
    repo.cases["a"].says = "no"
    analysis = repo.pull_request()
    assert analysis.summary.verdict == "failed"
    assert "only part of a run" in render_comment(analysis)
