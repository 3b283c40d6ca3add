"""Requests to GitHub, with bounded retries."""

import contextlib
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import httpx

from evaluator import __version__
from evaluator.core.text import one_line
from evaluator.github.job import Job, Json, dig
from evaluator.targets.config import display_url
from evaluator.targets.errors import retry_after

MAX_TRIES = 5
# The time that a whole step may lose to failed requests and waits. After that, nothing is retried.
RETRY_BUDGET_SECONDS = 100.0
# GitHub's docs ask for this wait when a rate limit comes without a time.
RATE_LIMIT_WAIT_SECONDS = 60.0
PAGE_SIZE = 100
WORKFLOW_LOGIN = "github-actions[bot]"

# None stands for no reply.
_TRANSIENT_STATUSES = {None, 429, 500, 502, 503, 504}


class GitHubError(Exception):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    @property
    def forbidden(self) -> bool:
        """A private repository answers 404 to a token that may not see it."""
        return self.status in {403, 404} and "rate limit" not in str(self).lower()


class _OutcomeUnknownError(GitHubError):
    """A request that creates something failed, but GitHub may have carried it out."""


def retry_upsert(upsert: Callable[[], None]) -> None:
    """Retry a function that updates a post or else creates it. Retrying its POST alone could create two."""
    for failures in range(MAX_TRIES - 1):
        with contextlib.suppress(_OutcomeUnknownError):
            return upsert()
        time.sleep(2**failures)
    return upsert()


class RetryingClient(httpx.Client):
    def __init__(self) -> None:
        # Redirects are safe to follow: httpx drops the Authorization header when one leaves the origin.
        headers = {"user-agent": f"chatbot-evaluator/{__version__}"}
        super().__init__(timeout=30, follow_redirects=True, headers=headers)
        self._seconds_left = RETRY_BUDGET_SECONDS

    def fetch(self, method: str, url: str, *, idempotent: bool = True, **options: Any) -> httpx.Response:
        """Return a successful response, or raise GitHubError."""
        failures = 0
        while True:
            started = time.monotonic()
            try:
                response = self.request(method, url, **options)
            except httpx.HTTPError as cause:
                # The query is left out of the message, because that of a signed URL is a credential.
                error, wait = GitHubError(f"{display_url(url)} did not answer ({type(cause).__name__})"), None
            else:
                if response.is_success:
                    return response
                status = response.status_code
                error = GitHubError(f"HTTP {status}: {_error_message(response)}", status)
                wait = _rate_limit_wait(response)
            self._seconds_left -= time.monotonic() - started
            if wait is None and error.status in _TRANSIENT_STATUSES:
                if not idempotent and self._seconds_left > 0:
                    raise _OutcomeUnknownError(str(error), error.status)
                wait = 2**failures
            failures += 1
            if wait is None or wait > self._seconds_left or failures == MAX_TRIES:
                raise error
            self._seconds_left -= wait
            time.sleep(wait)


def _rate_limit_wait(response: httpx.Response) -> float | None:
    """The seconds to wait, if the reply says to slow down."""
    headers = response.headers
    if response.status_code not in {403, 429, 503}:
        return None
    if (seconds := retry_after(headers.get("retry-after"))) is not None:
        return seconds
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(1.0, int(headers["x-ratelimit-reset"]) - time.time())
    return RATE_LIMIT_WAIT_SECONDS if "rate limit" in _error_message(response).lower() else None


def _error_message(response: httpx.Response) -> str:
    try:
        body = response.json()
        return one_line(str(body.get("message") or body["msg"]))
    except (ValueError, KeyError, AttributeError):
        return response.reason_phrase


class RestApi:
    """The REST API of the job's repository."""

    def __init__(self, client: RetryingClient, job: Job, token: str) -> None:
        self._client = client
        self._job = job
        self._headers = {
            "authorization": f"Bearer {token}",
            "accept": "application/vnd.github+json",
            "x-github-api-version": "2022-11-28",
        }
        self._usable = bool(job.api_url and job.repository and token)

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        url = f"{self._job.api_url}/repos/{self._job.repository}{path}"
        return self._send(method, url, idempotent=method != "POST", **options)

    def paginate(self, path: str, key: str = "", max_pages: int = 100, **params: str) -> Iterator[Json]:
        """The items of a list. Some endpoints wrap them in an object, under `key`."""
        response = self.request("GET", path, params={"per_page": PAGE_SIZE, **params})
        for page in range(1, max_pages + 1):
            yield from response.json()[key] if key else response.json()
            next_url = response.links.get("next", {}).get("url", "")
            if page == max_pages or not next_url.startswith(f"{self._job.api_url}/"):
                return
            response = self._send("GET", next_url)

    def is_own_post(self, post: Json, marker: str) -> bool:
        """Whether we wrote a comment or an issue. Anyone can paste the marker, so the author counts too."""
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

    def _send(self, method: str, url: str, **options: Any) -> httpx.Response:
        if not self._usable:
            raise GitHubError("there is no `github-token`, or this is not a GitHub runner")
        return self._client.fetch(method, url, headers=self._headers, **options)
