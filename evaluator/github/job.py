"""The job that the Action runs in, read once from the runner's variables and the event."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evaluator.log.events import BRANCH_EVENTS, Origin

Json = dict[str, Any]


class Job:
    def __init__(self, environ: Mapping[str, str]) -> None:
        payload = _read_event(environ.get("GITHUB_EVENT_PATH", ""))
        self.server_url = environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/")
        # No default: outside a runner there is no GitHub to talk to.
        self.api_url = environ.get("GITHUB_API_URL", "").rstrip("/")
        self.graphql_url = environ.get("GITHUB_GRAPHQL_URL", "")
        self.results_url = environ.get("ACTIONS_RESULTS_URL", "")
        self.runtime_token = environ.get("ACTIONS_RUNTIME_TOKEN", "")
        self.repository = environ.get("GITHUB_REPOSITORY", "")
        self.run_id = environ.get("GITHUB_RUN_ID", "")
        # 1, and more for a re-run. 0 outside a runner.
        self.attempt = int(environ.get("GITHUB_RUN_ATTEMPT") or 0)
        self.event = event = environ.get("GITHUB_EVENT_NAME", "")
        # Under `workflow_run`, the run that has just ended.
        self.trigger: Json = payload.get("workflow_run") or {}
        self.from_fork = dig(self.trigger, "head_repository", "id") != dig(self.trigger, "repository", "id")
        self.from_dependabot = environ.get("GITHUB_ACTOR") == "dependabot[bot]"

        ref = environ.get("GITHUB_REF_NAME") or environ.get("GITHUB_REF", "").removeprefix("refs/heads/")
        commit, group = environ.get("GITHUB_SHA") or None, payload.get("merge_group") or {}
        self.origin = Origin(
            commit=commit, branch=ref or None, event=event or None, base_commit=group.get("base_sha")
        )
        base_ref = environ.get("GITHUB_BASE_REF") or group.get("base_ref") or ref
        # The branch that the baseline comes from.
        self.base_branch = base_ref.removeprefix("refs/heads/") or None
        # Under `pull_request`, the commit in which GitHub merged the pull request into its base for this run.
        self.merge_commit = commit if event == "pull_request" else None
        if pull := payload.get("pull_request"):
            self.set_pull_request({"number": payload.get("number")} | pull)

        self.makes_baseline = event in BRANCH_EVENTS and environ.get("GITHUB_REF_TYPE") != "tag"
        on_default_branch = dig(payload, "repository", "default_branch") in (None, self.origin.branch)
        self.watches_for_drift = event == "schedule" or (event == "workflow_dispatch" and on_default_branch)
        # Whether the run gets no secrets, no variables and a read-only token, whatever its workflow says.
        self.restricted = self.from_fork and event == "pull_request"

    def set_pull_request(self, pull: Json) -> None:
        # GITHUB_SHA is the merge commit, which the pull request's author would not recognise.
        self.origin = Origin(
            commit=dig(pull, "head", "sha") or self.origin.commit,
            branch=dig(pull, "head", "ref") or self.origin.branch,
            pull_request=pull["number"],
            event=self.origin.event,
        )
        self.base_branch = dig(pull, "base", "ref") or self.base_branch
        self.from_fork = dig(pull, "head", "repo", "id") != dig(pull, "base", "repo", "id")

    def set_base_commit(self, commit: str | None) -> None:
        self.origin = self.origin.model_copy(update={"base_commit": commit})

    @property
    def run_url(self) -> str:
        return f"{self.server_url}/{self.repository}/actions/runs/{self.run_id}"


def dig(document: Any, *keys: str) -> Any:
    """A nested value, or None. GitHub gives null for what has been deleted, such as a fork or a user."""
    for key in keys:
        document = (document or {}).get(key)
    return document


def _read_event(path: str) -> Json:
    """Scheduled runs may have no event file."""
    try:
        payload = json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        return {}
    return payload if isinstance(payload, dict) else {}
