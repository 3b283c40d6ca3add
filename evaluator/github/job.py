"""The job that the Action runs in, read once from the runner's variables and the event."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evaluator.log.events import BRANCH_EVENTS, Origin

Json = dict[str, Any]


@dataclass(frozen=True)
class Job:
    event: str
    server_url: str
    api_url: str
    graphql_url: str
    repository: str
    run_id: str
    # 1, and more for a re-run. 0 outside a runner.
    attempt: int
    origin: Origin
    # The branch that the baseline comes from.
    base_branch: str | None
    # Under `pull_request`, the commit in which GitHub merged the pull request into its base for this run.
    merge_commit: str | None
    on_tag: bool
    default_branch: str | None
    from_fork: bool
    from_dependabot: bool
    # Under `workflow_run`, the run that has just ended.
    trigger: Json
    results_url: str
    runtime_token: str = field(repr=False)

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> "Job":
        payload = _read_event(environ.get("GITHUB_EVENT_PATH", ""))
        pull, group, trigger = (
            payload.get(key) or {} for key in ("pull_request", "merge_group", "workflow_run")
        )
        ref = environ.get("GITHUB_REF_NAME") or environ.get("GITHUB_REF", "").removeprefix("refs/heads/")
        base_ref = environ.get("GITHUB_BASE_REF") or group.get("base_ref") or ref
        event, commit = environ.get("GITHUB_EVENT_NAME", ""), environ.get("GITHUB_SHA") or None
        job = cls(
            event=event,
            server_url=environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/"),
            # No default: outside a runner there is no GitHub to talk to.
            api_url=environ.get("GITHUB_API_URL", "").rstrip("/"),
            graphql_url=environ.get("GITHUB_GRAPHQL_URL", ""),
            repository=environ.get("GITHUB_REPOSITORY", ""),
            run_id=environ.get("GITHUB_RUN_ID", ""),
            attempt=int(environ.get("GITHUB_RUN_ATTEMPT") or 0),
            origin=Origin(
                commit=commit, branch=ref or None, event=event or None, base_commit=group.get("base_sha")
            ),
            base_branch=base_ref.removeprefix("refs/heads/") or None,
            merge_commit=commit if event == "pull_request" else None,
            on_tag=environ.get("GITHUB_REF_TYPE") == "tag",
            default_branch=dig(payload, "repository", "default_branch"),
            from_fork=dig(trigger, "head_repository", "id") != dig(trigger, "repository", "id"),
            from_dependabot=environ.get("GITHUB_ACTOR") == "dependabot[bot]",
            trigger=trigger,
            results_url=environ.get("ACTIONS_RESULTS_URL", ""),
            runtime_token=environ.get("ACTIONS_RUNTIME_TOKEN", ""),
        )
        return job.for_pull_request({"number": payload.get("number")} | pull) if pull else job

    def for_pull_request(self, pull: Json) -> "Job":
        return replace(
            self,
            # GITHUB_SHA is the merge commit, which the pull request's author would not recognise.
            origin=Origin(
                commit=dig(pull, "head", "sha") or self.origin.commit,
                branch=dig(pull, "head", "ref") or self.origin.branch,
                pull_request=pull["number"],
                event=self.origin.event,
            ),
            base_branch=dig(pull, "base", "ref") or self.base_branch,
            from_fork=dig(pull, "head", "repo", "id") != dig(pull, "base", "repo", "id"),
        )

    def merged_onto(self, commit: str | None) -> "Job":
        return replace(self, origin=self.origin.model_copy(update={"base_commit": commit}))

    @property
    def makes_baseline(self) -> bool:
        return self.event in BRANCH_EVENTS and not self.on_tag

    @property
    def run_url(self) -> str:
        return f"{self.server_url}/{self.repository}/actions/runs/{self.run_id}"

    @property
    def restricted(self) -> bool:
        """Whether the run gets no secrets, no variables and a read-only token, whatever its workflow says."""
        return self.from_fork and self.event == "pull_request"

    @property
    def watches_for_drift(self) -> bool:
        on_default = self.default_branch in (None, self.origin.branch)
        return self.event == "schedule" or (self.event == "workflow_dispatch" and on_default)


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
