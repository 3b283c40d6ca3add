"""`analyze` and `compare`."""

import json
import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from support.judges import completion, prompt
from support.project import in_turn
from support.servers import Response
from support.simulation import CRASH, Case, Repository

from evaluator.analysis.review.breakdown import break_down
from evaluator.analysis.review.series import compare_runs
from evaluator.log.events import Step, Threshold

SECTIONS = {
    "--failures": "What went wrong",
    "--steps": "Each case's steps",
    "--by-marker": "Tags",
    "--performance": "Timing",
    "--insights": "Insights",
}


def save(project, name, analysis):
    run = analysis.run
    events = run.start, *run.cases, analysis.history, run.end
    return project.write(name, "".join(event.model_dump_json() + "\n" for event in events)).name


def review(project, command, *arguments):
    """The command's outcome, with its JSON as `report`."""
    outcome = project.cli(command, *arguments, "-o", "review", folder="review")
    assert outcome.code == 0
    outcome.report = json.loads(outcome.text("analysis.json" if command == "analyze" else "comparison.json"))
    return outcome


def listed(comparison):
    return {name: [case.case[2:] for case in cases] for name, cases in comparison.changes.items() if cases}


@pytest.fixture
def week(project):
    """Four logs. `a` breaks, `c1` is fixed, `c2` is flaky, `c3` ends in an error, and `c4` always passes."""
    repo = Repository(5)
    repo.cases["a"] = Case(in_turn("fact", "fact", "no"), marks={"tags": ["money"], "priority": "critical"})
    repo.cases["c1"].says = in_turn("no", "fact")
    repo.cases["c2"].says = in_turn("fact", "no", "fact", "no")
    repo.cases["c3"].says = in_turn("fact", "fact", "fact", CRASH)
    logs = []
    for day in range(1, 5):
        started, thresholds = datetime(2026, 3, day, tzinfo=UTC), [Threshold(metric="pass_rate", min=0.5)]
        analysis = repo.push(warm_up=False, regression="off", started=started, thresholds=thresholds)
        for number, case in enumerate(analysis.run.cases, 1):
            case.order, case.duration_ms, case.turns[0].first_text_ms = number, 600 * number, 100
            case.steps = [Step(name=f'When I ask "{case.id}"', status=case.status, duration_ms=500)]
        logs.append(save(project, f"day-{day}.jsonl", analysis))
    return logs


@pytest.mark.slow
def test_the_report_of_analyze(project, week, snapshot):
    outcome = review(project, "analyze", week[-1], "--baseline", week[0], "--all")
    assert outcome.output == snapshot(name="console")
    assert outcome.report == snapshot(name="json")
    pdf = outcome.text("analysis.pdf")
    assert [title for title in SECTIONS.values() if title not in pdf] == ["Each case's steps"]


def test_the_report_of_compare(project, week, snapshot):
    outcome = review(project, "compare", *week)
    assert outcome.output == snapshot(name="console")
    assert outcome.report == snapshot(name="json")
    assert "s / c2" in outcome.text("comparison.pdf")


@pytest.mark.parametrize("flag", SECTIONS)
def test_each_flag_shows_its_section(project, week, flag):
    lines = review(project, "analyze", week[-1], flag).output.splitlines()
    assert [name for name, title in SECTIONS.items() if title in lines] == [flag]


def test_json_goes_alone_to_the_standard_output(project, week):
    outcome = review(project, "analyze", week[-1], "--json")
    assert json.loads(outcome.output.rpartition("Reports:")[0]) == outcome.report


def test_runs_that_are_out_of_order_get_a_note(project, week):
    assert "their dates" in review(project, "compare", *week[::-1]).report["notes"][0]


@pytest.mark.slow
def test_the_category_of_a_failure_does_not_depend_on_the_answers_words(project, shop):
    shop.answers |= {"returns": "timeout: connection error", "shipping": Response("down", 503)}
    project.run()
    failures = review(project, "analyze", "out").report["run"]["failures"]
    categories = {group["category"]: group["cases"] for group in failures}
    assert categories == {"wording": ["main/returns"], "http_status": ["main/shipping"]}


def test_a_run_that_was_cut_short_is_never_healthy(project, repo):
    analysis = repo.push()
    assert break_down(analysis, "").health == "healthy"
    log = project.folder / save(project, "cut.jsonl", analysis)
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:3]))
    report = review(project, "analyze", log).report
    assert report["run"]["health"] == "incomplete"
    assert report["risks"][0]["level"] == "high"


def test_an_outage_is_no_instability(repo):
    up = repo.push()
    repo.cases = {name: Case(CRASH) for name in repo.cases}
    assert compare_runs([up, repo.push(), up]).stability == 10


