"""Verdicts: thresholds, errors and the comparison with a baseline."""

import json
import shutil
from itertools import cycle

import pytest
from support.project import FILES, in_turn
from support.servers import Response

BROKEN = Response("database on fire", 500)


def test_without_a_baseline_there_are_no_deltas(project, shop):
    outcome = project.run()
    summary = outcome.summary
    assert (outcome.code, summary["format"], summary["verdict"]) == (0, 1, "passed")
    assert summary["counts"] == {"passed": 4, "failed": 0, "errored": 0, "skipped": 0}
    rate = summary["metrics"]["pass_rate"]
    assert (rate["value"], rate["n"], rate["baseline"], rate["delta"]) == (1, 4, None, None)
    assert (summary["regressed"], summary["regressions"]) == (False, [])


@pytest.mark.parametrize(
    ("top", "suite", "code"),
    [
        (None, None, 1),
        ({"pass_rate": 0.75}, None, 0),
        ({"pass_rate": "75%"}, None, 0),
        ({"pass_rate": 0.751}, None, 1),
        (None, {"pass_rate": 0.75}, 0),
        ({"pass_rate": 0.5}, {"pass_rate": 0.8}, 1),
        ({"pass_rate": 0.8}, {"pass_rate": 0.5}, 1),
        ({"contains_all": 0.5}, None, 1),
        ({"pass_rate": 0, "contains_all": 0.8}, None, 1),
        ({"pass_rate": 0, "latency_p95": {"max": "60s"}}, None, 0),
        ({"pass_rate": 0, "latency_p95": {"max": "0.01ms"}}, None, 1),
    ],
)
def test_thresholds_with_three_of_four_cases_passing(project, shop, top, suite, code):
    shop.answers["returns"] = "14 days"
    project.spec(shop.url, thresholds=top, suite={"thresholds": suite})
    assert project.run().code == code


def test_one_suites_threshold_does_not_excuse_another(project, shop):
    shop.answers["returns"] = "14 days"
    lenient = {"name": "lenient", "fixtures": "cases.yml", "thresholds": {"pass_rate": 0.5}}
    project.spec(shop.url, suites=[lenient, {"name": "strict", "fixtures": "cases.yml"}])
    outcome = project.run()
    assert outcome.code == 1
    assert [one["suite"] for one in outcome.summary["thresholds"] if not one["met"]] == ["strict"]


def test_missed_thresholds_share_a_clause(project, shop):
    shop.answers["returns"] = "14 days"
    project.spec(shop.url, thresholds={"pass_rate": 0.9}, suite={"thresholds": {"contains_all": 0.9}})
    assert project.run().summary["reasons"] == [
        "pass rate and contains all in main are below their thresholds"
    ]


@pytest.mark.parametrize("mark", [{"priority": "Critical"}, {"tags": ["critical"]}])
def test_a_critical_case_must_pass(project, shop, mark):
    shop.answers["returns"] = "14 days"
    project.spec(shop.url, thresholds={"pass_rate": 0})
    project.cases(shop.cases[0] | mark, *shop.cases[1:])
    outcome = project.run()
    assert (outcome.code, outcome.summary["reasons"]) == (1, ["1 critical case did not pass"])


def test_a_critical_case_must_pass_in_every_repeat(project, shop):
    shop.answers["returns"] = in_turn("30 days", "14 days", "30 days")
    project.spec(shop.url, thresholds={"pass_rate": 0.5})
    project.cases(shop.cases[0] | {"priority": "critical"}, *shop.cases[1:])
    outcome = project.run("--repeat", 5)
    assert (outcome.code, outcome.summary["reasons"]) == (1, ["1 critical case did not pass"])
    assert "Answer: `14 days`" in outcome.text("comment.md").partition("<details>")[0]
    assert "14 days" in outcome.text("report.pdf")


def test_a_known_failure_runs_and_fails_no_report_but_its_error_counts(project, shop):
    shop.answers["returns"] = "14 days"
    project.cases(shop.cases[0] | {"known_failure": "Ticket 12"}, *shop.cases[1:])
    outcome = project.run()
    assert (outcome.code, outcome.summary["known_failures"]["failed"]) == (0, ["main/returns"])
    assert "<failure" not in outcome.text("junit.xml")
    assert "75%" not in outcome.text("report.pdf")
    assert [name for name in FILES if "Ticket 12" not in outcome.text(name)] == ["summary.json"]
    shop.answers["returns"] = BROKEN
    assert project.run().code == 3


