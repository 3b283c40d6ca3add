"""Shards and their merge, from the command line and as the Action."""

import json
import shutil

import pytest
from support.github import refuse, zipped
from support.project import FILES
from support.servers import Response

SHARDS = [f"shard-{index}" for index in range(1, 5)]


@pytest.fixture
def bot(project, serve):
    """Twenty cases in two suites. `bot.wrong` holds the questions that it gets wrong."""
    bot = serve(lambda request: "wrong" if request.message in bot.wrong else "right")
    bot.wrong = set()
    bot.cases = [{"id": f"case-{number}", "question": f"q{number}"} for number in range(16)]
    project.cases(*bot.cases)
    rows = "".join(f"| s{number} |\n" for number in range(4))
    project.write(
        "a.feature",
        f'Feature: A\nScenario Outline: B\nWhen I ask "<q>"\n'
        f'Then the response should be "right"\nExamples:\n| q |\n{rows}',
    )
    suites = [
        {"name": "main", "fixtures": "cases.yml", "expect": {"contains_all": ["right"]}},
        {"name": "talk", "gherkin": "a.feature"},
    ]
    project.spec(bot.url, suites=suites, regression="fail", thresholds={"contains_all": 0.5})
    return bot


def shards(project, *flags, total=4):
    return [
        project.run("--shard", f"{index}/{total}", *flags, into=f"shard-{index}")
        for index in range(1, total + 1)
    ]


def merge(project, *arguments):
    return project.cli("merge", *arguments, "-o", "merged", folder="merged")


