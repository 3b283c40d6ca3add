"""Thresholds, and the pass rate of 100% that applies without one."""

import random

import pytest
from support.simulation import CRASH, Case, Repository

from evaluator.log.events import Threshold
from evaluator.reports.comment import render_comment


def at_least(metric, bound, suite=None):
    return Threshold(metric=metric, min=bound, suite=suite)


@pytest.mark.parametrize(
    ("thresholds", "verdict"),
    [
        ([], "failed"),
        ([at_least("pass_rate", 0.75)], "passed"),
        ([at_least("pass_rate", 0.751)], "failed"),
        ([at_least("pass_rate", 0.75, "s")], "passed"),
        ([at_least("pass_rate", 0.5), at_least("pass_rate", 0.8, "s")], "failed"),
        ([at_least("pass_rate", 0.8), at_least("pass_rate", 0.5, "s")], "failed"),
        ([at_least("contains_all", 0.5)], "failed"),
        ([at_least("pass_rate", 0), at_least("contains_all", 0.8)], "failed"),
        ([at_least("pass_rate", 0), Threshold(metric="latency_p95", max=0.5)], "passed"),
        ([at_least("pass_rate", 0), Threshold(metric="latency_p95", max=0.499)], "failed"),
    ],
)
def test_with_three_of_four_cases_passing(repo, thresholds, verdict):
    repo.cases["a"].says = "no"
    assert repo.pull_request(thresholds=thresholds).summary.verdict == verdict


@pytest.mark.slow
def test_the_specs_thresholds_are_read_and_one_suites_does_not_excuse_another(project, shop):
    shop.answers["returns"] = "14 days"
    lenient = {"name": "lenient", "fixtures": "cases.yml", "thresholds": {"pass_rate": "75%"}}
    limits = {"latency_p50": {"max": "60s"}, "latency_p95": {"max": "0.01ms"}, "error_rate": "19%"}
    project.spec(shop.url, suites=[lenient, {"name": "strict", "fixtures": "cases.yml"}], thresholds=limits)
    outcome = project.run()
    assert outcome.code == 1
    results = outcome.summary["thresholds"]
    assert {(row["suite"], row["metric"], row["min"] or row["max"]): row["met"] for row in results} == {
        ("lenient", "pass_rate", 0.75): True,
        ("strict", "pass_rate", 1): False,
        (None, "latency_p50", 60): True,
        (None, "latency_p95", 0.00001): False,
        (None, "error_rate", 0.19): True,
    }


def test_missed_thresholds_share_a_clause(repo):
    repo.cases["a"].says = "no"
    thresholds = [at_least("pass_rate", 0.9), at_least("contains_all", 0.9, "s")]
    reasons = repo.pull_request(thresholds=thresholds).summary.reasons
    assert reasons == ["pass rate and contains all in s are below their thresholds"]


@pytest.mark.parametrize(
    ("max_errors", "rate", "verdict"),
    [(0, 0, "error"), (0, 1, "error"), (1, 0.75, "passed"), (1, 0.8, "failed")],
)
def test_an_error_counts_against_the_pass_rate_but_is_no_score(repo, max_errors, rate, verdict):
    repo.cases["a"].says = CRASH
    thresholds = [at_least("pass_rate", rate), at_least("contains_all", 1)]
    analysis = repo.pull_request(thresholds=thresholds, max_errors=max_errors)
    assert analysis.summary.verdict == verdict
    assert analysis.summary.metrics["pass_rate"].value == 0.75
    assert analysis.summary.metrics["contains_all"].value == 1
    assert "3 of 4 scored" in render_comment(analysis)


@pytest.mark.parametrize(("offset", "met"), [(-0.01, True), (0.01, False)])
def test_a_threshold_within_the_noise_is_literal_and_says_so(offset, met):
    def run(thresholds):
        repo, rng = Repository(60), random.Random(1)
        repo.cases = {name: Case(lambda: "fact" if rng.random() < 0.85 else "no") for name in repo.cases}
        return repo.pull_request(repeat=2, thresholds=thresholds)

    analysis = run([at_least("pass_rate", run([]).summary.metrics["pass_rate"].value + offset)])
    [threshold] = analysis.summary.thresholds
    assert threshold.within_noise
    assert threshold.met == met
    assert "another run could" in render_comment(analysis)
