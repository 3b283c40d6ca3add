"""The judge from run to run: its cache, its budget, and what happens when it changes or has no key."""

import threading

import pytest
from support.judges import completion, panel, prompt, scoring

pytestmark = pytest.mark.model


@pytest.fixture
def judge(project, shop, serve):
    """The shop's cases, scored by a judge. `judge.use` rewrites the spec."""
    server = serve(lambda request: completion({"score": server.score(request), "reason": "As told."}))
    server.score = lambda request: 9

    def use(top=None, **settings):
        project.spec(
            shop.url, judge={"url": server.url, "model": "one"} | settings, regression="fail", **(top or {})
        )
        server.requests.clear()

    server.use = use
    use()
    project.cases(*({"id": key, "question": key, "reference": text} for key, text in shop.answers.items()))
    return server


def test_an_unchanged_answer_costs_nothing_and_keeps_its_score(project, shop, judge):
    judge.use(prices={"input": 2, "output": 10})
    first = project.run(into="first")
    assert first.summary["judge"] == {
        "calls": 4,
        "cached": 0,
        "input_tokens": 4000,
        "output_tokens": 400,
        "cost": 0.012,
    }
    for name in ("comment.md", "report.html", "report.pdf"):
        assert "4 calls" in first.text(name)
        assert "$0.0120" in first.text(name)
    judge.score = lambda request: 6
    shop.answers["hours"] = "Nine to five"
    second = project.run("--baseline", "first/results.jsonl", into="second")
    assert [check["score"] for check in second.checks] == [0.9, 0.9, 0.9, 0.6]
    assert len(judge.requests) == 5
    third = project.run("--baseline", "second", "--repeat", 3)
    assert third.summary["judge"]["calls"] == 0
    assert third.summary["judge"]["cached"] == 12
    assert sum(event["event"] == "verdict" for event in third.events) == 4


@pytest.mark.parametrize("change", ["model", "url", "options", "reference"])
def test_a_verdict_is_not_used_for_anything_else(project, shop, judge, change):
    project.run(into="first")
    changes = {"model": "two", "url": f"{judge.url}/other", "options": {"seed": 1}}
    judge.use(**{key: value for key, value in changes.items() if key == change})
    if change == "reference":
        project.cases(*({"id": key, "question": key, "reference": "Other"} for key in shop.answers))
    assert project.run("--baseline", "first").summary["judge"]["calls"] == 4


def test_cases_with_one_answer_share_one_verdict(judged):
    outcome, requests = judged(
        scoring(9), *({"id": str(n), "question": "Hi", "reference": "Hi"} for n in range(8))
    )
    assert outcome.statuses == ["passed"] * 8
    assert len(requests) == 1


def test_shards_use_the_baselines_verdicts_and_the_merge_carries_them_on(project, judge):
    for index in (1, 2):
        project.run("--shard", f"{index}/2", into=f"part-{index}")
    merged = project.cli("merge", "part-1", "part-2", "-o", "merged", folder="merged")
    project.run("--shard", "1/2", "--baseline", "merged")
    assert merged.summary["judge"]["calls"] == 4
    assert merged.summary["judge"]["cost"] is None
    assert len(judge.requests) == 4


def test_one_wrong_verdict_does_not_confirm_itself(project, shop, judge):
    project.run(into="first")
    shop.answers["hours"] = "Nine to five"
    slips = iter([1])
    judge.score = lambda request: next(slips, 9)
    outcome = project.run("--baseline", "first")
    assert outcome.code == 0
    assert outcome.summary["changes"]["flaky"] == ["main/hours"]
    later = project.run("--baseline", "out", into="later")
    assert later.statuses == ["passed"] * 4
    assert later.summary["judge"]["calls"] == 1


def test_a_verdict_that_the_judge_repeats_is_kept(project, shop, judge):
    project.run(into="first")
    shop.answers["hours"] = "Never"
    judge.score = lambda request: 1
    assert project.run("--baseline", "first").summary["regressions"] == ["main/hours"]
    later = project.run("--baseline", "out", into="later")
    # Only the tries that look for a fix are judged afresh.
    assert later.summary["judge"]["calls"] == len(later.cases["hours"]["tries"]) == 2


def test_a_merge_without_the_judge_cannot_excuse_a_failure(project, judge, monkeypatch):
    judge.use(api_key="${JUDGE_KEY}", without_key="local")
    project.cases({"question": "returns", "expect": {"rubric": "is kind", "contains_all": "30"}})
    monkeypatch.setenv("JUDGE_KEY", "judge-key-123")
    project.run(into="first")
    judge.score = lambda request: 0
    project.run("--shard", "1/1", into="part")
    monkeypatch.delenv("JUDGE_KEY")
    assert project.cli("merge", "part", "-c", ".", "--baseline", "first", "-o", "out").code == 3


def test_a_suite_that_needs_the_judge_is_skipped_with_its_pass_rate(project, shop, judge):
    project.cases(*shop.cases)
    project.write("persona.yml", [{"question": "returns", "expect": {"rubric": "is kind"}}])
    persona = {"name": "persona", "fixtures": "persona.yml", "thresholds": {"pass_rate": 0.9}}
    judge.use(
        {"suites": [{"name": "main", "fixtures": "cases.yml"}, persona]},
        api_key="${UNSET_KEY}",
        without_key="local",
    )
    assert project.run().code == 0


