"""How whole steps use the baseline, make it, and do without it."""

import pytest
from support.github import FORK_ID, MERGE_COMMIT, refuse
from support.servers import Response

OUTAGE = Response(status=503, headers={"retry-after": "0"})

pytestmark = pytest.mark.slow


def test_a_relayed_comment_and_a_merge_job_use_the_runs_own_base_commit(shop, github, runner, baseline):
    shop.answers["returns"] = "14 days"
    runner.push()
    github.merges[MERGE_COMMIT] = [baseline["head_sha"], "1" * 40]
    run = github.start_run("pull_request", "feature", FORK_ID)
    runner.step(run, shard="1/1", base_sha=github.artifacts[1]["workflow_run"]["head_sha"])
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


def test_a_merged_break_keeps_only_the_branchs_own_runs_red(project, shop, github, runner, baseline):
    project.spec(shop.url, regression="fail")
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
def test_an_outage_at_github_does_not_let_a_break_pass(project, shop, github, runner, baseline, path):
    project.spec(shop.url, regression="fail", thresholds={"pass_rate": 0.5})
    shop.answers["returns"] = "14 days"
    github.intercept = lambda request: OUTAGE if path in request.path else None
    step = runner.pull_request()
    assert step.code == 3
    assert step.outputs["verdict"] == "error"
    assert shop.requests == []
    assert "The baseline could not be fetched" in github.comments[0]["body"]


def test_a_merge_job_and_a_relayed_comment_need_the_baseline_too(project, shop, github, runner, baseline):
    project.spec(shop.url, regression="fail", thresholds={"pass_rate": 0.5})
    shop.answers["returns"] = "14 days"
    run = github.start_run("pull_request", "feature", FORK_ID)
    runner.step(run, shard="1/1")
    assert runner.step(run, mode="merge", comment="false").code == 1
    github.intercept = lambda request: OUTAGE if request.path.endswith("/actions/artifacts") else None
    assert runner.step(run, mode="merge", comment="false").code == 3
    assert runner.after(run, mode="comment").outputs["verdict"] == "error"
    assert "The baseline could not be fetched" in github.comments[0]["body"]


@pytest.mark.parametrize(("regression", "code", "artifacts"), [("warn", 3, 1), ("off", 0, 2)])
def test_an_outage_at_github_does_not_erase_the_branchs_history(
    project, shop, github, runner, baseline, regression, code, artifacts
):
    project.spec(shop.url, regression=regression)
    github.intercept = lambda request: OUTAGE if "/zip" in request.path else None
    assert runner.push().code == code
    assert len(github.artifacts) == artifacts


def test_a_token_that_cannot_read_the_baseline_gets_the_permission_named(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    github.intercept = lambda request: refuse(403, "Forbidden") if "/actions/" in request.path else None
    step = runner.pull_request()
    assert step.code == 3
    assert "`permissions: actions: read`" in step.commands[0]


def test_a_baseline_path_that_cannot_be_read_is_refused(shop, runner):
    step = runner.pull_request(baseline="goldne")
    assert step.code == 2
    assert shop.requests == []
    assert "goldne" in step.commands[0]


@pytest.mark.parametrize(
    ("event", "branch"),
    [
        ("push", "main"),
        ("schedule", "main"),
        ("workflow_dispatch", "main"),
        ("merge_group", "gh-readonly-queue/main/pr-7"),
    ],
)
def test_other_events_compare_with_main_and_do_not_comment(
    project, shop, github, runner, baseline, event, branch
):
    project.spec(shop.url, regression="fail")
    shop.answers["returns"] = "14 days"
    step = runner.step(github.start_run(event, branch))
    assert step.code == 1
    assert step.summary["regressions"] == ["main/returns"]
    assert github.comments == []
    assert "1 case broke" in step.job_summary


def test_an_outage_on_main_leaves_no_case_unguarded(project, shop, github, runner, baseline):
    project.spec(shop.url, regression="fail")
    shop.answers["returns"] = Response(status=503)
    assert runner.push().code == 3
    shop.answers["returns"] = "14 days"
    step = runner.pull_request()
    assert step.code == 1
    assert step.summary["regressions"] == ["main/returns"]
    assert "main said" not in step.job_summary


def test_history_comes_from_the_baseline_alone(shop, github, runner, baseline):
    shop.answers["returns"] = "14 days"
    runner.pull_request()
    runner.step(github.start_run("push", "main", FORK_ID))
    shop.answers["returns"] = "30 days"
    runner.push()
    *_, history, _ = runner.pull_request().events
    assert history["cases"][0]["series"][0]["values"] == [1, 1, 1]


def test_an_unusable_baseline_gives_no_deltas_and_the_comment_says_why(project, shop, github, runner):
    project.cases(shop.cases[0] | {"tags": ["quick"]}, *shop.cases[1:])
    runner.push(tags="quick")
    step = runner.pull_request()
    assert step.code == 0
    assert step.summary["metrics"]["pass_rate"]["delta"] is None
    assert "ran only part of the cases" in github.comments[0]["body"]
    assert runner.pull_request(tags="quick").summary["baseline"]["source"] == "run 100 of main"
