"""The comment, from the run itself or from a workflow_run workflow."""

import json

import pytest
from support.github import FORK_ID, PULL_REQUEST, WORKFLOW, refuse, zipped
from support.servers import Response


def test_our_comment_is_found_on_a_later_page_and_a_copy_of_it_is_left_alone(shop, github, runner):
    for number in range(130):
        github.add_comment(f"Remark {number}", "visitor")
    runner.pull_request()
    ours = github.comments[-1]
    copy = dict(github.add_comment(ours["body"], "visitor"))
    shop.answers["hours"] = "never"
    runner.pull_request()
    assert (len(github.comments), github.comments[-1]) == (132, copy)
    assert "1 of 4 cases did not pass" in ours["body"]


def test_two_specs_keep_their_own_comments_and_artifacts(project, shop, github, runner):
    project.write("other.yml", (project.folder / "chatbot-eval.yml").read_text())
    run = github.start_run("pull_request", "feature")
    runner.step(run)
    runner.step(run, spec="other.yml", output_dir="other")
    assert [one["user"]["login"] for one in github.comments] == [WORKFLOW] * 2
    assert len({artifact["name"] for artifact in github.artifacts}) == 2


@pytest.mark.parametrize(
    ("repository", "actor", "advice"),
    [
        (1, "maintainer", "permissions: pull-requests: write"),
        (1, "dependabot[bot]", "permissions: pull-requests: write"),
        (FORK_ID, "visitor", "A fork's token is read-only"),
    ],
)
def test_a_read_only_token_leaves_the_verdict_and_the_summary(
    shop, github, runner, repository, actor, advice
):
    def read_only(request):
        writes = request.method != "GET" and "/issues/" in request.path
        return refuse(403, "Resource not accessible by integration") if writes else None

    github.meddle = read_only
    run = github.start_run("pull_request", "feature", repository)
    step = runner.step(run, environment={"GITHUB_ACTOR": actor})
    [warning] = step.commands
    assert (step.code, len(github.artifacts)) == (0, 1)
    assert warning.startswith("::warning::The comment was not posted") and advice in warning
    assert "all 4 cases passed" in step.job_summary


@pytest.mark.parametrize("login", ["shop-app[bot]", "maintainer"])
def test_an_apps_or_a_persons_token_updates_its_own_comment(shop, github, runner, login):
    github.login = login
    runner.pull_request()
    copy = dict(github.add_comment(github.comments[0]["body"], "other-app[bot]"))
    shop.answers["hours"] = "never"
    runner.pull_request()
    ours, other = github.comments
    assert "1 of 4 cases did not pass" in ours["body"]
    assert other == copy


@pytest.mark.parametrize("head_is_known", [True, False])
def test_an_older_commits_run_leaves_the_newer_comment_alone(shop, github, runner, head_is_known):
    older = github.start_run("pull_request", "feature")
    shop.answers["returns"] = "14 days"
    runner.pull_request()
    shop.answers["returns"] = "30 days"
    if not head_is_known:
        github.meddle = lambda request: refuse(404, "Not Found") if "/pulls/" in request.path else None
    step = runner.step(older)
    [comment] = github.comments
    assert step.code == 0
    assert "### ❌" in comment["body"]
    assert "### ✅" in step.job_summary


def test_a_push_back_to_an_older_commit_makes_it_the_one_that_counts(shop, github, runner):
    older = github.start_run("pull_request", "feature")
    runner.pull_request()
    github.pulls[PULL_REQUEST]["head"]["sha"] = older["head_sha"]
    runner.step(older)
    assert f"Commit `{older['head_sha'][:7]}`" in github.comments[0]["body"]


@pytest.mark.parametrize("arrives", [True, False])
def test_a_lost_reply_gives_one_comment(shop, github, runner, arrives):
    def lose_once(request):
        if request.method != "POST" or "/comments" not in request.path:
            return None
        github.meddle = lambda request: None
        if arrives:
            github.answer(request)
        return Response(status=502)

    github.meddle = lose_once
    assert (runner.pull_request().commands, len(github.comments)) == ([], 1)


def test_the_twin_of_a_race_is_removed(shop, github, runner):
    runner.pull_request()
    github.add_comment(github.comments[0]["body"], WORKFLOW)
    runner.pull_request()
    assert len(github.comments) == 1


@pytest.fixture
def fork(github):
    return github.start_run("pull_request", "main", FORK_ID)


def test_a_forks_run_is_commented_on_by_the_second_workflow(project, shop, github, runner, fork):
    runner.push()
    shop.answers["returns"] = "14 days"
    assert runner.step(fork, comment="false").code == 1
    asked = len(shop.requests)
    (project.folder / "chatbot-eval.yml").unlink()
    step = runner.after(fork, mode="comment")
    [comment] = github.comments
    assert (step.code, step.outputs["verdict"], len(shop.requests), len(github.artifacts)) == (
        0,
        "failed",
        asked,
        2,
    )
    for expected in (
        "1 case broke",
        "main said: `30 days`",
        f"/runs/{fork['id']}/artifacts/{github.artifacts[1]['id']}",
    ):
        assert expected in comment["body"]


