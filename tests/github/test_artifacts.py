"""Uploading, and the stand-in for GitHub against GitHub's own client."""

import json
import os
import random
import subprocess

import pytest
from support.github import REPOSITORY, TOKEN, runtime_token
from support.openapi import ORACLES
from support.project import FILES
from support.servers import Response

from evaluator.github.artifacts import BLOCK_BYTES, upload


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


@pytest.mark.slow
def test_the_official_client_lists_downloads_and_deletes_our_artifact(
    project, shop, github, runner, official
):
    run = github.start_run("push", "main")
    step = runner.step(run)
    [listed] = official(run, "listArtifacts")["artifacts"]
    assert listed["name"] == "chatbot-eval"
    assert listed["id"] == github.artifacts[0]["id"]
    owner, name = REPOSITORY.split("/")
    by_rest = {"token": TOKEN, "workflowRunId": run["id"], "repositoryOwner": owner, "repositoryName": name}
    for folder, options in (("inside", {}), ("outside", {"findBy": by_rest})):
        official(run, "downloadArtifact", listed["id"], {"path": str(project.folder / folder)} | options)
        downloaded = {path.name: path.read_bytes() for path in (project.folder / folder).iterdir()}
        assert downloaded == {name: (step.folder / name).read_bytes() for name in FILES}
    official(run, "deleteArtifact", "chatbot-eval")
    assert github.artifacts == []


@pytest.mark.slow
def test_we_upload_as_the_official_client_does_and_read_what_it_uploads(
    project, shop, github, runner, official
):
    def conversation():
        calls = [(sent.path, sent.json) for sent in github.api.requests if sent.path.startswith("/twirp/")]
        shapes = [(path, {key: type(value) for key, value in body.items()}) for path, body in calls]
        headers = ("content-type", "x-ms-version", "x-ms-blob-content-type", "transfer-encoding")
        puts = [
            (sorted(sent.query), sent.query["comp"], [sent.headers.get(name) for name in headers])
            for sent in github.storage.requests
            if sent.method == "PUT"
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


@pytest.fixture
def send(github, client, job_of, tmp_path):
    """Uploads one file, always in the same workflow run."""
    run = github.start_run("push", "main")

    def upload_file(content, attempt=1):
        (tmp_path / "file").write_bytes(content)
        job = job_of(run, GITHUB_RUN_ATTEMPT=str(attempt))
        return upload(client, job, "results", tmp_path, [tmp_path / "file"])

    return upload_file


def contents(github):
    return [github.files(artifact)["file"] for artifact in github.artifacts]


def test_a_rerun_replaces_its_artifact(github, send):
    send(b"first")
    assert send(b"second", attempt=2).name == "results"
    assert contents(github) == [b"second"]


def test_a_rerun_whose_old_artifact_cannot_be_removed_takes_another_name(github, send):
    send(b"first")
    github.intercept = lambda request: {"artifacts": []} if request.path.endswith("ListArtifacts") else None
    assert send(b"second", attempt=2).url.endswith(f"/artifacts/{github.artifacts[1]['id']}")


def test_another_steps_artifact_of_the_same_name_is_kept(github, send):
    send(b"first")
    uploaded = send(b"second")
    assert uploaded.name.startswith("results-")
    assert uploaded.name_clash
    assert contents(github) == [b"first", b"second"]


def test_a_name_that_a_lost_reply_took_is_not_blamed_on_another_step(github, send):
    conflicts = [Response({"code": "already_exists", "msg": "an artifact with this name exists"}, 409)]
    github.intercept = lambda request: conflicts.pop() if conflicts and "Create" in request.path else None
    assert not send(b"only").name_clash
    assert contents(github) == [b"only"]


def test_a_large_artifact_goes_up_in_blocks(github, send):
    content = random.Random(1).randbytes(BLOCK_BYTES + 1000)
    send(content)
    assert contents(github) == [content]
    assert [request.query["comp"] for request in github.storage.requests] == ["block", "block", "blocklist"]
