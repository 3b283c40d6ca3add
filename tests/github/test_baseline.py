"""Choosing the baseline among a repository's artifacts."""

import json
import random

import pytest
from support.github import FORK_ID, MERGE_COMMIT, refuse, zipped
from support.project import ROOT

from evaluator.github.baseline import find_baseline, merge_parent

LOG = (ROOT / "tests/stored/format-1/results.jsonl").read_text(encoding="utf-8")


def archive(**changes):
    """A zipped log. Each keyword names a kind of event, and gives the fields to replace in it."""
    events = (json.loads(line) for line in LOG.splitlines())
    lines = (json.dumps(event | changes.get(event["event"], {})) + "\n" for event in events)
    return zipped({"results.jsonl": "".join(lines)})


WHOLE = archive()
FILTERED = archive(run_start={"filter": "quick"})


@pytest.fixture
def add_run(github):
    def add(content=WHOLE, event="push", branch="main", **where):
        run = github.start_run(event, branch, **where)
        github.add_artifact(run, "chatbot-eval", content)
        return run

    return add


@pytest.fixture
def find(github, api, job_of, tmp_path):
    def baseline(job=None, own_filter=None):
        job = job or job_of(github.start_run("pull_request", "feature"))
        return find_baseline(api, job, "chatbot-eval", own_filter, tmp_path)

    return baseline


def source(run):
    return f"run {run['id']} of main"


def test_only_the_base_branchs_own_whole_run_is_a_baseline(github, add_run, find):
    add_run()
    wanted = add_run()
    add_run(repository_id=FORK_ID)
    add_run(event="pull_request", repository_id=FORK_ID)
    add_run(event="pull_request")
    add_run(branch="other")
    add_run()
    github.artifacts[-1]["expired"] = True
    add_run(FILTERED)
    add_run(b"not a zip")
    for _ in range(150):
        add_run(b"", "pull_request", "busy")
    random.Random(1).shuffle(github.artifacts)
    assert find().source == source(wanted)


def test_the_run_of_the_commit_that_was_merged_onto_comes_before_a_newer_one(
    github, api, job_of, add_run, find
):
    older, newer = add_run(), add_run()
    job = job_of(github.start_run("pull_request", "feature"))
    assert merge_parent(api, job) is None
    assert find(job).source == source(newer)
    github.merges[MERGE_COMMIT] = [older["head_sha"], "1" * 40]
    job.set_base_commit(merge_parent(api, job))
    assert find(job).source == source(older)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (archive(run_start={"format": 2}), "has format 2"),
        (zipped({"results.jsonl": LOG.replace('"case_end"', "case_end")}), "could not be read"),
        (archive(run_start={"replay": True}), "is a replay"),
        (archive(run_start={"shard": {"index": 1, "total": 4, "cases": 4}}), "is only shard 1/4"),
        (archive(run_end={"interrupted": True}), "was interrupted"),
        (FILTERED, "ran only part of the cases"),
    ],
    ids=["newer format", "damaged", "replay", "shard", "interrupted", "filtered"],
)
def test_an_unusable_run_is_no_baseline_and_the_reason_is_given(add_run, find, content, reason):
    add_run(content)
    baseline = find()
    assert baseline.run is None
    assert reason in baseline.absence


def test_an_artifact_that_expires_before_its_download_is_skipped(github, add_run, find):
    wanted = add_run()
    add_run()
    gone = f"/{github.artifacts[-1]['id']}/zip"
    github.intercept = lambda request: refuse(410, "Gone") if gone in request.path else None
    assert find().source == source(wanted)


def test_a_run_with_the_same_filter_serves_until_there_is_a_whole_one(add_run, find):
    filtered = add_run(FILTERED)
    assert find(own_filter="quick").source == source(filtered)
    whole = add_run()
    add_run(FILTERED)
    assert find(own_filter="quick").source == source(whole)


def test_the_baseline_is_found_behind_a_thousand_other_artifacts(github, add_run, find):
    busy = github.start_run("pull_request", "busy")
    for _ in range(1000):
        github.add_artifact(busy, "chatbot-eval", b"")
    wanted = add_run()
    github.start_run("push", "main")
    assert find().source == source(wanted)


def test_a_rerun_of_an_older_commit_keeps_its_place(github, job_of, add_run, find):
    first, rerun, latest = add_run(), add_run(), add_run()
    rerun["run_attempt"] = 2
    assert find(job_of(rerun, GITHUB_RUN_ATTEMPT="2")).source == source(first)
    github.add_artifact(rerun, "chatbot-eval", WHOLE)
    assert find().source == source(latest)
