"""Logs of the EEA chatbot tests, read as runs."""

import json

import pytest

from evaluator.analysis.review.breakdown import break_down
from evaluator.analysis.review.series import compare_runs
from evaluator.analysis.summary import Baseline, analyse
from evaluator.importers.eea_log import read_eea_log


def eea_log(project, name, *tests, ended=True):
    """Each test is its name, outcome and steps."""
    events = [{"event_type": "session_start"}]
    for test, outcome, steps in tests:
        node = {"nodeid": f"tests/test_questions.py::{test}"}
        events.append({"event_type": "test_start", "name": test, "markers": ["question"]} | node)
        events += ({"event_type": "step", "outcome": "passed", "duration_ms": 250} | step for step in steps)
        events.append({"event_type": "test_end", "outcome": outcome, "duration_seconds": 2} | node)
    events += [{"event_type": "session_end"}] * ended
    stamped = (event | {"timestamp": f"2026-03-01T10:00:{second:02}"} for second, event in enumerate(events))
    return project.write(name, "".join(json.dumps(event) + "\n" for event in stamped))


def verdict(words):
    return {"step_name": f"LLM analysis: answer {words}", "step_type": "llm_verdict"}


def analysed(log):
    return analyse(read_eea_log(log), Baseline())


def test_verdicts_become_checks_and_messages_give_the_categories(project):
    late = {"step_name": "Wait for the answer", "outcome": "failed", "message": "Timeout 500ms exceeded"}
    air = "air", "passed", [{"step_name": "Open the page"}, verdict("on-topic"), verdict("lacks information")]
    water = "water", "failed", [late, verdict("off-topic - it is about air")]
    run = break_down(analysed(eea_log(project, "eea.jsonl", air, water)), "")
    assert {group.category for group in run.failures} >= {"timeout", "relevance"}
    assert {check.name: check.pass_rate for check in run.dimensions} == {
        "relevancy": 0.5,
        "has_information": 0,
    }
    assert run.pass_rate == 0.5
    assert [tag.name for tag in run.tags] == ["question"]
    assert run.timing["case"].mean == 2000
    assert run.timing["step"].n == 2
    assert run.steps[0].name == "LLM analysis: answer …"


def test_a_test_that_is_skipped_after_a_bad_verdict_counts_in_that_checks_trend(project):
    informed = "passed", [verdict("has sufficient information")]
    first = eea_log(project, "1.jsonl", ("air", *informed), ("water", *informed))
    second = eea_log(
        project, "2.jsonl", ("air", *informed), ("water", "skipped", [verdict("lacks information")])
    )
    trends = compare_runs([analysed(first), analysed(second)]).trends
    assert {trend.metric: trend.values for trend in trends} == {
        "pass_rate": [1, 1],
        "has_information": [1, 0.5],
    }


def test_compare_takes_them(project):
    first = eea_log(project, "1.jsonl", ("air", "passed", []), ("water", "failed", []))
    second = eea_log(project, "2.jsonl", ("air", "failed", []), ("water", "passed", []), ended=False)
    report = json.loads(project.cli("compare", first, second, "-o", "out").text("comparison.json"))
    changes = {name: cases[0]["case"] for name, cases in report["comparison"]["changes"].items() if cases}
    assert changes == {"regression": "test_questions/air", "fix": "test_questions/water"}
    assert [run["complete"] for run in report["runs"]] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("analyze", "damaged.jsonl"), "damaged.jsonl:2: is not a JSON object"),
        (("compare", "ours.jsonl", "eea.jsonl"), "Compare logs of one kind"),
    ],
)
def test_bad_input_is_refused(project, arguments, complaint):
    eea_log(project, "eea.jsonl", ("air", "passed", []))
    project.write("ours.jsonl", '{"event": "run_start", "format": 1}\n')
    project.write(
        "damaged.jsonl", '{"event_type": "session_start"}\nnonsense\n{"event_type": "session_end"}\n'
    )
    outcome = project.cli(*arguments)
    assert outcome.code == 2
    assert complaint in outcome.output
