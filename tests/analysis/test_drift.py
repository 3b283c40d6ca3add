"""Scores that decline slowly over many runs."""

import random

import pytest

from evaluator.analysis.summary import Baseline, analyse
from evaluator.log.events import (
    CaseEnd,
    CheckResult,
    Origin,
    Run,
    RunEnd,
    RunStart,
    SuiteInfo,
    Threshold,
    Turn,
)


class Nights:
    """One run after another, each with the one before as its baseline."""

    def __init__(self):
        self.last = None

    def run(self, scores, *, latency=1.0, scorer="local", fingerprint="", pull_request=None):
        cases = []
        for number, score in enumerate(scores):
            status = "errored" if score is None else "passed" if score >= 0.5 else "failed"
            check = CheckResult(name="correctness", status=status, score=score, scorer=scorer)
            turn = Turn(question="Q", answer="A", latency_ms=latency * 1000, checks=[check])
            cases.append(
                CaseEnd(suite="faq", id=str(number), status=status, fingerprint=fingerprint, turns=[turn])
            )
        start = RunStart(
            suites=[SuiteInfo(name="faq", cases=len(cases))],
            thresholds=[Threshold(metric="pass_rate", min=0)],
            origin=Origin(pull_request=pull_request),
        )
        analysis = analyse(Run(start, cases, RunEnd()), Baseline(self.last))
        self.last = Run(start, cases, RunEnd(), analysis.history)
        return analysis.summary

    def slides(self, scores, **how):
        return [slide.metric for slide in self.run(scores, **how).drift.slides]


def test_a_slide_that_no_single_night_shows_is_found_and_lasts_until_it_is_made_up_for():
    nights = Nights()
    summaries = [nights.run([0.9 - night * 0.004] * 10) for night in range(15)]
    assert max(abs(summary.metrics["correctness"].delta) for summary in summaries[1:]) < 0.005
    assert summaries[5].reasons == []
    assert summaries[-1].verdict == "passed"
    assert summaries[-1].reasons == ["correctness has drifted from 0.89 to 0.84"]
    assert {tuple(nights.slides([0.844] * 10)) for _ in range(30)} == {("correctness",)}
    assert nights.slides([None] * 10) == []
    assert nights.slides([0.844] * 10) == ["correctness"]
    assert [nights.slides([0.9] * 10) for _ in range(3)] == [[]] * 3
    assert len(nights.last.history.cases[0].series[0].values) == 20


def test_creeping_latency_is_a_slide_but_a_few_milliseconds_are_not():
    for step, found in ((0.1, ["latency"]), (0.001, [])):
        nights = Nights()
        assert [nights.slides([0.9], latency=step * (10 + night)) for night in range(12)][-1] == found


@pytest.mark.parametrize(
    "night_run",
    [
        lambda nights, night: nights.slides([0.9] * 5 + [0.6] * night),
        lambda nights, night: nights.slides([0.9 - night / 50] * 5, fingerprint=str(night)),
        lambda nights, night: nights.slides([0.9 - night / 50] * 5, scorer=str(night)),
        lambda nights, night: nights.slides([0.9 - night / 50] * 5, pull_request=7),
        lambda nights, night: nights.slides([0.9] * (20 - night) + [None] * night),
        lambda nights, night: nights.slides([0.1 if night == 15 else 0.9] * 5),
        lambda nights, night: nights.slides([0.6 + night / 50] * 5),
    ],
    ids=["harder cases", "edits", "other scorers", "pull requests", "errors", "one bad night", "improvement"],
)
def test_what_is_no_slide(night_run):
    nights = Nights()
    assert [found for night in range(16) if (found := night_run(nights, night))] == []


@pytest.mark.slow
def test_a_noisy_bot_drifts_only_when_it_gets_worse():
    def alarms(decline):
        rng, nights = random.Random(1), Nights()
        rates = [0.995] * 35 + [rng.uniform(0.4, 0.95) for _ in range(15)]
        return sum(
            bool(nights.slides([float(rng.random() < rate - decline * night) for rate in rates]))
            for night in range(20 if decline else 100)
        )

    assert alarms(0) == 0
    assert alarms(0.01) > 0


@pytest.mark.parametrize(
    ("shift", "slowdown", "words"),
    [
        (0, 1.2, ["within noise", "within noise"]),
        (-0.1, 1, ["worse", "within noise"]),
        (0.1, 3, ["better", "worse"]),
    ],
)
def test_graded_scores_and_latency_get_an_interval_and_a_word(shift, slowdown, words):
    nights, rng = Nights(), random.Random(1)
    nights.run([rng.gauss(0.8, 0.03) for _ in range(40)])
    summary = nights.run([min(1, rng.gauss(0.8 + shift, 0.03)) for _ in range(40)], latency=slowdown)
    score, latency = summary.metrics["correctness"], summary.metrics["latency_p95"]
    assert [score.judgement, latency.judgement] == words
    assert abs(score.delta - shift) < score.margin < 0.04
    assert summary.regressed == (shift < 0)
    assert summary.slower == (slowdown == 3)
