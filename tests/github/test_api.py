"""Retries and waits, and the check of requests against GitHub's own description."""

import time

import pytest
from support.github import refuse
from support.openapi import exchange_violations
from support.servers import Request, Response

from evaluator.github.api import GitHubError


@pytest.mark.parametrize(
    ("reply", "waits"),
    [
        (refuse(429, "Slow down", **{"retry-after": "30"}), [30, 30, 30]),
        (refuse(403, "You have exceeded a secondary rate limit"), [60]),
        (
            refuse(
                403, "API rate limit exceeded", **{"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}
            ),
            [1] * 4,
        ),
        (
            refuse(
                403,
                "API rate limit exceeded",
                **{"x-ratelimit-remaining": "0", "x-ratelimit-reset": "9" * 11},
            ),
            [],
        ),
        (refuse(403, "Resource not accessible by integration"), []),
        (refuse(502, "Bad Gateway"), [1, 2, 4, 8]),
    ],
)
def test_github_is_given_the_time_it_asks_for_but_not_for_ever(serve, client, monkeypatch, reply, waits):
    server, waited = serve(lambda request: reply), []
    monkeypatch.setattr(time, "sleep", waited.append)
    with pytest.raises(GitHubError):
        client.fetch("GET", server.url)
    assert waited == waits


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
    [found] = exchange_violations(Request("GET", f"/repos/a/b{target}", {}, b""), Response(body))
    assert complaint in found
