"""The gate over several runs: history, further tries, their budget, and intervals."""

import json
import random
from itertools import count, cycle

import pytest
from support.project import in_turn

from evaluator.analysis.stats import t_critical


class Branch:
    """Runs on a base branch, each with the one before as its baseline."""

    def __init__(self, project):
        self.project = project
        self.runs = 0

    def pull_request(self, *flags, into="pr"):
        baseline = ("--baseline", f"main-{self.runs}/results.jsonl") if self.runs else ()
        return self.project.run(*baseline, *flags, into=into)

    def push(self, *flags, times=1):
        for _ in range(times):
            outcome = self.pull_request(*flags, into=f"main-{self.runs + 1}")
            self.runs += 1
        return outcome


@pytest.fixture
def main(project, shop):
    project.spec(shop.url, regression="fail", thresholds={"pass_rate": 0})
    return Branch(project)


@pytest.fixture
def noisy(main, shop):
    """A bot whose `hours` is right and wrong by turns."""
    shop.answers["hours"] = cycle(["9 to 5", "closed"]).__next__
    return main


def varied(text):
    return (f"{text}, as of try {number}" for number in count()).__next__


def changes(outcome):
    found = outcome.summary["changes"].items()
    return {kind: [label.removeprefix("main/") for label in labels] for kind, labels in found if labels}


def history(outcome, name):
    [event] = [event for event in outcome.events if event["event"] == "history"]
    return next(case for case in event["cases"] if case["id"] == name)


def test_one_broken_case_of_a_noisy_bot_is_named_and_its_tries_change_no_score(noisy, shop):
    quiet = [noisy.push() for _ in range(5)]
    assert [(one.code, one.summary["regressed"]) for one in quiet] == [(0, False)] * 5
    shop.answers |= {"returns": varied("14 days"), "hours": in_turn("closed", "9 to 5")}
    outcome = noisy.pull_request()
    assert (outcome.code, changes(outcome)) == (1, {"broke": ["returns"], "flaky": ["hours"]})
    assert outcome.summary["metrics"]["pass_rate"]["value"] == 0.5
    assert "passed the last 5 runs and failed 10 of 10 tries here" in outcome.text("comment.md")


def test_one_run_of_a_noisy_bot_is_enough_to_name_a_broken_case(main, shop):
    main.push()
    shop.answers |= {"returns": varied("14 days"), "hours": in_turn("closed", "9 to 5")}
    outcome = main.pull_request()
    assert (outcome.code, changes(outcome)) == (1, {"broke": ["returns"], "flaky": ["hours"]})


def test_the_flag_warms_up(main, shop):
    outcome = main.push("--warm-up")
    assert (len(shop.requests), outcome.summary["warm_up"]) == (
        40,
        {"cases": 4, "questions": 36, "lacking": 0},
    )
    assert "The warm-up asked 36 more questions" in outcome.output
    main.push("--warm-up")
    assert len(shop.requests) == 44
    assert "cannot warm up" in main.project.refusal("--warm-up", "--replay", "main-1")


def test_a_breakage_on_the_base_branch_is_not_blamed_again_and_a_fix_is_protected(noisy, shop):
    noisy.push(times=4)
    shop.answers["returns"] = varied("14 days")
    assert noisy.push().summary["regressions"] == ["main/returns"]
    outcome = noisy.pull_request()
    assert (outcome.code, changes(outcome)["still_failing"]) == (0, ["returns"])
    assert len(outcome.cases["returns"]["tries"]) == 2
    shop.answers["returns"] = varied("30 days")
    assert changes(noisy.push())["fixed"] == ["returns"]
    shop.answers["returns"] = varied("14 days")
    assert noisy.pull_request().summary["regressions"] == ["main/returns"]


def test_a_case_that_asks_something_else_starts_afresh(project, main, shop):
    main.push(times=2)
    shop.answers["refunds"] = "30 days"
    project.cases(shop.cases[0] | {"question": "refunds"}, *shop.cases[1:])
    outcome = main.push()
    assert [len(history(outcome, name)["tries"]) for name in ("returns", "hours")] == [1, 3]


@pytest.mark.parametrize("gap", ["filter", "skip"])
def test_a_run_that_leaves_a_case_out_keeps_its_history(project, main, shop, gap):
    main.push(times=2)
    project.cases(*shop.cases[:3], shop.cases[3] | {"skip": gap == "skip"})
    main.push(*(("--limit", 2) if gap == "filter" else ()))
    project.cases(*shop.cases)
    shop.answers["hours"] = "closed"
    outcome = main.pull_request()
    assert (outcome.code, changes(outcome)) == (1, {"broke": ["hours"]})
    assert history(outcome, "hours")["series"][0]["values"] == [1, 1, None, 0]


def test_a_partial_baseline_does_not_excuse_the_cases_that_it_never_saw(project, main, shop):
    project.spec(shop.url, regression="fail")
    main.push("--limit", 2)
    shop.answers["hours"] = "closed"
    outcome = main.pull_request()
    assert outcome.code == 1
    assert "only part of a run" in outcome.text("comment.md")