def test_edited_and_removed_cases_are_no_regressions(repo):
    base = repo.push()
    repo.cases |= {"a": Case("no"), "c1": Case(needs=("detail",))}
    del repo.cases["c2"]
    comparison = compare_runs([base, repo.pull_request()])
    assert listed(comparison) == {"regression": ["a"], "edited": ["c1"], "removed": ["c2"]}
    assert comparison.changes["regression"][0].confirmed


def test_compare_says_what_the_gate_said():
    repo, rng, seen = Repository(24), random.Random(2), set()
    baseline = repo.push(warm_up=False)
    for _ in range(6):
        for case in repo.cases.values():
            rate = rng.choice([0, 0.3, 0.7, 1, 1])
            case.says = lambda rate=rate: "fact" if rng.random() < rate else "no"
        analysis, stored = repo.push(warm_up=False), repo.baseline
        gate = {label: change for change, labels in analysis.summary.changes for label in labels}
        compared = compare_runs([baseline, analysis]).changes.values()
        assert {case.case: case.change for cases in compared for case in cases} == gate
        baseline, seen = replace(analysis, run=stored), seen | set(gate.values())
    assert seen >= {"broke", "fixed", "flaky", "still_failing"}


@pytest.mark.model
def test_answers_that_pass_but_changed_in_meaning_are_listed(project):
    answers = {
        "a": ("You can return it within 30 days.", "You can return it within 14 days."),
        "c1": ("We ship to every country in Europe.", "We deliver to all European countries."),
        "c2": (
            "The warranty covers faults in the heating element.",
            "Our favourite football team lost again.",
        ),
    }
    repo = Repository()
    repo.cases |= {name: Case(in_turn(*texts), needs=()) for name, texts in answers.items()}
    old, new = (save(project, name, repo.push(warm_up=False)) for name in ("old.jsonl", "new.jsonl"))
    for arguments in (("compare", old, new), ("analyze", new, "--baseline", old)):
        outcome = review(project, *arguments)
        meaning = outcome.report["comparison"]["meaning"]
        assert [answer["case"] for answer in meaning["changed"]] == ["s/a", "s/c2"]
        assert meaning["reworded"] == 3
        assert meaning["note"] is None
        assert meaning["changed"][0]["reason"] in outcome.output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "runs", "pdf"), [("analyze", 1, "analysis.pdf"), ("compare", 2, "comparison.pdf")]
)
def test_the_narrative_is_marked_as_a_models(project, week, serve, command, runs, pdf):
    judge = serve(lambda request: completion({"narrative": "Fix **returns** first. judge-key-123"}))
    project.spec("${UNSET_URL}", judge={"url": judge.url, "model": "stand-in", "api_key": "judge-key-123"})
    assert review(project, command, *week[-runs:]).report["narrative"] is None
    assert judge.requests == []
    outcome = review(project, command, *week[-runs:], "--llm")
    assert outcome.report["narrative"]["text"] == "Fix **returns** first. ***"
    assert "model stand-in" in outcome.output
    assert "Fix returns first." in outcome.text(pdf)
    assert "s / a" in prompt(judge.requests[0])


def test_the_judge_may_come_from_the_eea_tests_settings(project, week, serve, monkeypatch):
    judge = serve(lambda request: completion({"narrative": "The key is judge-key-123"}))
    settings = {"llm_url": judge.url, "llm_model": "other", "llm_api_key": "judge-key-123", "timeout": "?"}
    project.write("config.json", json.dumps(settings))
    monkeypatch.setenv("LLM_MODEL", "openai/stand-in")
    narrative = review(project, "analyze", week[-1], "--llm", "-c", "config.json").report["narrative"]
    assert narrative["model"] == "stand-in"
    assert narrative["text"] == "The key is ***"


@pytest.mark.parametrize("reply", [None, Response("no", 401), completion(""), completion("{", "length")])
def test_the_report_is_written_when_the_narrative_fails(project, week, serve, monkeypatch, reply):
    if reply:
        monkeypatch.setenv("LLM_URL", serve(lambda request: reply).url)
        monkeypatch.setenv("LLM_MODEL", "stand-in")
    outcome = review(project, "analyze", week[-1], "--llm")
    assert outcome.report["narrative"]["error"]
    assert outcome.report["narrative"]["text"] is None
    assert "No model-written narrative" in outcome.output


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("analyze", "missing"), "missing: cannot be read"),
        (("compare", "day-1.jsonl"), "two or more runs"),
        (("analyze", "day-1.jsonl", "-o", "day-2.jsonl"), "another output folder"),
    ],
)
def test_bad_input_is_refused(project, week, arguments, complaint):
    outcome = project.cli(*arguments)
    assert outcome.code == 2
    assert complaint in outcome.output
