"""The comment, from the run itself or from a workflow_run workflow."""

import json

import pytest
from support.github import FORK_ID, WORKFLOW, refuse, zipped

pytestmark = pytest.mark.slow


def test_two_specs_keep_their_own_comments_and_artifacts(project, shop, github, runner):
    project.write("other.yml", (project.folder / "chatbot-eval.yml").read_text())
    run = github.start_run("pull_request", "feature")
    runner.step(run)
    runner.step(run, spec="other.yml", output_dir="other")
    assert [comment["user"]["login"] for comment in github.comments] == [WORKFLOW] * 2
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

    github.intercept = read_only
    run = github.start_run("pull_request", "feature", repository)
    step = runner.step(run, environment={"GITHUB_ACTOR": actor})
    [warning] = step.commands
    assert step.code == 0
    assert len(github.artifacts) == 1
    assert warning.startswith("::warning::The comment was not posted")
    assert advice in warning
    assert "all 4 cases passed" in step.job_summary


@pytest.fixture
def fork(github):
    return github.start_run("pull_request", "main", FORK_ID)


def test_a_forks_run_is_commented_on_by_the_second_workflow(project, shop, github, runner, baseline, fork):
    shop.answers["returns"] = "14 days"
    assert runner.step(fork, comment="false").code == 1
    asked = len(shop.requests)
    (project.folder / "chatbot-eval.yml").unlink()
    step = runner.after(fork, mode="comment")
    [comment] = github.comments
    assert step.code == 0
    assert step.outputs["verdict"] == "failed"
    assert len(shop.requests) == asked
    assert len(github.artifacts) == 2
    for expected in (
        "1 case broke",
        "instead of “30 days”",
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
    assert step.commands == []
    assert list(project.folder.parent.glob("escaped")) == []
    assert fork["head_sha"][:7] in body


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


def test_a_runs_own_account_of_a_bad_spec_is_kept(project, shop, github, runner):
    project.spec(shop.url, treshold=1)
    run = github.start_run("pull_request", "feature")
    runner.step(run)
    runner.after(run, mode="comment")
    assert "treshold" in github.comments[0]["body"]


def test_no_comment_is_made_for_a_run_that_is_empty_cancelled_stale_or_of_a_push(shop, github, runner, fork):
    assert runner.after(fork, "success", mode="comment").code == 0
    runner.step(fork, comment="false")
    steps = [
        runner.after(fork, "cancelled", mode="comment"),
        runner.after(fork | {"event": "push"}, mode="comment"),
    ]
    github.start_run("pull_request", "main", FORK_ID)
    steps.append(runner.after(fork, mode="comment"))
    assert [step.code for step in steps] == [0, 0, 0]
    assert github.comments == []


def test_the_second_workflow_does_not_run_a_forks_spec(shop, github, runner, fork):
    assert runner.after(fork).code == 2
    assert shop.requests == []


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
    assert step.code == 2
    assert remedy in step.commands[-1]