@pytest.mark.parametrize(("max_errors", "rate", "code"), [(0, 0, 3), (0, 1, 3), (1, 0.75, 0), (1, 0.8, 1)])
def test_an_error_counts_against_the_pass_rate_but_is_no_score(project, shop, max_errors, rate, code):
    shop.answers["returns"] = BROKEN
    project.spec(shop.url, thresholds={"pass_rate": rate, "contains_all": 1}, run={"max_errors": max_errors})
    outcome = project.run()
    metrics = outcome.summary["metrics"]
    assert (outcome.code, metrics["pass_rate"]["value"], metrics["contains_all"]["value"]) == (code, 0.75, 1)
    assert "3 of 4 scored" in outcome.text("comment.md")


def test_a_run_of_nothing_but_errors_never_passes(project, shop):
    shop.answers |= dict.fromkeys(shop.answers, BROKEN)
    project.spec(shop.url, thresholds={"pass_rate": 0}, run={"max_errors": 99})
    outcome = project.run()
    assert outcome.code == 3
    assert "| Score |" not in outcome.text("comment.md")
    assert [name for name in FILES if "HTTP 500" not in outcome.text(name)] == []


@pytest.mark.parametrize(
    ("mode", "rate", "code", "regressions"),
    [
        ("fail", 0.5, 1, ["main/returns"]),
        ("warn", 0.5, 0, ["main/returns"]),
        ("warn", None, 1, ["main/returns"]),
        ("off", 0.5, 0, []),
    ],
)
def test_what_a_broken_case_does(project, shop, mode, rate, code, regressions):
    project.spec(shop.url, regression=mode, thresholds=rate and {"pass_rate": rate})
    project.run(into="base")
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "base")
    metric = outcome.summary["metrics"]["pass_rate"]
    assert (outcome.code, outcome.summary["regressions"]) == (code, regressions)
    assert (metric["value"], metric["baseline"], metric["delta"]) == (0.75, 1, -0.25)
    assert [one["kind"] for one in outcome.cases["returns"]["tries"]] == ["confirm"] * 9 * len(regressions)


def test_a_flaky_or_already_failing_case_is_not_blamed_on_the_change(project, shop):
    project.spec(shop.url, regression="fail")
    shop.answers |= {"shipping": "free", "warranty": "none"}
    project.run(into="base")
    shop.answers |= {"returns": in_turn("14 days", "14 days", "30 days"), "warranty": "2 years"}
    outcome = project.run("--baseline", "base")
    changes = {kind: labels for kind, labels in outcome.summary["changes"].items() if labels}
    assert changes == {
        "flaky": ["main/returns"],
        "still_failing": ["main/shipping"],
        "fixed": ["main/warranty"],
    }
    assert (outcome.code, outcome.summary["metrics"]["pass_rate"]["value"]) == (0, 0.5)
    assert "main / returns** failed 2 of 3 tries and is flaky" in outcome.text("comment.md")


def test_a_failure_that_errors_keep_from_being_confirmed_is_no_pass(project, shop):
    project.spec(shop.url, regression="fail")
    project.run(into="base")
    shop.answers["returns"] = in_turn("14 days", BROKEN)
    outcome = project.run("--baseline", "base")
    assert (outcome.code, outcome.summary["changes"]["unconfirmed"]) == (3, ["main/returns"])


def test_deltas_cover_only_the_cases_that_both_runs_share(project, shop):
    project.spec(shop.url, thresholds={"pass_rate": 0})
    project.run(into="base")
    returns, shipping, warranty, _ = shop.cases
    edited = returns | {"expect": {"contains_all": ["a year"]}}
    project.cases(warranty, shipping, edited, edited | {"id": "added"})
    outcome = project.run("--baseline", "base")
    metric, changes = outcome.summary["metrics"]["pass_rate"], outcome.summary["changes"]
    assert (metric["value"], metric["baseline"], metric["delta"]) == (0.5, 1, 0)
    assert (changes["new"], changes["removed"]) == (["main/returns", "main/added"], ["main/hours"])
    assert "cover the 2 cases that both runs share" in outcome.text("comment.md")


def test_a_baseline_with_nothing_in_common_does_not_relax_the_gate(project, shop):
    project.spec(shop.url, regression="fail")
    project.run(into="base")
    project.cases({"id": "other", "question": "hours", "expect": {"equals": "never"}})
    outcome = project.run("--baseline", "base")
    assert outcome.code == 1
    assert "No comparison." in outcome.text("comment.md")