def test_a_budget_too_small_to_confirm_a_failure_is_no_pass(project, main, shop):
    project.spec(shop.url, regression="fail", run={"confirm_budget": 2})
    main.push()
    shop.answers["returns"] = varied("14 days")
    outcome = main.pull_request()
    assert outcome.code == 3
    assert "run.confirm_budget" in outcome.output


@pytest.mark.parametrize("budget", [0, 3, 12])
def test_further_tries_keep_to_the_budget_and_critical_cases_come_first(project, main, shop, budget):
    project.spec(shop.url, regression="fail", run={"confirm_budget": budget})
    project.cases(*shop.cases[:3], shop.cases[3] | {"priority": "critical"})
    main.push()
    shop.answers |= dict.fromkeys(shop.answers, "no")
    shop.requests.clear()
    outcome = main.pull_request()
    assert len(shop.requests) == 4 + budget
    assert (outcome.code) == (1 if budget else 3)
    assert ("main/hours" in outcome.summary["regressions"]) == (budget > 0)
    assert ("run.confirm_budget" in outcome.output) == (budget < 4)


def test_an_unchanged_deterministic_bot_gets_no_further_question(main, shop):
    shop.answers["returns"] = "14 days"
    main.push(times=3)
    assert len(shop.requests) == 12


def test_a_case_has_one_line_in_the_log_and_a_masked_id_is_asked_again(project, main, shop, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "hush-hush-hush")
    project.spec(shop.url, target={"headers": {"Authorization": "${BOT_TOKEN}"}})
    project.cases(shop.cases[0] | {"id": "about-hush-hush-hush"})
    main.push()
    shop.answers["returns"] = "14 days"
    outcome = main.pull_request()
    assert [event["event"] for event in outcome.events] == ["run_start", "case_end", "history", "run_end"]
    assert outcome.summary["regressions"] == ["main/about-***"]


@pytest.fixture
def crowd(project, serve):
    """Sixty cases, each of which passes with the chance `crowd.rate`."""
    asked = {}

    def respond(request):
        chance = asked.setdefault(request.message, random.Random(request.message))
        return f"{'good' if chance.random() < bot.rate else 'bad'} {chance.random()}"

    bot = serve(respond)
    bot.rate = 0.85
    rules = {"regression": "fail", "thresholds": {"pass_rate": 0.1}}
    project.spec(bot.url, suite={"expect": {"contains_all": ["good"]}}, **rules)
    project.cases(*({"question": f"q{number}"} for number in range(60)))
    return bot


@pytest.mark.parametrize("sharded", [False, True])
def test_a_drop_that_is_spread_over_all_cases_fails_once(project, crowd, sharded):
    main = Branch(project)
    assert [main.push().code for _ in range(3)] == [0] * 3
    crowd.rate = 0.6
    if sharded:
        for index in (1, 2):
            project.run("--shard", f"{index}/2", into=f"part-{index}")
        flags = "--baseline", "main-3", "-c", ".", "-o", "main-4"
        outcome, main.runs = project.cli("merge", "part-1", "part-2", *flags, folder="main-4"), 4
    else:
        outcome = main.push()
    assert (outcome.code, outcome.summary["worse"]) == (1, ["pass_rate"])
    assert "pass rate got worse" in outcome.text("comment.md")
    assert main.pull_request().code == 0


def test_repeats_of_a_case_do_not_narrow_the_interval(project, echo):
    project.spec(echo.url, suite={"expect": {"equals": "yes"}}, regression="off")
    project.cases(*({"id": f"c{number}", "question": "yes"} for number in range(30)))
    project.run(into="base")
    log = project.folder / "base/results.jsonl"
    events = [json.loads(line) for line in log.read_text().splitlines()]
    for event in events[1:4]:
        event["status"] = event["first_status"] = "failed"
    log.write_text("".join(json.dumps(event) + "\n" for event in events))
    once, often = (
        project.run("--baseline", "base", "--repeat", times).summary["metrics"]["pass_rate"]
        for times in (1, 10)
    )
    assert (once["delta"], once["judgement"]) == (0.1, "within noise")
    assert often["margin"] == once["margin"] > 0.1


def test_a_threshold_within_the_noise_is_literal_and_says_so(project, crowd):
    first = project.run().summary["metrics"]["pass_rate"]["value"]
    project.spec(crowd.url, suite={"expect": {"contains_all": ["good"]}}, thresholds={"pass_rate": first})
    outcome = project.run("--repeat", 2)
    [threshold] = outcome.summary["thresholds"]
    assert (threshold["within_noise"], outcome.code) == (True, int(threshold["value"] < first))
    assert "of its threshold: another run could" in outcome.text("comment.md")


@pytest.mark.parametrize(
    ("risk", "freedom", "t"), [(0.025, 10, 2.228), (0.001, 30, 3.385), (0.005, 5, 4.032)]
)
def test_students_t(risk, freedom, t):
    assert t_critical(risk, freedom) == pytest.approx(t, rel=0.02)
