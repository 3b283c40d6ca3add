"""Which earlier run the Action compares with."""

import random

import pytest
from support.github import FORK_ID, MERGE_COMMIT, refuse, zipped
from support.servers import Response

OUTAGE = Response(status=503, headers={"retry-after": "0"})


def test_only_the_base_branchs_own_whole_run_is_a_baseline(project, shop, github, runner):
    runner.push()
    wanted = github.artifacts[0]["workflow_run"]["id"]
    shop.answers["returns"] = "14 days"
    runner.step(github.start_run("pull_request", "main", FORK_ID))
    runner.step(github.start_run("pull_request", "main"))
    runner.step(github.start_run("push", "other"))
    runner.push()
    github.artifacts[-1]["expired"] = True
    project.cases(shop.cases[0] | {"tags": ["quick"]}, *shop.cases[1:])
    runner.push(tags="quick")
    github.add_artifact(github.start_run("push", "main"), "chatbot-eval", b"not a zip")
    for _ in range(150):
        github.add_artifact(github.start_run("pull_request", "busy"), "chatbot-eval", b"")
    random.Random(1).shuffle(github.artifacts)
    summary = runner.pull_request().summary
    assert (summary["baseline"]["source"], summary["regressions"]) == (
        f"run {wanted} of main",
        ["main/returns"],
    )


def test_the_baseline_is_the_commit_that_the_pull_request_was_merged_onto(shop, github, runner):
    runner.push()
    shop.answers["returns"] = "14 days"
    assert runner.push().code == 1
    older, newer = (artifact["workflow_run"]["head_sha"] for artifact in github.artifacts)

    def blamed(merged_onto, base_sha):
        github.merges = {MERGE_COMMIT: [merged_onto, "1" * 40]} if merged_onto else {}
        return runner.pull_request(base_sha=base_sha).summary["regressed"]

    assert not blamed(merged_onto=newer, base_sha=older)
    assert not blamed(merged_onto=None, base_sha=older)
    assert blamed(merged_onto=older, base_sha=newer)


def test_a_relayed_comment_and_a_merge_job_use_the_runs_own_base_commit(shop, github, runner):
    runner.push()
    shop.answers["returns"] = "14 days"
    runner.push()
    github.merges[MERGE_COMMIT] = [github.artifacts[0]["workflow_run"]["head_sha"], "1" * 40]
    run = github.start_run("pull_request", "feature", FORK_ID)
    runner.step(run, shard="1/1")
    github.merges.clear()
    assert runner.step(run, mode="merge", comment="false").outputs["regressed"] == "true"
    assert runner.after(run, mode="comment").outputs["regressed"] == "true"


def test_only_a_run_that_makes_a_baseline_warms_up(project, shop, github, runner):
    def questions(event, **inputs):
        shop.requests.clear()
        runner.step(github.start_run(event, "main"), **inputs)
        return len(shop.requests)

    assert [questions("pull_request"), questions("merge_group")] == [4, 4]
    assert [questions("push", baseline="none"), questions("push"), questions("schedule")] == [4, 36, 4]
    project.cases(*shop.cases, shop.cases[0] | {"id": "added"})
    assert questions("push", environment={"GITHUB_REF_TYPE": "tag"}) == 5
    project.spec(shop.url, run={"warm_up_budget": 0})
    assert questions("push") == 5


def test_a_merged_break_keeps_only_the_branchs_own_runs_red(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    runner.push()
    shop.answers["returns"] = "14 days"
    events = "push", "push", "schedule", "merge_group", "pull_request"
    assert [runner.step(github.start_run(event, "main")).code for event in events] == [1, 1, 1, 0, 0]
    assert "### ⚠️" in github.comments[0]["body"]


def test_the_baseline_and_the_comment_can_be_chosen(project, shop, github, runner):
    project.run(into="golden")
    shop.answers["returns"] = "14 days"
    assert runner.pull_request(baseline="golden", comment="false").outputs["regressed"] == "true"
    assert runner.pull_request(baseline="none", comment="false").outputs["regressed"] == "false"
    assert all(request.path.startswith("/twirp/") for request in github.api.requests)


@pytest.mark.parametrize("path", ["/git/commits/", "/actions/artifacts", "/actions/runs/", "/zip"])
def test_an_outage_at_github_does_not_let_a_break_pass(project, shop, github, runner, path):
    project.spec(shop.url, regression="fail", thresholds={"pass_rate": 0.5})
    runner.push()
    shop.answers["returns"] = "14 days"
    shop.requests.clear()
    github.meddle = lambda request: OUTAGE if path in request.path else None
    step = runner.pull_request()
    assert (step.code, step.outputs["verdict"], shop.requests) == (3, "error", [])
    assert "The baseline could not be fetched" in github.comments[0]["body"]


def test_a_merge_job_and_a_relayed_comment_need_the_baseline_too(project, shop, github, runner):
    project.spec(shop.url, regression="fail", thresholds={"pass_rate": 0.5})
    runner.push()
    shop.answers["returns"] = "14 days"
    run = github.start_run("pull_request", "feature", FORK_ID)
    runner.step(run, shard="1/1")
    assert runner.step(run, mode="merge", comment="false").code == 1
    github.meddle = lambda request: OUTAGE if request.path.endswith("/actions/artifacts") else None
    assert runner.step(run, mode="merge", comment="false").code == 3
    assert runner.after(run, mode="comment").outputs["verdict"] == "error"
    assert "The baseline could not be fetched" in github.comments[0]["body"]


@pytest.mark.parametrize(("regression", "code", "artifacts"), [("warn", 3, 1), ("off", 0, 2)])
def test_an_outage_at_github_does_not_erase_the_branchs_history(
    project, shop, github, runner, regression, code, artifacts
):
    project.spec(shop.url, regression=regression)
    runner.push()
    github.meddle = lambda request: OUTAGE if "/zip" in request.path else None
    assert (runner.push().code, len(github.artifacts)) == (code, artifacts)


def test_a_token_that_cannot_read_the_baseline_gets_the_permission_named(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    github.meddle = lambda request: refuse(403, "Forbidden") if "/actions/" in request.path else None
    step = runner.pull_request()
    assert step.code == 3 and "`permissions: actions: read`" in step.commands[0]


def test_a_baseline_path_that_cannot_be_read_is_refused(shop, runner):
    step = runner.pull_request(baseline="goldne")
    assert (step.code, shop.requests) == (2, [])
    assert "goldne" in step.commands[0]


def edited(github, old, new):
    """A newer artifact of main, whose log is the first one's with a change."""
    log = github.files(github.artifacts[0])["results.jsonl"]
    assert old in log
    return github.add_artifact(
        github.start_run("push", "main"), "chatbot-eval", zipped({"results.jsonl": log.replace(old, new)})
    )


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b'"format": 1', b'"format": 2', "has format 2; this version reads 1. Upgrade"),
        (b'"case_end"', b"case_end", "is not a line of a run log"),
        (b'"replay": false', b'"replay": true', "is a replay"),
        (b'"shard": null', b'"shard": {"index":1,"total":4,"cases":4}', "is only shard 1/4"),
        (b'"interrupted": false', b'"interrupted": true', "was cut short"),
    ],
)
def test_an_unusable_baseline_gives_no_deltas_and_says_why(shop, github, runner, old, new, reason):
    runner.push()
    edited(github, old, new)
    del github.artifacts[0]
    step = runner.pull_request()
    assert (step.code, step.summary["metrics"]["pass_rate"]["delta"]) == (0, None)
    assert reason in github.comments[0]["body"]


