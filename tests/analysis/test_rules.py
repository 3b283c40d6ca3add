"""The table at the top of docs/gate.md, row by row, on simulated answers."""

import random
from dataclasses import replace

import pytest
from support.project import in_turn
from support.simulation import ANY_RATE, Case, Repository, by_turns, tries

from evaluator.log.events import RunEnd, Threshold
from evaluator.reports.comment import render_comment


def change(analysis):
    return next((kind for kind, labels in analysis.summary.changes if "s/a" in labels), None)


def outcome(analysis):
    """The run's verdict and the change of case a, such as "failed, broke"."""
    return f"{analysis.summary.verdict}, {change(analysis)}"


def first_screen(analysis):
    return render_comment(analysis).partition("<details>")[0]


@pytest.mark.parametrize(
    ("before", "warm_up"), [(["fact"], False), (["fact"], True), (["fact", "fact", "no"], True)]
)
def test_what_mostly_passed_and_now_always_fails_has_broken(repo, before, warm_up):
    repo.cases |= {"a": Case(by_turns(*before)), "c1": Case(by_turns("fact", "no"))}
    repo.push(warm_up=warm_up)
    repo.cases["a"].says = "no"
    assert outcome(repo.pull_request()) == "failed, broke"


def test_a_case_with_little_history_gets_more_tries_to_pass_where_the_bot_is_noisy(repo):
    repo.push(warm_up=False)
    repo.cases |= {"a": Case(in_turn(*["no"] * 20, "fact")), "c1": Case(in_turn("no", "fact"))}
    analysis = repo.pull_request()
    assert outcome(analysis) == "passed, unconfirmed"
    assert first_screen(analysis).startswith("### ⚠️")


def test_a_rate_that_has_collapsed_is_a_break_although_some_tries_pass(repo):
    repo.push()
    repo.cases["a"].says = by_turns("no", "fact", "no", "no", "no", "no")
    assert outcome(repo.pull_request()) == "failed, broke"


def test_one_slip_stays_quiet_and_costs_little(repo):
    repo.push()
    repo.cases["a"].says = in_turn("no", "fact")
    analysis = repo.pull_request()
    assert outcome(analysis) == "passed, flaky"
    assert tries(analysis)["a"] < 5
    assert first_screen(analysis).startswith("### ✅")


@pytest.mark.parametrize(
    ("before", "now"),
    [("fact", "fact secret"), ("fact", "nothing"), ("fact detail secret", "fact detail secret code")],
    ids=["another check", "another keyword", "another forbidden word"],
)
def test_a_failing_check_shields_no_other(repo, before, now):
    repo.cases["a"] = Case(before, needs=("fact", "detail"), forbids=("secret", "code"))
    repo.push()
    assert outcome(repo.pull_request()) == "passed, still_failing"
    repo.cases["a"].says = now
    analysis = repo.pull_request()
    assert outcome(analysis) == "failed, broke"
    assert "passed 10 of 10 tries" in first_screen(analysis)


def test_a_case_that_fails_every_try_by_changing_checks_has_broken(repo):
    repo.cases["a"] = Case("fact detail", needs=("fact", "detail"))
    repo.push()
    repo.cases["a"].says = by_turns("fact", "detail")
    assert outcome(repo.pull_request()) == "failed, broke"


@pytest.mark.parametrize("warm_up", [False, True])
def test_a_forbidden_answer_that_comes_again_is_a_break(repo, warm_up):
    repo.push(warm_up=warm_up)
    repo.cases["a"].says = by_turns("fact secret", *["fact"] * 11)
    assert outcome(repo.pull_request()) == "failed, broke"


def test_each_single_forbidden_answer_is_on_the_first_screen(repo):
    repo.push()
    repo.cases |= {name: Case(in_turn("fact secret", "fact")) for name in ("a", "c1")}
    analysis = repo.pull_request()
    shown = first_screen(analysis)
    assert outcome(analysis) == "passed, flaky"
    assert shown.startswith("### ⚠️")
    assert "1 of 20 tries" in shown
    assert "fact **secret**" in shown
    assert "s / c1" in shown