def test_a_budget_is_spent_on_whole_checks(judged):
    cases = ({"question": f"Number {number}", "expect": {"relevancy": True}} for number in range(12))
    outcome, _ = judged(panel(), *cases, max_calls=15, concurrency=1)
    assert outcome.statuses.count("passed") == 5


def test_max_calls_caps_a_run(project, judge):
    judge.use(max_calls=3)
    outcome = project.run()
    assert outcome.code == 3
    assert sorted(outcome.statuses) == ["errored"] + ["passed"] * 3
    assert len(judge.requests) == 3
    assert "used up `judge.max_calls` (3)" in outcome.output


def test_another_scorers_results_are_not_subtracted_and_break_nothing(project, judge):
    project.run(into="first")
    judge.use(model="two")
    judge.score = lambda request: 1 if "9 to 5" in prompt(request) else 7
    outcome = project.run("--baseline", "first")
    summary = outcome.summary
    assert [summary["metrics"][name]["delta"] for name in ("correctness", "pass_rate")] == [None, None]
    assert summary["regressions"] == []
    assert summary["changes"]["rescored"] == ["main/hours"]
    assert outcome.code == 1
    assert summary["reasons"] == ["1 of 4 cases did not pass"]
    assert "The scorer has changed since the baseline" in outcome.text("comment.md")
    *_, history, _ = outcome.events
    assert {len(series["values"]) for case in history["cases"] for series in case["series"]} == {1}


def test_a_rule_still_guards_a_case_whose_scorer_has_changed(project, shop, judge):
    project.cases(
        {
            "id": "a",
            "question": "returns",
            "reference": "x",
            "expect": {"correctness": True, "contains_all": "30"},
        }
    )
    project.run(into="first")
    judge.use(model="two")
    shop.answers["returns"] = "14 days"
    assert project.run("--baseline", "first").summary["regressions"] == ["main/a"]


@pytest.mark.parametrize(
    ("key", "words"),
    [("${JUDGE_KEY}", "add `without_key: local`"), ("${JUDGE_KEY:-}", "`judge.api_key`: is empty")],
)
def test_a_missing_key_is_an_error(project, judge, monkeypatch, key, words):
    monkeypatch.setenv("JUDGE_KEY", "")
    judge.use(api_key=key)
    assert words in project.refusal()


def test_a_spec_may_let_local_models_stand_in_and_every_report_says_so(project, shop, judge, monkeypatch):
    judge.use({"thresholds": {"rubric": 0.5}}, api_key="${JUDGE_KEY}", without_key="local")
    project.cases(
        {"id": "both", "question": "returns", "reference": "30 days", "expect": {"rubric": "is kind"}},
        {"id": "judge", "question": "hours", "expect": {"rubric": "is kind"}},
    )
    monkeypatch.setenv("JUDGE_KEY", "judge-key-123")
    assert {check["scorer"] for check in project.run(into="first").checks} == {"judge:one"}
    monkeypatch.setenv("JUDGE_KEY", "")
    outcome = project.run("--baseline", "first")
    assert outcome.code == 0
    assert outcome.statuses == ["passed", "skipped"]
    assert len(judge.requests) == 3
    assert [check["scorer"].partition(":")[0] for check in outcome.checks] == ["nobody", "local", "nobody"]
    for name in ("comment.md", "report.html", "report.pdf"):
        text = outcome.text(name).replace("\\", "")
        assert "JUDGE_KEY is not set, so local models scored" in text
        assert "`rubric` was skipped" in text


def test_a_check_can_pick_the_local_scorer(project, judge):
    expect = {"correctness": {"min": 0.6, "scorer": "local"}, "relevancy": False, "specificity": True}
    project.cases({"question": "returns", "reference": "30 days", "expect": expect})
    outcome = project.run()
    assert [(check["scorer"].partition(":")[0], check["status"]) for check in outcome.checks] == [
        ("local", "passed"),
        ("judge", "passed"),
    ]


@pytest.mark.parametrize("gherkin", [False, True])
def test_scoring_holds_up_no_request_and_conversations_stay_one_at_a_time(project, serve, gherkin):
    all_asked = threading.Event()

    def answer(request):
        if len(bot.requests) == 10:
            all_asked.set()
        return request.message

    bot = serve(answer)
    judge = serve(lambda request: scoring(9 if all_asked.wait(20) else 0)(request))
    project.cases(
        *(
            {"turns": [{"question": f"{n}a"}, {"question": f"{n}b"}], "expect": {"specificity": True}}
            for n in range(5)
        )
    )
    scenario = (
        'Scenario: {0}\nWhen I ask "{0}a"\nAnd I say "{0}b"\nThen the response should be specific enough\n'
    )
    project.write("a.feature", "Feature: A\n" + "".join(map(scenario.format, range(5))))
    suite = {"gherkin": "a.feature"} if gherkin else None
    project.spec(bot.url, suite=suite, run={"concurrency": 1}, judge={"url": judge.url, "model": "m"})
    assert project.run().statuses == ["passed"] * 5
    assert bot.messages == [f"{n}{turn}" for n in range(5) for turn in "ab"]
