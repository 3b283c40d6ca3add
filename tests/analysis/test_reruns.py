"""Which cases are asked again, and the budgets for that."""

import pytest
from support.project import in_turn
from support.simulation import Case, Repository, tries

from evaluator.reports.comment import render_comment


@pytest.mark.slow
def test_the_flag_warms_up(project, shop):
    outcome = project.run("--warm-up", into="base")
    assert len(shop.requests) == 40
    assert outcome.summary["warm_up"] == {"cases": 4, "questions": 36, "lacking": 0}
    assert "36 more questions" in outcome.output
    project.run("--warm-up", "--baseline", "base", into="next")
    assert len(shop.requests) == 44
    assert "warm" in project.refusal("--warm-up", "--replay", "base")


def test_a_warm_up_asks_only_what_lacks_history_and_changes_no_score(repo):
    repo.cases["c1"].says = in_turn("fact", "no", "fact")
    first = repo.push().summary
    assert first.warm_up.questions == 36
    assert first.metrics["pass_rate"].value == 1
    assert repo.push().summary.warm_up.questions == 0
    repo.cases |= {"a": Case(forbids=("code",)), "added": Case()}
    analysis = repo.push()
    assert tries(analysis) == {"a": 10, "c1": 1, "c2": 1, "c3": 1, "added": 10}
    assert "18 more questions" in render_comment(analysis)


def test_a_warm_up_keeps_to_its_budget_and_the_next_one_goes_on(repo):
    warm_ups = [repo.push(warm_up_budget=20).summary.warm_up for _ in range(3)]
    assert [warm_up.questions for warm_up in warm_ups] == [20, 12, 0]
    assert [warm_up.lacking for warm_up in warm_ups] == [4, 0, 0]


@pytest.mark.slow
def test_when_all_cases_break_the_default_budget_confirms_them_all():
    repo = Repository(300)
    repo.push(warm_up=False)
    repo.cases = {name: Case("no") for name in repo.cases}
    assert len(repo.push(warm_up=False).summary.regressions) == 300


def test_a_pull_request_that_breaks_most_cases_stops_once_a_sample_has_confirmed_it():
    repo = Repository(40)
    repo.push()
    repo.cases = {name: Case("no") for name in repo.cases}
    analysis = repo.pull_request()
    assert sum(tries(analysis).values()) == 40 + 8 * 9
    assert analysis.summary.verdict == "failed"
    assert analysis.summary.reasons[0] == "8 cases broke and 32 more stopped passing"
    assert len(analysis.summary.maybe_intended) == 40
    assert "confirm_budget" not in render_comment(analysis)


def test_a_sample_that_recovers_hides_no_break_among_the_other_cases():
    repo = Repository(40)
    repo.push()
    repo.cases = {name: Case(in_turn("no", "fact")) for name in repo.cases} | {"c1": Case("no")}
    assert repo.pull_request().summary.regressions == ["s/c1"]


@pytest.mark.slow
def test_a_budget_too_small_to_confirm_a_failure_is_no_pass(project, shop):
    project.spec(shop.url, regression="fail", run={"confirm_budget": 2})
    project.run(into="base")
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "base")
    assert outcome.code == 3
    assert len(shop.requests) == 4 + 4 + 2
    assert "run.confirm_budget" in outcome.output


@pytest.mark.parametrize("budget", [0, 3, 12])
def test_extra_tries_keep_to_the_budget_and_critical_cases_come_first(repo, budget):
    repo.cases["c3"].marks = {"priority": "critical"}
    repo.push(warm_up=False)
    for case in repo.cases.values():
        case.says = "no"
    analysis = repo.pull_request(confirm_budget=budget)
    assert sum(tries(analysis).values()) == 4 + budget
    assert analysis.summary.verdict == ("failed" if budget else "error")
    assert ("s/c3" in analysis.summary.regressions) == (budget > 0)
    assert bool(analysis.summary.undecided.cases) == (budget < 4)


def test_an_unchanged_deterministic_bot_gets_no_extra_question(repo):
    repo.cases["a"].says = "no"
    assert [sum(tries(repo.push(warm_up=False)).values()) for _ in range(3)] == [4, 4, 4]


@pytest.mark.slow
def test_a_case_has_one_line_in_the_log_and_a_masked_id_is_asked_again(project, shop, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "hush-hush-hush")
    project.spec(shop.url, target={"headers": {"Authorization": "${BOT_TOKEN}"}})
    project.cases(shop.cases[0] | {"id": "about-hush-hush-hush"})
    project.run(into="base")
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "base")
    assert [event["event"] for event in outcome.events] == ["run_start", "case_end", "history", "run_end"]
    assert [attempt["kind"] for attempt in outcome.case["tries"]] == ["confirm"] * 9
    assert outcome.summary["regressions"] == ["main/about-***"]