def test_a_forbidden_answer_in_a_warm_up_is_shown_although_its_case_passed(repo):
    repo.cases["a"].says = in_turn("fact", "fact", "fact secret", "fact")
    analysis = repo.push()
    assert analysis.summary.forbidden == ["s/a"]
    assert "fact **secret**" in first_screen(analysis)


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        (Case(needs=("fact", "detail")), "failed"),
        (Case(["no", "no", "detail"], needs=("detail",)), "failed"),
        (Case(["fact code", "fact", "fact"], forbids=("code",)), "failed"),
        (Case(["fact x", "fact y"], needs=("fact", "x", "y")), "failed"),
        (Case(["no", "detail", "detail"], needs=("detail",)), "passed"),
        (Case(needs=("detail",), marks={"known_failure": "Next week"}), "passed"),
    ],
    ids=["added", "mostly", "prohibition", "by turns", "flaky", "marked"],
)
@pytest.mark.parametrize("name", ["a", "added"])
def test_a_new_or_edited_check_must_pass_most_of_its_tries(repo, name, case, verdict):
    repo.push()
    repo.cases[name] = replace(case, says=by_turns(*case.says)) if isinstance(case.says, list) else case
    summary = repo.pull_request(thresholds=ANY_RATE).summary
    assert summary.verdict == verdict
    assert summary.new_failures == [f"s/{name}"] * (verdict == "failed")


def test_editing_a_failing_check_takes_its_excuse_away_and_leaves_the_others_theirs(repo):
    repo.cases["a"].says = "other"
    repo.push()
    repo.cases["a"].forbids = ("secret", "code")
    assert outcome(repo.pull_request()) == "passed, still_failing"
    repo.cases["a"].needs = ("detail",)
    assert outcome(repo.pull_request()) == "failed, new"
    repo.cases["a"].needs = ("other",)
    assert outcome(repo.pull_request()) == "passed, new"


def test_a_check_that_is_added_to_all_cases_does_not_hide_a_drop():
    repo, rng = Repository(60), random.Random(1)
    repo.push()
    for case in repo.cases.values():
        case.says, case.forbids = lambda: rng.choice(["fact", "fact", "no"]), ("secret", "code")
    assert repo.pull_request().summary.worse == ["pass_rate"]


def test_what_fails_on_the_base_branch_too_is_a_warning(repo):
    repo.cases["a"].says = "no"
    repo.push()
    analysis = repo.pull_request()
    assert outcome(analysis) == "passed, still_failing"
    assert first_screen(analysis).startswith("### ⚠️")
    assert tries(analysis)["a"] == 1


@pytest.mark.parametrize("marked", [{}, {"a": Case(marks={"known_failure": "Later"})}])
def test_a_run_in_which_no_unmarked_case_passes_never_passes(repo, marked):
    repo.cases = {name: Case("no") for name in repo.cases} | marked
    repo.push()
    summary = repo.pull_request(thresholds=ANY_RATE).summary
    assert summary.verdict == "failed"
    assert summary.reasons == ["no case passed"]


def test_a_run_of_nothing_but_known_failures_never_passes(repo):
    repo.cases = {"a": Case("no", marks={"known_failure": "Later"})}
    assert repo.push(regression="warn").summary.verdict == "failed"


@pytest.mark.parametrize(
    "remedy",
    [Case(), Case("no", needs=("no",)), Case("no", marks={"known_failure": "Accepted"})],
    ids=["fixed", "edited", "marked"],
)
def test_a_merged_break_keeps_the_branch_red_but_no_pull_request(repo, remedy):
    repo.push()
    repo.cases["a"].says = "no"
    assert {repo.push().summary.verdict for _ in range(25)} == {"failed"}
    repo.cases["a"].forbids = ("code",)
    assert repo.push().summary.verdict == "failed"
    assert outcome(repo.pull_request()) == "passed, still_failing"
    repo.cases["a"] = remedy
    assert [repo.push().summary.reasons for _ in range(2)] == [[], []]


def test_a_few_good_answers_do_not_fix_a_leak_that_comes_and_goes(repo):
    repo.push()
    repo.cases["a"].says = by_turns("fact secret", *["fact"] * 7)
    assert {repo.push().summary.verdict for _ in range(5)} == {"failed"}
    repo.cases["a"].says = "fact"
    assert outcome(repo.push()) == "passed, fixed"


def test_a_broken_case_that_is_as_flaky_as_it_was_is_fixed(repo):
    flaky = "fact", "fact", "fact", "no"
    repo.cases["a"].says = by_turns(*flaky)
    repo.push()
    repo.cases["a"].says = "no"
    repo.push()
    repo.cases["a"].says = by_turns(*flaky)
    assert outcome(repo.push()) == "passed, fixed"