def test_a_forks_artifact_is_only_data(project, shop, github, runner, fork):
    attack = "@shop/staff ![x](https://example.com/x.png) </details> <!-- #1 \r::add-mask::x ##[error]"
    shop.answers["returns"] = "14 days"
    events = project.run().events
    events[0] |= {"name": attack, "filter": attack, "origin": {"pull_request": 99, "commit": attack}}
    events[0]["thresholds"] = [{"metric": f"{number}{attack * 50}", "min": 1e200} for number in range(500)]
    events[0]["suites"][0]["skip_checks"] = [attack]
    events[-1]["faults"] = [{"kind": "hook", "message": attack * 50}] * 50
    for case in events[1:5]:
        case |= {"id": case["id"] + attack, "file": attack, "screenshot": "../../secret"}
    files = {"results.jsonl": "".join(json.dumps(event) + "\n" for event in events)}
    files |= dict.fromkeys(["comment.md", "summary.json", "../escaped"], "forged")
    github.add_artifact(fork, "chatbot-eval", zipped(files))
    step = runner.after(fork, mode="comment")
    [comment] = github.comments
    body = comment["body"].split("\n", 2)[2]
    assert [text for text in ("forged", "@shop", "![x]", "<!--", "#1", "</details> ") if text in body] == []
    assert (step.commands, list(project.folder.parent.glob("escaped"))) == ([], [])
    assert f"Commit `{fork['head_sha'][:7]}`" in body


@pytest.mark.parametrize("content", [None, b"not a zip", zipped({"comment.md": "forged"})])
def test_a_run_without_a_readable_log_replaces_an_earlier_pass(shop, github, runner, fork, content):
    runner.step(fork)
    newer = github.start_run("pull_request", "main", FORK_ID)
    if content:
        github.add_artifact(newer, "chatbot-eval", content)
    step = runner.after(newer, mode="comment")
    [comment] = github.comments
    assert step.code == 0
    assert step.outputs["verdict"] == "error"
    assert "could not be run" in comment["body"]


def test_a_relayed_comment_follows_a_rerun_but_never_replaces_the_runs_own(shop, github, runner, fork):
    runner.after(fork, "success", mode="comment")
    assert github.comments == []
    for answer, icon in (("14 days", "❌"), ("30 days", "✅")):
        shop.answers["returns"] = answer
        runner.step(fork, comment="false", environment={"GITHUB_RUN_ATTEMPT": "2"})
        runner.after(fork, mode="comment")
        assert f"### {icon}" in github.comments[0]["body"]
    runner.step(fork, environment={"GITHUB_RUN_ATTEMPT": "3"})
    own = dict(github.comments[0])
    runner.after(fork, mode="comment")
    assert github.comments == [own]


def test_a_runs_own_account_of_a_bad_spec_is_kept(project, shop, github, runner):
    project.spec(shop.url, treshold=1)
    run = github.start_run("pull_request", "feature")
    runner.step(run)
    runner.after(run, mode="comment")
    assert "treshold" in github.comments[0]["body"]


def test_no_comment_is_made_for_a_stale_cancelled_or_foreign_run(shop, github, runner, fork):
    runner.step(fork, comment="false")
    steps = [
        runner.after(fork, "cancelled", mode="comment"),
        runner.after(fork | {"event": "push"}, mode="comment"),
    ]
    github.start_run("pull_request", "main", FORK_ID)
    steps.append(runner.after(fork, mode="comment"))
    assert ([step.code for step in steps], github.comments) == ([0, 0, 0], [])


def test_the_second_workflow_does_not_run_a_forks_spec(shop, github, runner, fork):
    assert (runner.after(fork).code, shop.requests) == (2, [])


@pytest.mark.parametrize(
    ("event", "repository", "actor", "remedy"),
    [
        ("pull_request", 1, "maintainer", "Pass it in the step's"),
        ("pull_request", FORK_ID, "visitor", "A fork's run gets no secrets or variables"),
        ("pull_request", 1, "dependabot[bot]", "Secrets and variables > Dependabot"),
        ("push", 1, "dependabot[bot]", "Secrets and variables > Dependabot"),
    ],
)
def test_an_empty_variable_gets_the_remedy_for_whoever_started_the_run(
    project, shop, github, runner, event, repository, actor, remedy
):
    project.spec(shop.url, target={"headers": {"authorization": "${BOT_TOKEN}"}})
    run = github.start_run(event, "feature", repository)
    step = runner.step(run, environment={"GITHUB_ACTOR": actor, "BOT_TOKEN": ""})
    assert step.code == 2 and remedy in step.commands[-1]