def untimed(value):
    if isinstance(value, list):
        return [untimed(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("name") == "max_latency":  # Its reason tells the time.
        return value["status"]
    return {
        key: untimed(item) for key, item in value.items() if not key.endswith("_ms") and "latency" not in key
    }


@pytest.mark.slow
@pytest.mark.parametrize("who_asks_again", ["shards", "merge"])
@pytest.mark.parametrize("flags", [(), ("--repeat", 2), ("--limit", 10)])
def test_four_merged_shards_equal_one_run(project, bot, who_asks_again, flags):
    bot.wrong = {"q1"}
    project.run(into="base")
    bot.wrong = {"q2", "s3"}
    bot.requests.clear()
    whole = project.run("--baseline", "base", *flags)
    asked = sorted(bot.messages)
    bot.requests.clear()
    parts = shards(project, *flags, *(("--baseline", "base") if who_asks_again == "shards" else ()))
    merged = merge(project, *SHARDS[::-1], "--baseline", "base", "-c", "chatbot-eval.yml")
    assert ([part.code for part in parts], merged.code, len(merged.summary["regressions"])) == ([0] * 4, 1, 2)
    assert untimed(merged.summary) == untimed(whole.summary)
    assert untimed(list(merged.cases.values())) == untimed(list(whole.cases.values()))
    assert sorted(bot.messages) == asked
    assert {path.name for path in merged.folder.iterdir()} == set(FILES)
    assert project.run("--baseline", "merged").summary["baseline"]["shared_cases"] == 20


def test_a_case_stays_in_its_shard_when_others_come_and_go(project, bot):
    before = [set(part.cases) for part in shards(project)]
    project.cases({"id": "added", "question": "q"}, *bot.cases[:0:-1])
    after = [set(part.cases) - {"added"} for part in shards(project)]
    assert all(before) and after == [cases - {"case-0"} for cases in before]


def test_a_shard_has_no_gate_but_reports_its_errors(project, shop):
    project.cases(shop.cases[0] | {"priority": "critical"})
    shop.answers["returns"] = "14 days"
    parts = shards(project)
    assert sorted((part.code, len(part.cases)) for part in parts) == [(0, 0), (0, 0), (0, 0), (0, 1)]
    assert all(
        "the verdict is left to the merge" in part.text(name)
        for part in parts
        for name in ("comment.md", "report.pdf")
    )
    assert merge(project, *SHARDS).code == 1
    shop.answers["returns"] = Response(status=500)
    assert sorted(part.code for part in shards(project)) == [0, 0, 0, 3]
    assert merge(project, *SHARDS).code == 3


def test_a_missing_shard_is_exit_3_even_if_it_was_empty(project, shop):
    project.cases(shop.cases[0])
    empty = next(part.folder.name for part in shards(project) if not part.cases)
    outcome = merge(project, *(name for name in SHARDS if name != empty))
    assert (outcome.code, outcome.summary["reasons"]) == (3, [f"shard {empty[-1]} of 4 is missing"])
    shutil.rmtree(empty)
    outcome = merge(project, *SHARDS)
    assert outcome.code == 3
    assert f"{empty}: cannot be read" in outcome.output
    assert merge(project, "nothing-*").code == 3


def test_a_shard_that_was_killed_is_exit_3(project, bot):
    log = shards(project)[0].folder / "results.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:-2]))
    assert merge(project, *SHARDS).summary["reasons"] == ["the run was interrupted after 19 of 20 cases"]


def test_a_new_failure_that_nobody_could_ask_again_does_not_pass(project, bot):
    project.run(into="base")
    bot.wrong = {"q2"}
    shards(project)
    outcome = merge(project, *SHARDS, "--baseline", "base")
    assert (outcome.code, outcome.summary["changes"]["unconfirmed"]) == (3, ["main/case-2"])
    assert "Give the merge the spec" in outcome.output
    project.cases(*(case | {"skip": True} for case in bot.cases))
    assert merge(project, *SHARDS, "--baseline", "base", "-c", ".").cases["case-2"]["status"] == "failed"


@pytest.mark.parametrize("regression", ["fail", "off"])
def test_shards_that_are_not_the_specs_cases_are_refused(project, shop, regression):
    project.spec(shop.url, regression=regression)
    first, *rest = shop.cases
    project.cases(first, rest[0] | {"skip": True}, *rest[1:])
    shards(project, total=1)
    skipped = [rest[0] | {"skip": True}, *rest[1:]]
    for cases, words in [
        ([first, *skipped, first | {"id": "added"}], "no shard ran `main/added`"),
        ([first | {"expect": {"equals": "never"}}, *skipped], "`main/returns` has been edited"),
        ([first | {"priority": "critical"}, *skipped], "`main/returns` has been edited"),
        ([first, *rest], "`main/shipping` has been edited"),
        (skipped, "`main/returns` has been removed"),
    ]:
        project.cases(*cases)
        outcome = merge(project, "shard-1", "-c", ".")
        assert outcome.code == 2
        assert words in outcome.output


@pytest.mark.slow
def test_runs_that_do_not_belong_together_are_refused(project, bot):
    def refusal(*runs):
        outcome = merge(project, *runs)
        assert (outcome.code, outcome.folder.exists()) == (2, False)
        return outcome.output

    shards(project)
    project.run(into="whole")
    project.run("--shard", "1/4", into="again")
    project.run("--shard", "1/3", into="third")
    assert "whole: is not a shard" in refusal(*SHARDS, "whole")
    assert "again: is shard 1/4, and so is shard-1" in refusal(*SHARDS, "again")
    assert "the number of shards differs" in refusal(*SHARDS[1:], "third")
    assert "cases.yml:1: is not a line of a run log" in refusal(*SHARDS, "cases.yml")
    log = project.folder / "again/results.jsonl"
    for path, commit in ((log, "a"), (project.folder / "shard-2/results.jsonl", "b")):
        start, *rest = path.read_text().splitlines(keepends=True)
        path.write_text(json.dumps(json.loads(start) | {"origin": {"commit": commit}}) + "\n" + "".join(rest))
    assert "different commits" in refusal(*SHARDS[1:], "again")
    project.cases(*bot.cases[1:])
    project.run("--shard", "1/4", into="edited")
    assert "the cases or the gate's settings differ" in refusal(*SHARDS[1:], "edited")
    assert "holds one of the shards" in project.cli("merge", *SHARDS, "-o", "shard-1").output


@pytest.mark.parametrize("text", ["0/4", "5/4", "1", "a/b", "1/0", ""])
def test_a_shard_is_a_number_from_1_of_a_total(project, bot, text):
    assert "is not a shard. Write it like 1/4" in project.refusal("--shard", text)


@pytest.mark.browser
def test_screenshots_come_along_from_folders_and_zips(project, example_bot):
    selectors = {"input": "#message", "message": ".assistant", "busy": "#typing"}
    project.spec(example_bot, suite={"browser": {"url": example_bot, "selectors": selectors}})
    project.cases(*({"id": name, "question": "Hello", "expect": {"equals": "No"}} for name in "abcde"))
    first, second = shards(project, total=2)
    files = {
        path.relative_to(first.folder).as_posix(): path.read_bytes() for path in first.folder.rglob("*.*")
    }
    project.write("first.zip", zipped(files))
    merged = merge(project, "first.zip", "shard-2/results.jsonl")
    assert first.cases and second.cases
    assert [(merged.folder / case["screenshot"]).read_bytes()[:4] for case in merged.cases.values()] == [
        b"\x89PNG"
    ] * 5


def matrix(runner, run, indexes=(1, 2), **inputs):
    return [runner.step(run, shard=f"{index}/2", **inputs) for index in indexes]


@pytest.mark.slow
def test_a_matrix_gives_one_verdict_comment_and_baseline(project, bot, github, runner):
    main = github.start_run("push", "main")
    matrix(runner, main)
    assert runner.step(main, mode="merge").code == 0
    bot.wrong = {"q2"}
    run = github.start_run("pull_request", "feature")
    parts = matrix(runner, run)
    assert ([(part.code, part.commands) for part in parts], github.comments) == ([(0, [])] * 2, [])
    (project.folder / "chatbot-eval.yml").unlink()
    step = runner.step(run, mode="merge")
    [comment] = github.comments
    assert (step.code, step.outputs["pass-rate"], step.summary["regressions"]) == (1, "0.95", ["main/case-2"])
    assert "passed 10 of 10 tries on main and failed 10 of 10 tries" in comment["body"]
    assert [artifact["name"] for artifact in github.artifacts[3:]] == [
        "chatbot-eval-shard-1-of-2",
        "chatbot-eval-shard-2-of-2",
        "chatbot-eval",
    ]


@pytest.mark.slow
def test_the_merge_job_asks_again_where_the_shards_had_no_baseline(bot, github, runner):
    runner.push()
    bot.wrong = {"q2"}
    run = github.start_run("pull_request", "feature")
    matrix(runner, run, baseline="none")
    assert runner.step(run, mode="merge").summary["regressions"] == ["main/case-2"]


def test_the_merge_job_refuses_shards_of_other_cases(project, bot, github, runner):
    run = github.start_run("pull_request", "feature")
    matrix(runner, run)
    project.cases(*bot.cases, {"id": "added", "question": "q"})
    assert runner.step(run, mode="merge").code == 2


@pytest.mark.slow
def test_two_sets_of_shards_under_one_name_are_refused(bot, github, runner):
    run = github.start_run("pull_request", "feature")
    matrix(runner, run, [1, 2, 2])
    step = runner.step(run, mode="merge")
    assert step.code == 2
    assert "uploaded the same shard" in step.job_summary


@pytest.mark.slow
def test_the_merge_job_fails_until_the_missing_shard_is_run_again(bot, github, runner):
    run = github.start_run("pull_request", "feature")
    assert "no artifact called chatbot-eval-shard-I-of-N" in runner.step(run, mode="merge").job_summary
    github.add_artifact(run, "chatbot-eval-shard-1-of-2", b"an earlier attempt's")
    matrix(runner, run, [2])
    assert runner.step(run, mode="merge").code == 3
    assert "shard 1 of 2 is missing" in github.comments[0]["body"]
    again = {"environment": {"GITHUB_RUN_ATTEMPT": "2"}}
    stale = github.artifacts.pop(0)
    matrix(runner, run, [1], **again)
    github.artifacts.append(stale)
    assert runner.step(run, mode="merge", **again).code == 0
    github.intercept = lambda request: refuse(403, "No") if "/actions/" in request.path else None
    step = runner.step(run, mode="merge", **again)
    assert step.code == 3
    assert "permissions: actions: read" in step.output
