"""Keeping one comment on a pull request."""

import time

import pytest
from support.github import PULL_REQUEST, WORKFLOW, refuse
from support.servers import Response

from evaluator.github.comments import upsert_comment


@pytest.fixture
def post(github, api, job_of):
    """By default from the run of a new commit."""

    def upsert(text, run=None, *, relayed=False):
        job = job_of(run or github.start_run("pull_request", "feature"))
        upsert_comment(api, job, "chatbot-eval", text, relayed=relayed)

    return upsert


def texts(github):
    return [comment["body"].splitlines()[-1] for comment in github.comments]


def test_our_comment_is_found_on_a_later_page(github, post):
    for _ in range(130):
        github.add_comment("Remark", "visitor")
    post("First")
    post("Second")
    assert texts(github) == ["Remark"] * 130 + ["Second"]


@pytest.mark.parametrize("login", [WORKFLOW, "shop-app[bot]", "maintainer"])
def test_a_token_updates_its_own_comment_and_leaves_a_copy_of_it_alone(github, post, login):
    github.login = login
    post("First")
    github.add_comment(github.comments[0]["body"], "other-app[bot]")
    post("Second")
    assert texts(github) == ["Second", "First"]


@pytest.mark.parametrize("head_is_known", [True, False])
def test_an_older_commits_run_leaves_the_newer_comment_alone(github, post, head_is_known):
    older = github.start_run("pull_request", "feature")
    post("Newer")
    if not head_is_known:
        github.intercept = lambda request: refuse(404, "Not Found") if "/pulls/" in request.path else None
    post("Older", older)
    assert texts(github) == ["Newer"]


def test_a_push_back_to_an_older_commit_makes_it_the_one_that_counts(github, post):
    older = github.start_run("pull_request", "feature")
    post("Newer")
    github.pulls[PULL_REQUEST]["head"]["sha"] = older["head_sha"]
    post("Older", older)
    assert texts(github) == ["Older"]


def test_a_relayed_comment_follows_a_rerun_but_never_replaces_the_runs_own(github, post):
    run = github.start_run("pull_request", "feature")
    post("First attempt", run, relayed=True)
    post("Second attempt", run, relayed=True)
    assert texts(github) == ["Second attempt"]
    post("Its own", run)
    post("Relayed", run, relayed=True)
    assert texts(github) == ["Its own"]


@pytest.mark.parametrize("arrives", [True, False])
def test_a_lost_reply_gives_one_comment(github, post, monkeypatch, arrives):
    def lose_once(request):
        if request.method != "POST":
            return None
        github.intercept = lambda request: None
        if arrives:
            github.answer(request)
        return Response(status=502)

    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    github.intercept = lose_once
    post("Only")
    assert texts(github) == ["Only"]
    assert waits == [1]


def test_the_duplicate_from_two_runs_at_once_is_removed(github, post):
    post("First")
    github.add_comment(github.comments[0]["body"], WORKFLOW)
    post("Second")
    assert texts(github) == ["Second"]
