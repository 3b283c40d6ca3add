"""What keeps its history when the suites are edited, through the command."""

import shutil

import pytest
from support.judges import completion
from support.project import ROOT

from evaluator.analysis.review.series import compare_runs
from evaluator.analysis.summary import Baseline, analyse
from evaluator.log.reader import read_run

pytestmark = pytest.mark.slow

FEATURE = """
    Feature: Shop
      Scenario: {title}
        When I ask "returns"
        Then {step}
      Scenario: Hours
        When I ask "hours"
        Then the response should mention "9 to 5"
    """


@pytest.mark.parametrize(
    "edit",
    [
        {"step": 'the answer should contain "30 days"'},
        {"title": "Renamed"},
        {"step": 'the response should be at least 2 characters\nAnd the response should mention "30 days"'},
    ],
    ids=["reworded", "renamed", "check added"],
)
def test_a_scenario_that_is_edited_is_still_guarded(project, shop, edit):
    first = {"title": "Returns", "step": 'the response should mention "30 days"'}
    project.spec(shop.url, regression="fail", suite={"gherkin": "a.feature"})
    project.write("a.feature", FEATURE.format(**first))
    project.run(into="base")
    project.write("a.feature", FEATURE.format(**first | edit))
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "base")
    assert outcome.code == 1
    assert len(outcome.summary["regressions"]) == 1
    assert outcome.summary["changes"]["removed"] == []


def test_rows_that_move_to_other_numbers_and_another_suite_keep_their_history(project, shop):
    def sheet(*names):
        rows = (f"{number},{name},{facts[name]}\n" for number, name in enumerate(names))
        project.write("faq.csv", "id,question,must_contain\n" + "".join(rows))

    facts = dict(shop.answers)
    shop.answers["hours"] = "closed"
    sheet("returns", "shipping", "hours")
    project.spec(shop.url, regression="fail", suite={"fixtures": "faq.csv"})
    project.run(into="base")
    sheet("hours", "returns", "shipping")
    suite = {"name": "faq", "fixtures": "faq.csv", "expect": {"not_contains": ["secret"]}}
    project.spec(shop.url, regression="fail", suite=suite)
    shop.answers["returns"] = "14 days"
    changes = project.run("--baseline", "base").summary["changes"]
    assert changes.items() >= {"still_failing": ["faq/0"], "broke": ["faq/1"], "removed": []}.items()


def test_a_failing_keyword_shields_no_other_in_its_list(project, shop):
    project.spec(shop.url, regression="fail")
    project.cases(
        {"id": "returns", "question": "returns", "contains_all": ["30 days", "receipt"]}, shop.cases[1]
    )
    project.run(into="base")
    assert project.run("--baseline", "base").code == 0
    shop.answers["returns"] = "14 days"
    assert project.run("--baseline", "base").summary["regressions"] == ["main/returns"]


def test_a_failing_step_of_ones_own_shields_no_earlier_one(project, shop):
    project.write(
        "features/steps/own.py",
        """
        from behave import then

        @then('it says "{text}"')
        def says(context, text):
            assert text in context.reply.text
        """,
    )
    steps = 'it says "30"\nAnd it says "receipt"'
    project.write("features/a.feature", FEATURE.format(title="Returns", step=steps))
    project.spec(shop.url, regression="fail", suite={"gherkin": "features"})
    project.run(into="base")
    assert project.run("--baseline", "base").code == 0
    shop.answers["returns"] = "30 days, with the receipt"
    assert len(project.run("--baseline", "base").summary["changes"]["fixed"]) == 1
    shop.answers["returns"] = "14 days"
    assert len(project.run("--baseline", "base").summary["regressions"]) == 1


@pytest.mark.model
def test_another_reference_makes_a_new_check(project, shop, serve):
    judge = serve(lambda request: completion({"score": 0, "reason": "Wrong."}))
    project.spec(shop.url, regression="fail", judge={"url": judge.url, "model": "stand-in"})
    case = {"id": "a", "question": "returns", "reference": "A year"}
    project.cases(case, shop.cases[1])
    project.run(into="base")
    project.cases(case | {"min_length": 1}, shop.cases[1])
    assert project.run("--baseline", "base").code == 0
    project.cases(case | {"reference": "Two years"}, shop.cases[1])
    assert project.run("--baseline", "base").summary["new_failures"] == ["main/a"]


def test_a_log_of_the_first_release_guards_cases_that_were_edited_since(project, serve, nowhere, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/format-1", project.folder, dirs_exist_ok=True)
    for name, value in {"JUDGE_URL": nowhere, "PAGE_URL": nowhere, "DAYS": "14"}.items():
        monkeypatch.setenv(name, value)
    feature = project.folder / "features/returns.feature"
    step = 'the response should mention "30 days"'
    feature.write_text(
        feature.read_text().replace(step, f'{step}\n    And the response should not mention "x1"')
    )
    outcome = project.run("--baseline", "results.jsonl", "--suite", "scenarios")
    assert outcome.summary["regressions"] == ["scenarios/window"]
    assert outcome.summary["changes"]["new"] == []
    assert "last 3 runs" in outcome.text("comment.md")
    runs = [analyse(read_run(project.folder / name), Baseline()) for name in ("results.jsonl", "out")]
    assert [case.case for case in compare_runs(runs).cases("broke")] == ["scenarios/window"]


def test_a_step_of_ones_own_that_fails_after_one_turn_is_not_excused_after_another(project, shop):
    code = """
        from behave import then

        @then("it is polite")
        def polite(context):
            assert "fool" not in context.reply.text
        """
    project.write("features/steps/own.py", code)
    steps = 'it is polite\nWhen I say "warranty"\nThen it is polite'
    project.write("features/a.feature", FEATURE.format(title="Returns", step=steps))
    project.spec(shop.url, regression="fail", suite={"gherkin": "features"})
    shop.answers["warranty"] = "2 years, you fool"
    project.run(into="base")
    shop.answers["returns"] = "30 days, you fool"
    assert len(project.run("--baseline", "base").summary["regressions"]) == 1


def test_edited_cases_that_ask_the_same_are_paired_by_their_checks(project, shop):
    cases = [{"question": "returns", "contains_all": [word]} for word in ("30 days", "receipt")]
    project.spec(shop.url, regression="fail")
    project.cases(*cases)
    project.run(into="base")
    project.spec(shop.url, regression="fail", suite={"expect": {"not_contains": ["zebra"]}})
    project.cases(*reversed(cases))
    outcome = project.run("--baseline", "base")
    assert outcome.code == 0
    assert len(outcome.summary["changes"]["still_failing"]) == 1


def test_a_case_of_the_first_release_is_found_under_another_id(project, nowhere, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/format-1", project.folder, dirs_exist_ok=True)
    for name, value in {"JUDGE_URL": nowhere, "PAGE_URL": nowhere, "DAYS": "14"}.items():
        monkeypatch.setenv(name, value)
    feature = project.folder / "features/returns.feature"
    feature.write_text(feature.read_text().replace("@id:window", "@id:renamed"))
    outcome = project.run("--baseline", "results.jsonl", "--suite", "scenarios")
    assert outcome.summary["regressions"] == ["scenarios/renamed"]
