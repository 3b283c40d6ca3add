"""Finding the base branch's previous run among the repository's artifacts."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from evaluator.analysis.summary import Baseline
from evaluator.core.errors import InputError
from evaluator.github import artifacts
from evaluator.github.api import GitHubError, Rest
from evaluator.github.job import Job, Json
from evaluator.log.events import BRANCH_EVENTS, Run
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run

MAX_DOWNLOADS = 10
MAX_RUNS = 30


def merge_parent(rest: Rest, job: Job) -> str | None:
    """The commit that a pull request was merged onto for this run. The event's `base.sha` can be older."""
    try:
        parents = rest.request("GET", f"/git/commits/{job.merge_commit}").json()["parents"]
    except GitHubError as error:
        if not error.forbidden:
            raise
        return None  # The branch's newest run is then the best guess.
    return str(parents[0]["sha"]) if len(parents) == 2 else None


def find_baseline(rest: Rest, job: Job, name: str, own_filter: str | None, scratch: Path) -> Baseline:
    """The newest whole run, preferring that of the commit that the pull request was merged onto.

    Where there is none, a run with the same filter as ours will do: a workflow may always use one.
    """
    flaws: list[str] = []
    filtered = None
    for artifact in islice(_candidates(rest, job, name), MAX_DOWNLOADS):
        try:
            run = read_run(artifacts.download(rest, artifact, scratch), "its artifact", LongCaseStore())
        except InputError as error:
            flaws.append(f"could not be read ({error})")
            continue
        except GitHubError as error:
            if error.status not in {404, 410}:
                raise
            flaws.append("has expired")
            continue
        found = Baseline(run, f"run {_run_id(artifact)} of {job.base_branch}")
        if flaw := _flaw(run, own_filter):
            flaws.append(flaw)
        elif run.start.filter:
            filtered = filtered or found
        else:
            return found
    if filtered:
        return filtered
    if flaws:
        return Baseline(absence=f"The latest run of {job.base_branch} {flaws[0]}.")
    remedy = "the next run there will make one" if job.watches_for_drift else "a push to it will make one"
    return Baseline(absence=f"{job.base_branch} has no `{name}` artifact yet; {remedy}.")


def _candidates(rest: Rest, job: Job, name: str) -> Iterator[Json]:
    """The listing has no branch filter and no documented order."""
    base_commit = job.origin.base_commit

    def eligible(artifact: Json) -> bool:
        run = artifact.get("workflow_run") or {}
        # A fork's branch can be called `main` too.
        ours = run.get("repository_id") is not None and run.get("head_repository_id") == run["repository_id"]
        if not ours or run.get("head_branch") != job.base_branch or artifact.get("expired"):
            return False
        if job.attempt > 1 and base_commit is None:  # Later commits may have been pushed since.
            return _run_id(artifact) < int(job.run_id)
        return str(run["id"]) != job.run_id

    def on_base(artifact: Json) -> bool:
        return base_commit is not None and artifact["workflow_run"].get("head_sha") == base_commit

    listed = list(rest.listing("/actions/artifacts", "artifacts", artifacts.MAX_PAGES, name=name))
    if len(listed) == 100 * artifacts.MAX_PAGES:
        listed += _of_latest_runs(rest, job, name)
    waiting = list({artifact["id"]: artifact for artifact in listed if eligible(artifact)}.values())
    waiting.sort(
        key=lambda artifact: (on_base(artifact), artifact.get("created_at") or "", artifact["id"]),
        reverse=True,
    )
    while waiting:
        artifact = waiting.pop(0)
        run = _run(rest, _run_id(artifact))
        later = [index for index, other in enumerate(waiting, 1) if _run_id(other) > _run_id(artifact)]
        if run.get("run_attempt", 1) > 1 and later and not on_base(artifact):
            # A re-run makes a new artifact of an old commit. Run ids grow, and a re-run keeps its id.
            waiting.insert(later[-1], artifact)
        elif run.get("event") in BRANCH_EVENTS:
            yield artifact


def _run_id(artifact: Json) -> int:
    return int(artifact["workflow_run"]["id"])


def _run(rest: Rest, run_id: int) -> Json:
    try:
        return dict(rest.request("GET", f"/actions/runs/{run_id}").json())
    except GitHubError as error:
        if error.status != 404:
            raise
        return {}


def _of_latest_runs(rest: Rest, job: Job, name: str) -> list[Json]:
    """For a repository with more artifacts than can be listed: the branch's latest, by way of its runs."""
    runs = rest.listing("/actions/runs", "workflow_runs", 1, branch=job.base_branch or "")
    for run in islice((run for run in runs if run["event"] in BRANCH_EVENTS), MAX_RUNS):
        if str(run["id"]) != job.run_id and (found := artifacts.of_run(rest, run["id"]).get(name)):
            return [found]
    return []


def _flaw(run: Run, own_filter: str | None) -> str | None:
    if run.start.shard:
        return f"is only shard {run.start.shard}"
    if run.start.replay:
        return "is a replay of older answers"
    if not run.complete:
        return "was cut short"
    if run.start.filter not in (None, own_filter):
        return f"ran only part of the cases ({run.start.filter})"
    if not any(case.answered for case in run.cases):
        return "could not evaluate any case"
    return None