def test_scores_of_different_scorers_are_not_subtracted(project, shop):
    project.run(into="base")
    log = project.folder / "base/results.jsonl"
    log.write_text(log.read_text().replace('"scorer": "rule"', '"scorer": "another"'))
    outcome = project.run("--baseline", "base")
    assert outcome.summary["metrics"]["contains_all"]["delta"] is None
    assert "The scorer has changed" in outcome.text("comment.md")


def test_a_failure_that_came_with_another_scorer_is_not_blamed_on_the_next_change(project, shop):
    project.spec(shop.url, regression="fail", suite={"expect": {"min_length": 1}})
    log = project.run("--warm-up", into="base").folder / "results.jsonl"
    *events, history, end = map(json.loads, log.read_text().splitlines())
    own = [key for key in history["cases"][0]["checks"] if key not in history["cases"][1]["checks"]]
    history["cases"][0]["checks"][own[0]][1] = "another"
    log.write_text("".join(json.dumps(event) + "\n" for event in (*events, history, end)))
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "base")
    assert (outcome.code, outcome.summary["changes"]["rescored"]) == (1, ["main/returns"])
    assert project.run("--baseline", "out", into="next").summary["changes"]["still_failing"] == [
        "main/returns"
    ]


def test_repeats_count_by_their_share_and_the_majority_decides_the_status(project, shop):
    shop.answers |= {
        "returns": cycle(["no", "30 days", "30 days"]).__next__,
        "hours": in_turn("9 to 5", "no"),
    }
    outcome = project.run("--repeat", 3)
    assert outcome.statuses == ["passed", "passed", "passed", "failed"]
    assert outcome.summary["metrics"]["pass_rate"]["value"] == pytest.approx((2 / 3 + 1 + 1 + 1 / 3) / 4)
    assert outcome.cases["returns"]["turns"][0]["answer"] == "no"


@pytest.mark.parametrize("form", ["base", "base/results.jsonl", "base.zip"])
def test_a_baseline_is_a_folder_a_log_or_a_zip(project, shop, form):
    project.run(into="base")
    shutil.make_archive("base", "zip", "base")
    assert project.run("--baseline", form).summary["baseline"]["shared_cases"] == 4


def test_a_baseline_in_the_output_folder_is_read_and_kept(project, shop):
    before = project.run().text("results.jsonl")
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "out")
    assert outcome.summary["regressed"]
    assert [path.read_text() for path in outcome.folder.glob("baseline-*.jsonl")] == [before]


def test_unknown_events_and_fields_and_a_torn_last_line_are_ignored(project, shop):
    start, *cases, _ = project.run(into="base").events
    events = [start, {"event": "from_the_future"}, *(case | {"novel": 1} for case in cases)]
    project.write(
        "base/results.jsonl", "".join(json.dumps(event) + "\n" for event in events) + '{"event": "ru'
    )
    assert project.run("--baseline", "base").summary["baseline"]["shared_cases"] == 4


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "cannot be read"),
        (b"", "is empty"),
        (b"hello\n", "base.jsonl:1: is not a line of a run log"),
        (b'{"event": "run_start", "format": 2}\n', "Upgrade"),
        (b'{"event": "run_start", "format": 1}\n{"event": "case_end"}\n', "base.jsonl:2"),
        (b"PK\x03\x04broken", "damaged zip"),
    ],
)
def test_a_bad_baseline_is_refused_before_anything_is_sent(project, shop, content, complaint):
    if content is not None:
        project.write("base.jsonl", content)
    assert complaint in project.refusal("--baseline", "base.jsonl")
    assert shop.requests == []


@pytest.mark.parametrize(
    ("repeats_before", "passes", "change"),
    [(10, 1, "broke"), (10, 2, "broke"), (1, 3, "flaky"), (3, 4, "flaky")],
)
def test_a_lucky_repeat_does_not_excuse_a_collapse(project, shop, repeats_before, passes, change):
    project.spec(shop.url, regression="fail")
    project.run("--repeat", repeats_before, into="base")
    shop.answers["returns"] = in_turn(*["30 days"] * passes, "no")
    assert project.run("--repeat", 10, "--baseline", "base").summary["changes"][change] == ["main/returns"]


def test_an_outvoted_error_is_still_reported(project, shop):
    shop.answers["returns"] = in_turn(BROKEN, "30 days")
    outcome = project.run("--repeat", 3)
    assert (outcome.code, outcome.summary["reasons"]) == (1, ["not every repeat passed"])
    assert [name for name in FILES if "HTTP 500" not in outcome.text(name)] == []
