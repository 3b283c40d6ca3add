"""Means that could mislead, and answers that are too long to keep in memory."""

import math
from xml.etree import ElementTree

import pytest
from support.judges import completion, prompt
from support.servers import Response

from evaluator.checks.base import Finding
from evaluator.checks.local_scorer import LocalScorer
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.reports import excerpts


def test_a_mean_that_rises_because_a_case_errored_is_no_improvement(project, serve, shop):
    judge = serve(
        lambda request: completion({"score": 9 if "30 days" in prompt(request) else 1, "reason": "So."})
    )
    project.spec(shop.url, judge={"url": f"{judge.url}/v1", "model": "stand-in"}, thresholds={"pass_rate": 0})
    project.cases(*({"question": name, "reference": "x"} for name in ("returns", "hours")))
    assert project.run(into="base").summary["metrics"]["correctness"]["value"] == 0.5
    shop.answers["hours"] = Response("", 500)
    outcome = project.run("--baseline", "base")
    metric = outcome.summary["metrics"]["correctness"]
    assert (outcome.code, metric["n"], metric["of"], metric["delta"]) == (3, 1, 2, 0)
    assert "1 of 2 scored" in outcome.text("comment.md")


def test_one_nan_is_no_score_and_spoils_no_mean(project, echo, monkeypatch):
    async def score(self, name, sample):
        return Finding(float(sample.reply.text), "As told.")

    monkeypatch.setattr(LocalScorer, "score", score)
    monkeypatch.setattr(LocalScorer, "prepare", lambda self: None)
    project.spec(echo.url, suite={"expect": {"similarity": 0.5}})
    project.cases(*({"question": str(value), "reference": "x"} for value in (0.6, math.nan, 0.8)))
    outcome = project.run()
    metric = outcome.summary["metrics"]["similarity"]
    assert (outcome.statuses, metric["value"], metric["n"], metric["of"]) == (
        ["passed", "errored", "passed"],
        0.7,
        2,
        3,
    )
    assert "NaN" not in outcome.text("summary.json") + outcome.text("results.jsonl")


@pytest.mark.slow
def test_long_answers_stay_on_disk_and_the_reports_still_show_where_they_differ(project, shop, monkeypatch):
    monkeypatch.setattr(excerpts, "MAX_QUOTED", 0)
    lead = "We are glad that you ask. " * 4000
    shop.answers["returns"] = f"{lead}You have 30 days."
    project.run(into="base")
    shop.answers["returns"] = f"{lead}You have 14 days."
    outcome = project.run("--baseline", "base")
    case = outcome.cases["returns"]
    assert {attempt["turns"][0]["answer"] for attempt in (case, *case["tries"])} == {shop.answers["returns"]}
    assert outcome.summary["regressions"] == ["main/returns"]
    assert "You have ~~30~~ **14** days." in outcome.text("comment.md")
    assert "Before You have 30 days. Now You have 14 days." in outcome.text("report.pdf")
    transcript = ElementTree.parse(outcome.folder / "junit.xml").findtext(".//system-out")
    assert f"[{len(shop.answers['returns']) - 2000:,} more characters are in results.jsonl]" in transcript
    assert len(outcome.text("report.html")) < len(lead)
    assert len(read_run(outcome.folder, store=LongCaseStore()).cases[0].model_dump_json()) < len(lead) / 5
    assert project.run("--shard", "1/1", into="part").code == 0
    merged = project.cli("merge", "part", "-o", "whole", folder="whole")
    assert merged.cases["returns"]["turns"][0]["answer"] == shop.answers["returns"]
