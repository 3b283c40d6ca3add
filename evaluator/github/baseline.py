"""Finding the base branch's previous run among the repository's artifacts."""

import io
from typing import Any

from evaluator.analysis.summary import Baseline
from evaluator.core.errors import InputError
from evaluator.core.events import Run
from evaluator.github.api import GitHubError, Rest
from evaluator.github.context import Job
from evaluator.runner.log import read_archive

MAX_PAGES = 10
MAX_DOWNLOADS = 5
MAX_ZIP_BYTES = 500_000_000

# A pull request's run tests code that the branch does not have.
_TRUSTED_EVENTS = {"push", "schedule", "workflow_dispatch"}


def find_baseline(rest: Rest, job: Job, name: str, own_filter: str | None) -> Baseline:
    """The newest usable run, preferring that of the pull request's base commit."""
    passed_over: list[str] = []
    for artifact in _candidates(rest, job, name):
        run_id = artifact["workflow_run"]["id"]
        try:
            if rest.request("GET", f"/actions/runs/{run_id}").json().get("event") not in _TRUSTED_EVENTS:
                continue
            run = _download(rest, artifact)
            flaw = _flaw(run, own_filter)
            if not flaw:
                return Baseline(run, f"run {run_id} of {job.base_branch}")
        except InputError as error:
            flaw = f"could not be read ({error})"
        except GitHubError as error:
            if error.status not in {404, 410}:
                raise
            flaw = "has expired"
        passed_over.append(f"The latest run of {job.base_branch} {flaw}.")
        if len(passed_over) == MAX_DOWNLOADS:
            break
    none = f"{job.base_branch} has no `{name}` artifact yet; a push to it will make one."
    return Baseline(absence=passed_over[0] if passed_over else none)


def _candidates(rest: Rest, job: Job, name: str) -> list[dict[str, Any]]:
    """The listing has no branch filter and no documented order."""

    def eligible(artifact: dict[str, Any]) -> bool:
        run = artifact.get("workflow_run") or {}
        # A fork's branch can be called `main` too.
        ours = run.get("repository_id") is not None and run.get("head_repository_id") == run["repository_id"]
        return ours and run.get("head_branch") == job.base_branch and str(run.get("id")) != job.run_id

    listed = (
        artifact
        for page in rest.pages("/actions/artifacts", MAX_PAGES, name=name)
        for artifact in page["artifacts"]
    )
    found = [artifact for artifact in listed if eligible(artifact) and not artifact.get("expired")]

    def preference(artifact: dict[str, Any]) -> tuple[bool, str, int]:
        on_base = job.base_commit is not None and artifact["workflow_run"].get("head_sha") == job.base_commit
        return on_base, artifact.get("created_at") or "", artifact["id"]

    return sorted(found, key=preference, reverse=True)


def _download(rest: Rest, artifact: dict[str, Any]) -> Run:
    if artifact.get("size_in_bytes", 0) > MAX_ZIP_BYTES:
        raise InputError.at(None, f"its artifact is larger than {MAX_ZIP_BYTES // 1_000_000} MB")
    content = rest.request("GET", f"/actions/artifacts/{artifact['id']}/zip").content
    return read_archive(io.BytesIO(content), "its artifact")


def _flaw(run: Run, own_filter: str | None) -> str | None:
    if not run.complete:
        return "was cut short"
    if run.start.filter not in (None, own_filter):
        return f"ran only part of the cases ({run.start.filter})"
    if not any(case.status in {"passed", "failed"} for case in run.cases):
        return "could not evaluate any case"
    return None
