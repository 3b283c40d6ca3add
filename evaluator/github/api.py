"""Requests to GitHub, with bounded retries."""

import contextlib
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import httpx

from evaluator import __version__
from evaluator.core.errors import EvaluatorError
from evaluator.core.text import one_line
from evaluator.github.job import Job, Json, dig
from evaluator.targets.config import address
from evaluator.targets.transport import retry_after

TRIES = 5
# The seconds that a whole step may lose to failed requests and waits. After that, nothing is retried.
PATIENCE = 100.0
# What GitHub asks of a client that is throttled and not told for how long.
THROTTLED_WAIT = 60.0
WORKFLOW_LOGIN = "github-actions[bot]"

# None stands for no reply.
_TRANSIENT = {None, 429, 500, 502, 503, 504}


class GitHubError(EvaluatorError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def forbidden(self) -> bool:
        """A private repository answers 404 to a token that may not see it."""
        return self.status in {403, 404} and "rate limit" not in str(self).lower()


class _UncertainError(GitHubError):
    """A request that must not arrive twice may or may not have arrived."""


def creating_once(work: Callable[[], None]) -> None:
    """`work` looks for something and else creates it, so after a lost reply it starts by looking again."""
    for failures in range(TRIES - 1):
        with contextlib.suppress(_UncertainError):
            return work()
        time.sleep(2**failures)
    return work()


class Http(httpx.Client):
    def __init__(self) -> None:
        # httpx drops the Authorization header when a redirect leaves the origin.
        headers = {"user-agent": f"chatbot-evaluator/{__version__}"}
        super().__init__(timeout=30, follow_redirects=True, headers=headers)
        self._patience = PATIENCE

    def insist(self, method: str, url: str, *, repeatable: bool = True, **content: Any) -> httpx.Response:
        """`repeatable` is false for a request that must not arrive twice."""
        failures = 0
        while True:
            started = time.monotonic()
            try:
                response = self.request(method, url, **content)
            except httpx.HTTPError as error:
                # Only the address: a signed URL's query is a credential.
                problem = GitHubError(f"{address(url)} did not answer ({type(error).__name__})")
                wait = None
            else:
                if response.is_success:
                    return response
                problem = GitHubError(
                    f"HTTP {response.status_code}: {_complaint(response)}", response.status_code
                )
                wait = _throttling(response)
            self._patience -= time.monotonic() - started
            if wait is None and problem.status in _TRANSIENT:
                if not repeatable and self._patience > 0:
                    raise _UncertainError(str(problem), problem.status)
                wait = 2**failures
            failures += 1
            if wait is None or wait > self._patience or failures == TRIES:
                raise problem
            self._patience -= wait
            time.sleep(wait)


def _throttling(response: httpx.Response) -> float | None:
    """The seconds to wait, if the reply says to slow down."""
    headers = response.headers
    if response.status_code not in {403, 429, 503}:
        return None
    if (asked := retry_after(headers.get("retry-after"))) is not None:
        return asked
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(1.0, int(headers["x-ratelimit-reset"]) - time.time())
    return THROTTLED_WAIT if "rate limit" in _complaint(response).lower() else None


def _complaint(response: httpx.Response) -> str:
    try:
        body = response.json()
        return one_line(str(body.get("message") or body["msg"]))
    except (ValueError, KeyError, AttributeError):
        return response.reason_phrase


class Rest:
    """The REST API of the job's repository."""

    def __init__(self, http: Http, job: Job, token: str) -> None:
        self._http = http
        self._job = job
        self._headers = {
            "authorization": f"Bearer {token}",
            "accept": "application/vnd.github+json",
            "x-github-api-version": "2022-11-28",
        }
        self._usable = bool(job.api_url and job.repository and token)

    def request(self, method: str, path: str, **content: Any) -> httpx.Response:
        url = f"{self._job.api_url}/repos/{self._job.repository}{path}"
        return self._send(method, url, repeatable=method != "POST", **content)

    def listing(self, path: str, key: str | None, most: int, **params: str) -> Iterator[Json]:
        """The items of up to `most` pages. Some listings wrap them in an object, under `key`."""
        response = self.request("GET", path, params={"per_page": "100", **params})
        for page in range(1, most + 1):
            yield from response.json()[key] if key else response.json()
            following = response.links.get("next", {}).get("url", "")
            if page == most or not following.startswith(f"{self._job.api_url}/"):
                return
            response = self._send("GET", following)

    def wrote(self, post: Json, marker: str) -> bool:
        """Whether a comment or an issue is ours. Anyone can paste the marker, so the author counts too."""
        author = dig(post, "user", "login")
        marked = author and (post.get("body") or "").startswith(marker)
        return bool(marked and (author == WORKFLOW_LOGIN or author == self._login))

    @cached_property
    def _login(self) -> str | None:
        """Whose token this is. An app's token can ask only through GraphQL."""
        try:
            return str(self._send("GET", f"{self._job.api_url}/user").json()["login"])
        except GitHubError as error:
            if not error.forbidden:
                raise
        if not self._job.graphql_url:
            return None
        reply = self._send("POST", self._job.graphql_url, json={"query": "{ viewer { login } }"}).json()
        login = dig(reply, "data", "viewer", "login")
        return f"{login.removesuffix('[bot]')}[bot]" if login else None

    def _send(self, method: str, url: str, **content: Any) -> httpx.Response:
        if not self._usable:
            raise GitHubError("there is no `github-token`, or this is not a GitHub runner")
        return self._http.insist(method, url, headers=self._headers, **content)