def test_an_artifact_that_expires_before_its_download_is_passed_over(shop, github, runner):
    runner.push()
    gone = edited(github, b"Shop bot", b"Newer bot")
    github.meddle = lambda request: refuse(410, "Gone") if f"/{gone['id']}/zip" in request.path else None
    assert runner.pull_request().summary["baseline"]["source"] == "run 100 of main"


def test_a_filtered_run_serves_only_the_same_filter_and_only_for_want_of_a_whole_one(
    project, shop, github, runner
):
    project.cases(shop.cases[0] | {"tags": ["quick"]}, *shop.cases[1:])
    runner.push(tags="quick")
    assert "ran only part of the cases" in runner.pull_request().summary["baseline_note"]
    assert runner.pull_request(tags="quick").summary["baseline"]["source"] == "run 100 of main"
    whole = github.start_run("push", "main")
    runner.step(whole)
    runner.push(tags="quick")
    assert runner.pull_request(tags="quick").summary["baseline"]["source"] == f"run {whole['id']} of main"


def test_the_baseline_is_found_behind_a_thousand_other_artifacts(shop, github, runner):
    busy = github.start_run("pull_request", "busy")
    for _ in range(1000):
        github.add_artifact(busy, "chatbot-eval", b"")
    wanted = github.start_run("push", "main")
    runner.step(wanted, baseline="none")
    github.start_run("push", "main")
    assert runner.pull_request().summary["baseline"]["source"] == f"run {wanted['id']} of main"


@pytest.mark.parametrize(
    ("event", "branch"),
    [
        ("push", "main"),
        ("schedule", "main"),
        ("workflow_dispatch", "main"),
        ("merge_group", "gh-readonly-queue/main/pr-7"),
    ],
)
def test_other_events_compare_with_main_and_do_not_comment(project, shop, github, runner, event, branch):
    project.spec(shop.url, regression="fail")
    runner.push()
    shop.answers["returns"] = "14 days"
    step = runner.step(github.start_run(event, branch))
    assert (step.code, step.summary["regressions"], github.comments) == (1, ["main/returns"], [])
    assert "1 case broke" in step.job_summary


def test_an_outage_on_main_leaves_no_case_unguarded(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    runner.push()
    shop.answers["returns"] = Response(status=503)
    assert runner.push().code == 3
    shop.answers["returns"] = "14 days"
    step = runner.pull_request()
    assert (step.code, step.summary["regressions"]) == (1, ["main/returns"])
    assert "main said" not in step.job_summary


def test_a_rerun_of_an_older_commit_keeps_its_place(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    shop.answers["returns"] = "14 days"
    runner.push()
    older = github.start_run("push", "main")
    runner.step(older)
    shop.answers["returns"] = "30 days"
    runner.push()
    shop.answers["returns"] = "14 days"
    older["run_attempt"] = 2
    assert runner.step(older, environment={"GITHUB_RUN_ATTEMPT": "2"}).code == 0
    assert runner.push().summary["regressions"] == ["main/returns"]


def test_history_comes_from_the_baseline_alone(shop, github, runner):
    runner.push()
    shop.answers["returns"] = "14 days"
    runner.pull_request()
    runner.step(github.start_run("push", "main", FORK_ID))
    shop.answers["returns"] = "30 days"
    runner.push()
    *_, history, _ = runner.pull_request().events
    assert history["cases"][0]["series"][0]["values"] == [1, 1, 1]
