"""Requests to GitHub, with bounded retries. A failure here never changes the verdict."""

import time
from collections.abc import Iterator
from typing import Any

import httpx

from evaluator import __version__
from evaluator.core.errors import EvaluatorError
from evaluator.core.text import one_line
from evaluator.targets.config import address
from evaluator.targets.transport import MAX_WAIT, backoff, retry_after

TRIES = 4
_TRANSIENT = {429, 500, 502, 503, 504}


class GitHubError(EvaluatorError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def new_client() -> httpx.Client:
    # httpx drops the Authorization header when a redirect leaves the origin.
    return httpx.Client(
        timeout=30, follow_redirects=True, headers={"user-agent": f"chatbot-evaluator/{__version__}"}
    )


def send(
    client: httpx.Client, method: str, url: str, *, repeatable: bool = True, **content: Any
) -> httpx.Response:
    """`repeatable` is false for a request that must not arrive twice."""
    for failures in range(TRIES):
        try:
            response = client.request(method, url, **content)
        except httpx.HTTPError as error:
            # Only the address: a signed URL's query is a credential.
            problem = GitHubError(f"{address(url)} did not answer ({type(error).__name__})")
            wait = backoff(failures) if repeatable or isinstance(error, httpx.ConnectError) else None
        else:
            if response.is_success:
                return response
            problem = GitHubError(
                f"HTTP {response.status_code}: {_complaint(response)}", response.status_code
            )
            wait = _wait(response, failures, repeatable)
        if wait is None or wait > MAX_WAIT or failures == TRIES - 1:
            break
        time.sleep(wait)
    raise problem


def _wait(response: httpx.Response, failures: int, repeatable: bool) -> float | None:
    headers = response.headers
    if response.status_code in {403, 429}:  # Either can mean throttling.
        if (asked := retry_after(headers.get("retry-after"))) is not None:
            return asked
        if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
            return max(0.0, int(headers["x-ratelimit-reset"]) - time.time())
    return backoff(failures) if response.status_code in _TRANSIENT and repeatable else None


def _complaint(response: httpx.Response) -> str:
    try:
        body = response.json()
        return one_line(str(body.get("message") or body["msg"]))
    except (ValueError, KeyError, AttributeError):
        return response.reason_phrase


class Rest:
    """The REST API of one repository."""

    def __init__(self, client: httpx.Client, api_url: str, repository: str, token: str) -> None:
        self._client = client
        self._root = api_url
        self._repository = repository
        self._headers = {
            "authorization": f"Bearer {token}",
            "accept": "application/vnd.github+json",
            "x-github-api-version": "2022-11-28",
        }
        self._usable = bool(api_url and repository and token)

    def request(self, method: str, path: str, **content: Any) -> httpx.Response:
        return self._send(method, f"{self._root}/repos/{self._repository}{path}", **content)

    def pages(self, path: str, most: int, **params: str) -> Iterator[Any]:
        response = self.request("GET", path, params={"per_page": "100", **params})
        for _ in range(most):
            yield response.json()
            following = response.links.get("next", {}).get("url", "")
            if not following.startswith(f"{self._root}/"):
                return
            response = self._send("GET", following)

    def login(self) -> str | None:
        """Whose token this is. A workflow's or an app's token cannot ask."""
        try:
            return str(self._send("GET", f"{self._root}/user").json()["login"])
        except GitHubError as error:
            if error.status in {401, 403, 404}:
                return None
            raise

    def _send(self, method: str, url: str, **content: Any) -> httpx.Response:
        if not self._usable:
            raise GitHubError("there is no `github-token`, or this is not a GitHub runner")
        return send(self._client, method, url, repeatable=method != "POST", headers=self._headers, **content)
