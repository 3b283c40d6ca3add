"""The runner's variables, read once: the Action's inputs and the job that it runs in."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from evaluator.core.errors import InputError
from evaluator.core.events import Origin
from evaluator.core.text import digest, slug
from evaluator.spec.loader import DEFAULT_NAME

DEFAULTS = {
    "spec": DEFAULT_NAME,
    "github-token": "",
    "output-dir": "chatbot-eval-results",
    "artifact-name": "",
    "baseline": "auto",
    "comment": "true",
    "tags": "",
}
OUTPUTS = ("verdict", "pass-rate", "regressed", "summary", "artifact-url")

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Inputs:
    spec: Path
    token: str = field(repr=False)
    output: Path
    # Also tells this step's comment from those of other steps.
    artifact_name: str
    baseline: str
    comment: bool
    tags: str | None

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> "Inputs":
        # The runner keeps hyphens in these names, and passes an empty input on as it is.
        given = {
            name: environ.get(f"INPUT_{name.upper()}", "").strip() or usual
            for name, usual in DEFAULTS.items()
        }
        if given["comment"].lower() not in _SWITCH:
            raise InputError.at(
                None, f"The input `comment` is `{given['comment']}`. Set it to true or false."
            )
        if forbidden := sorted(set(given["artifact-name"]) & set('":<>|*?\\/\r\n')):
            raise InputError.at(None, f"The input `artifact-name` may not hold {forbidden[0]!r}. Remove it.")
        return cls(
            spec=Path(given["spec"]),
            token=given["github-token"],
            output=Path(given["output-dir"]),
            artifact_name=given["artifact-name"] or _artifact_name(given["spec"]),
            baseline=given["baseline"],
            comment=_SWITCH[given["comment"].lower()],
            tags=given["tags"] or None,
        )


def _artifact_name(spec: str) -> str:
    path = PurePosixPath(spec).as_posix()
    return "chatbot-eval" if path == DEFAULT_NAME else f"chatbot-eval-{slug(path)}-{digest(path, 6)}"


@dataclass(frozen=True)
class Job:
    event: str
    server_url: str
    api_url: str
    repository: str
    run_id: str
    origin: Origin
    # The branch whose latest run is the baseline, and the commit on it that is preferred.
    base_branch: str | None
    base_commit: str | None
    from_fork: bool
    results_url: str
    runtime_token: str = field(repr=False)

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> "Job":
        payload = _payload(environ.get("GITHUB_EVENT_PATH", ""))
        pull, group = payload.get("pull_request") or {}, payload.get("merge_group") or {}
        head, base = pull.get("head") or {}, pull.get("base") or {}
        ref = environ.get("GITHUB_REF_NAME") or environ.get("GITHUB_REF", "").removeprefix("refs/heads/")
        base_ref = base.get("ref") or environ.get("GITHUB_BASE_REF") or group.get("base_ref") or ref
        return cls(
            event=environ.get("GITHUB_EVENT_NAME", ""),
            server_url=environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/"),
            # No default: outside a runner there is no GitHub to talk to.
            api_url=environ.get("GITHUB_API_URL", "").rstrip("/"),
            repository=environ.get("GITHUB_REPOSITORY", ""),
            run_id=environ.get("GITHUB_RUN_ID", ""),
            # On a pull request, GITHUB_SHA is a merge commit that nobody has seen.
            origin=Origin(
                commit=head.get("sha") or environ.get("GITHUB_SHA") or None,
                branch=head.get("ref") or ref or None,
                pull_request=pull.get("number") or (payload.get("number") if pull else None),
            ),
            base_branch=base_ref.removeprefix("refs/heads/") or None,
            base_commit=base.get("sha") or group.get("base_sha"),
            from_fork=bool(pull) and (head.get("repo") or {}).get("id") != (base.get("repo") or {}).get("id"),
            results_url=environ.get("ACTIONS_RESULTS_URL", ""),
            runtime_token=environ.get("ACTIONS_RUNTIME_TOKEN", ""),
        )

    @property
    def run_url(self) -> str:
        return f"{self.server_url}/{self.repository}/actions/runs/{self.run_id}"


def _payload(path: str) -> dict[str, Any]:
    """Scheduled runs may have no event file."""
    try:
        payload = json.loads(Path(path).read_bytes())
    except (OSError, ValueError):
        return {}
    return payload if isinstance(payload, dict) else {}