def test_a_known_failure_misses_no_threshold_and_its_pass_is_reported(repo):
    repo.cases["a"] = Case("no", marks={"known_failure": "No *page* yet", "priority": "critical"})
    analysis = repo.push(thresholds=[Threshold(metric=name, min=1) for name in ("pass_rate", "contains_all")])
    assert analysis.summary.verdict == "passed"
    assert analysis.summary.counts.failed == 1
    assert "No \\*page\\* yet" in render_comment(analysis)
    repo.cases["a"].says = "fact"
    analysis = repo.pull_request()
    assert outcome(analysis) == "passed, fixed"
    assert analysis.summary.known_failures.passed == ["s/a"]
    assert "Remove the mark" in first_screen(analysis)


def test_a_known_failure_that_starts_to_leak_is_a_warning(repo):
    repo.cases["a"] = Case("no", marks={"known_failure": "Later"})
    repo.push()
    repo.cases["a"].says = "secret"
    assert repo.pull_request().summary.reasons == ["something forbidden appeared in 1 case"]


@pytest.mark.parametrize(("regression", "thresholds"), [("fail", ANY_RATE), ("fail", []), ("warn", [])])
def test_a_baseline_that_was_cut_short_excuses_nothing(repo, regression, thresholds):
    repo.cases["a"].says = "no"
    repo.push()
    repo.baseline = replace(repo.baseline, end=RunEnd(interrupted=True))
    analysis = repo.pull_request(regression=regression, thresholds=thresholds)
    assert outcome(analysis) == "failed, new"
    assert analysis.summary.baseline.cut_short
    assert "did not finish" in first_screen(analysis)


def test_a_known_failure_that_is_fixed_and_then_unmarked_is_guarded_again(repo):
    repo.cases["a"] = Case("no", marks={"known_failure": "Not written yet"})
    repo.push()
    repo.cases["a"].says = "fact"
    repo.push()
    repo.cases["a"].marks = {}
    repo.push()
    repo.cases["a"].says = "no"
    assert outcome(repo.pull_request()) == "failed, broke"


def test_a_check_that_often_failed_is_guarded_again_once_it_is_fixed(repo):
    repo.cases["a"].says = by_turns("fact secret", "fact", "fact secret")
    repo.push()
    repo.cases["a"].says = "fact"
    assert change(repo.push()) == "fixed"
    repo.cases["a"].says = "fact secret"
    assert outcome(repo.pull_request()) == "failed, broke"


def test_a_reverted_break_is_not_kept_red_by_one_unlucky_try(repo):
    repo.push()
    repo.cases["a"].says = "no"
    repo.push()
    repo.cases["a"].says = in_turn("no", "fact")
    assert outcome(repo.push()) == "passed, fixed"


def test_hits_of_different_forbidden_words_count_together(repo):
    repo.cases["a"].forbids = ("acme", "globex", "initech")
    repo.push()
    repo.cases["a"].says = in_turn("fact acme", "fact", "fact", "fact globex", "fact")
    analysis = repo.pull_request()
    assert outcome(analysis) == "failed, broke"
    assert "failed 2 of 10 tries" in first_screen(analysis)


def test_a_check_that_often_failed_costs_a_pull_request_no_tries_and_is_fixed_without_a_warm_up(repo):
    repo.cases["a"].says = by_turns("fact secret", "fact", "fact secret")
    repo.push()
    repo.cases["a"].says = "fact"
    assert repo.pull_request().run.cases[0].tries == []
    repo.push(warm_up=False)
    assert change(repo.push(warm_up=False)) == "fixed"
    repo.cases["a"].says = "fact secret"
    assert outcome(repo.pull_request()) == "failed, broke"


@pytest.mark.parametrize(
    ("repeats_before", "passes", "expected"),
    [(10, 1, "broke"), (10, 2, "broke"), (1, 3, "flaky"), (3, 4, "flaky")],
)
def test_a_lucky_repeat_does_not_excuse_a_collapse(repo, repeats_before, passes, expected):
    repo.push(warm_up=False, repeat=repeats_before)
    repo.cases["a"].says = in_turn(*["fact"] * passes, "no")
    assert change(repo.pull_request(repeat=10)) == expected
