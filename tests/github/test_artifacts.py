"""Uploading, and the stand-in for GitHub against GitHub's own client and description."""

import json
import os
import random
import subprocess

import pytest
from support.github import REPOSITORY, TOKEN, runtime_token
from support.openapi import ORACLES, exchange_departures
from support.project import FILES
from support.servers import Request, Response

from evaluator.github.api import RetryingClient
from evaluator.github.artifacts import BLOCK_BYTES, upload
from evaluator.github.job import Job

RERUN = {"GITHUB_RUN_ATTEMPT": "2"}


@pytest.fixture
def official(github, project):
    """Calls a method of @actions/artifact, in a job of the given run."""

    def call(run, method, *arguments):
        variables = {
            "PATH": os.environ["PATH"],
            "ACTIONS_RESULTS_URL": github.api.url,
            "ACTIONS_RUNTIME_TOKEN": runtime_token(run["id"], "official"),
            "GITHUB_API_URL": github.api.url,
            "GITHUB_WORKSPACE": str(project.folder),
        }
        command = ["node", ORACLES / "client.js", method, json.dumps(arguments)]
        done = subprocess.run(
            command, env=variables, capture_output=True, text=True, timeout=120, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return call


def test_the_official_client_lists_downloads_and_deletes_our_artifact(
    project, shop, github, runner, official
):
    run = github.start_run("push", "main")
    step = runner.step(run)
    [listed] = official(run, "listArtifacts")["artifacts"]
    assert (listed["name"], listed["id"]) == ("chatbot-eval", github.artifacts[0]["id"])
    owner, name = REPOSITORY.split("/")
    by_rest = {"token": TOKEN, "workflowRunId": run["id"], "repositoryOwner": owner, "repositoryName": name}
    for folder, options in (("inside", {}), ("outside", {"findBy": by_rest})):
        official(run, "downloadArtifact", listed["id"], {"path": str(project.folder / folder)} | options)
        downloaded = {path.name: path.read_bytes() for path in (project.folder / folder).iterdir()}
        assert downloaded == {name: (step.folder / name).read_bytes() for name in FILES}
    official(run, "deleteArtifact", "chatbot-eval")
    assert github.artifacts == []


def test_we_upload_as_the_official_client_does_and_read_what_it_uploads(
    project, shop, github, runner, official
):
    def conversation():
        calls = [(one.path, one.json) for one in github.api.requests if one.path.startswith("/twirp/")]
        shapes = [(path, {key: type(value) for key, value in body.items()}) for path, body in calls]
        headers = ("content-type", "x-ms-version", "x-ms-blob-content-type", "transfer-encoding")
        puts = [
            (sorted(one.query), one.query["comp"], [one.headers.get(name) for name in headers])
            for one in github.storage.requests
            if one.method == "PUT"
        ]
        github.api.requests.clear()
        github.storage.requests.clear()
        return shapes, calls[0][1]["version"], calls[0][1]["mime_type"], puts

    folder = project.run().folder
    run = github.start_run("push", "main")
    official(run, "uploadArtifact", "chatbot-eval", [str(folder / name) for name in FILES], str(folder))
    theirs = conversation()
    step = runner.pull_request()
    assert conversation() == theirs
    assert step.summary["baseline"]["source"] == f"run {run['id']} of main"


@pytest.mark.parametrize(
    ("target", "body", "complaint"),
    [
        ("/actions/artefacts", {}, "does not exist"),
        ("/actions/artifacts?branch=main", {}, "takes no `branch`"),
        ("/actions/artifacts", {"artifacts": [{"workflow_run": {"event": "push"}}]}, "event is unknown"),
        ("/actions/runs/1", {"id": "1"}, "is not of type 'integer'"),
    ],
)
def test_the_check_against_githubs_description_can_fail(target, body, complaint):
    [found] = exchange_departures(Request("GET", f"/repos/a/b{target}", {}, b""), Response(body))
    assert complaint in found


def test_a_rerun_replaces_its_artifact(shop, github, runner):
    run = github.start_run("push", "main")
    runner.step(run)
    shop.answers["returns"] = "14 days"
    runner.step(run, environment=RERUN)
    [artifact] = github.artifacts
    assert b"14 days" in github.files(artifact)["results.jsonl"]


def test_a_rerun_whose_old_artifact_cannot_be_removed_takes_another_name(shop, github, runner):
    run = github.start_run("push", "main")
    runner.step(run)
    github.meddle = lambda request: {"artifacts": []} if request.path.endswith("ListArtifacts") else None
    step = runner.step(run, environment=RERUN)
    assert step.outputs["artifact-url"].endswith(str(github.artifacts[1]["id"]))


def test_another_steps_artifact_of_the_same_name_is_kept(shop, github, runner):
    run = github.start_run("push", "main")
    runner.step(run)
    step = runner.step(run)
    first, second = (artifact["name"] for artifact in github.artifacts)
    assert (step.code, first, second.startswith("chatbot-eval-")) == (0, "chatbot-eval", True)
    assert "Give each step its own `artifact-name`" in step.commands[0]


def test_a_gate_whose_baseline_would_be_another_steps_is_refused(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    run = github.start_run("pull_request", "feature")
    assert runner.step(run).code == 0
    step = runner.step(run)
    assert (step.code, step.outputs["verdict"], len(github.artifacts)) == (2, "error", 2)
    assert "Give each step its own `artifact-name`" in step.job_summary
    assert runner.step(run, baseline="none").code == 0


def test_a_name_that_a_lost_reply_took_is_not_blamed_on_another_step(project, shop, github, runner):
    project.spec(shop.url, regression="fail")
    conflicts = [Response({"code": "already_exists", "msg": "an artifact with this name exists"}, 409)]
    github.meddle = lambda request: conflicts.pop() if conflicts and "Create" in request.path else None
    assert (runner.pull_request().code, len(github.artifacts)) == (0, 1)


def test_a_full_quota_is_named(shop, github, runner):
    full = Response({"code": "permission_denied", "msg": "insufficient usage to create artifact"}, 403)
    github.meddle = lambda request: full if request.path.endswith("CreateArtifact") else None
    step = runner.pull_request()
    [warning] = step.commands
    assert (step.code, step.outputs["artifact-url"], len(github.comments)) == (0, "", 1)
    assert "the storage quota is full: delete old artifacts" in warning


def test_enterprise_server_gets_the_comment_and_the_way_to_upload(shop, github, runner):
    step = runner.pull_request(environment={"GITHUB_SERVER_URL": "https://git.example"})
    [warning] = step.commands
    assert (step.code, github.artifacts, len(github.comments)) == (0, [], 1)
    assert "chatbot-eval-results" in warning and "actions/upload-artifact@v3" in warning


def test_only_the_runs_own_files_are_uploaded(project, shop, github, runner):
    for name in ("trace.zip", "screenshots/mine.png", ".env"):
        project.write(f"chatbot-eval-results/{name}", "not the run's")
    runner.push()
    assert sorted(github.files(github.artifacts[0])) == sorted(FILES)


def test_a_large_artifact_goes_up_in_blocks(github, tmp_path):
    run = github.start_run("push", "main")
    content = random.Random(1).randbytes(BLOCK_BYTES + 1000)
    (tmp_path / "large").write_bytes(content)
    job = Job.read({"ACTIONS_RESULTS_URL": github.api.url, "ACTIONS_RUNTIME_TOKEN": runtime_token(run["id"])})
    with RetryingClient() as client:
        upload(client, job, "large", tmp_path, [tmp_path / "large"])
    assert github.files(github.artifacts[0]) == {"large": content}
    assert [request.query["comp"] for request in github.storage.requests] == ["block", "block", "blocklist"]
