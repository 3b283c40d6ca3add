"""History, slow slides and the drift issue."""

import random

import pytest
from support.github import WORKFLOW, refuse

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
    assert (summaries[5].reasons, summaries[-1].verdict) == ([], "passed")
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


def test_a_noisy_bot_drifts_only_when_it_gets_worse():
    def alarms(decline):
        chance, nights = random.Random(1), Nights()
        rates = [0.995] * 35 + [chance.uniform(0.4, 0.95) for _ in range(15)]
        return sum(
            bool(nights.slides([float(chance.random() < rate - decline * night) for rate in rates]))
            for night in range(20 if decline else 100)
        )

    assert alarms(0) == 0
    assert alarms(0.01) > 0


def test_the_issue_is_opened_once_updated_and_closed_on_recovery(project, shop, github, runner):
    project.spec(shop.url, thresholds={"pass_rate": 0.5})
    for _ in range(120):
        github.add_issue("visitor", body=None)
    runner.schedule(drift_issue="true")
    assert len(github.issues) == 120

    shop.answers["returns"] = "14 days"
    step = runner.schedule(drift_issue="true")
    ours = github.issues[120]
    assert (step.code, ours["title"]) == (0, "Shop bot: the drift check found a problem")
    assert "1 case broke" in ours["body"] and "Now: `14 days`" in ours["body"]

    copies = [{"user": {"login": "visitor"}}, {"pull_request": {}}]
    github.issues[:0] = [ours | {"number": number} | change for number, change in enumerate(copies)]
    step = runner.schedule(drift_issue="true")
    assert (ours["state"], len(github.issues), step.outputs["regressed"]) == ("open", 123, "false")
    assert "1 case broke earlier and did not recover" in ours["body"]
    assert "**main / returns** broke in an earlier run" in ours["body"]

    shop.answers["returns"] = "30 days"
    runner.step(github.start_run("workflow_dispatch", "experiment"), drift_issue="true")
    runner.step(github.start_run("push", "main"), drift_issue="true")
    assert ours["state"] == "open"
    runner.step(github.start_run("workflow_dispatch", "main"), drift_issue="true")
    assert [one for one in github.issues if one["state"] == "closed"] == [ours]
    [(number, farewell)] = github.issue_comments
    assert number == ours["number"]
    assert "all 4 cases passed" in farewell


def test_a_case_that_never_passed_keeps_no_issue_open(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    shop.answers["hours"] = "closed"
    assert [runner.schedule(drift_issue="true").code for _ in range(2)] == [1, 0]
    assert [issue["state"] for issue in github.issues] == ["closed"]


def test_a_dead_bot_and_a_bad_spec_are_no_recovery(project, shop, nowhere, github, runner):
    project.spec(nowhere)
    runner.schedule()
    assert github.issues == []
    runner.schedule(drift_issue="true")
    project.spec(shop.url, treshold=1)
    runner.schedule(drift_issue="true")
    [issue] = github.issues
    assert issue["state"] == "open"
    assert issue["user"]["login"] == WORKFLOW
    assert "treshold" in issue["body"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (refuse(410, "Issues are disabled"), "Issues are disabled"),
        (refuse(403, "No"), "permissions: issues: write"),
    ],
)
def test_an_issue_that_cannot_be_opened_leaves_the_verdict(shop, github, runner, reply, words):
    github.meddle = lambda request: reply if request.method == "POST" and "/issues" in request.path else None
    shop.answers["returns"] = "14 days"
    step = runner.schedule(drift_issue="true")
    assert step.code == 1
    assert words in step.commands[-1]


@pytest.mark.parametrize(
    ("shift", "slowdown", "words"),
    [
        (0, 1.2, ["within noise", "within noise"]),
        (-0.1, 1, ["worse", "within noise"]),
        (0.1, 3, ["better", "worse"]),
    ],
)
def test_graded_scores_and_latency_get_an_interval_and_a_word(shift, slowdown, words):
    nights, chance = Nights(), random.Random(1)
    nights.run([chance.gauss(0.8, 0.03) for _ in range(40)])
    summary = nights.run([min(1, chance.gauss(0.8 + shift, 0.03)) for _ in range(40)], latency=slowdown)
    score, latency = summary.metrics["correctness"], summary.metrics["latency_p95"]
    assert [score.judgement, latency.judgement] == words
    assert abs(score.delta - shift) < score.margin < 0.04
    assert (summary.regressed, summary.slower) == (shift < 0, slowdown == 3)
