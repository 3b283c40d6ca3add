"""Finding the base branch's previous run among the repository's artifacts."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from evaluator.analysis.summary import Baseline
from evaluator.core.errors import InputError
from evaluator.github import artifacts
from evaluator.github.api import PAGE_SIZE, GitHubError, RestApi
from evaluator.github.job import Job, Json
from evaluator.log.events import BRANCH_EVENTS, Run
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run

MAX_DOWNLOADS = 10
MAX_RUNS = 30


def merge_parent(api: RestApi, job: Job) -> str | None:
    """The commit that a pull request was merged onto for this run. The event's `base.sha` can be older."""
    try:
        parents = api.request("GET", f"/git/commits/{job.merge_commit}").json()["parents"]
    except GitHubError as error:
        if not error.forbidden:
            raise
        return None  # The branch's newest run is then the best guess.
    return str(parents[0]["sha"]) if len(parents) == 2 else None


def find_baseline(api: RestApi, job: Job, name: str, own_filter: str | None, scratch: Path) -> Baseline:
    """The first candidate that ran all cases, or else the first that has the same filter as this run."""
    rejections: list[str] = []
    filtered = None
    for artifact in islice(_candidates(api, job, name), MAX_DOWNLOADS):
        try:
            run = read_run(artifacts.download(api, artifact, scratch), "its artifact", LongCaseStore())
        except InputError as error:
            rejections.append(f"could not be read ({error})")
            continue
        except GitHubError as error:
            if error.status not in {404, 410}:
                raise
            rejections.append("has expired")
            continue
        baseline = Baseline(run, f"run {_run_id(artifact)} of {job.base_branch}")
        if reason := _why_unusable(run, own_filter):
            rejections.append(reason)
        elif run.start.filter:
            filtered = filtered or baseline
        else:
            return baseline
    if filtered:
        return filtered
    if rejections:
        return Baseline(absence=f"The latest run of {job.base_branch} {rejections[0]}.")
    remedy = "the next run there will make one" if job.watches_for_drift else "a push to it will make one"
    return Baseline(absence=f"{job.base_branch} has no `{name}` artifact yet; {remedy}.")


def _candidates(api: RestApi, job: Job, name: str) -> Iterator[Json]:
    """The base branch's artifacts: that of the base commit first, and then from the newest commit back."""
    base_commit = job.origin.base_commit

    def is_of_base_commit(artifact: Json) -> bool:
        return base_commit is not None and artifact["workflow_run"].get("head_sha") == base_commit

    # GitHub can neither filter this list by branch nor sort it.
    listed = list(api.paginate("/actions/artifacts", "artifacts", artifacts.MAX_PAGES, name=name))
    if len(listed) == PAGE_SIZE * artifacts.MAX_PAGES:
        listed += _latest_by_way_of_runs(api, job, name)
    queue = sorted(
        {artifact["id"]: artifact for artifact in listed if _is_eligible(artifact, job)}.values(),
        key=lambda artifact: (is_of_base_commit(artifact), artifact.get("created_at") or "", artifact["id"]),
        reverse=True,
    )
    while queue:
        artifact = queue.pop(0)
        run = _workflow_run(api, _run_id(artifact))
        later_runs = [index for index, other in enumerate(queue, 1) if _run_id(other) > _run_id(artifact)]
        if run.get("run_attempt", 1) > 1 and later_runs and not is_of_base_commit(artifact):
            # A re-run makes a new artifact of an old commit. It keeps its run id, which gives its real age.
            queue.insert(later_runs[-1], artifact)
        elif run.get("event") in BRANCH_EVENTS:
            yield artifact


def _is_eligible(artifact: Json, job: Job) -> bool:
    run = artifact.get("workflow_run") or {}
    # A fork's branch can be called `main` too.
    from_fork = run.get("repository_id") is None or run.get("head_repository_id") != run["repository_id"]
    if from_fork or run.get("head_branch") != job.base_branch or artifact.get("expired"):
        return False
    if job.attempt > 1 and job.origin.base_commit is None:
        # This is a re-run, so later commits may have been pushed since.
        return _run_id(artifact) < int(job.run_id)
    return str(run["id"]) != job.run_id


def _run_id(artifact: Json) -> int:
    return int(artifact["workflow_run"]["id"])


def _workflow_run(api: RestApi, run_id: int) -> Json:
    try:
        return dict(api.request("GET", f"/actions/runs/{run_id}").json())
    except GitHubError as error:
        if error.status != 404:
            raise
        return {}


def _latest_by_way_of_runs(api: RestApi, job: Job, name: str) -> list[Json]:
    """The branch's latest artifact, in a repository that has too many artifacts to list."""
    runs = api.paginate("/actions/runs", "workflow_runs", max_pages=1, branch=job.base_branch or "")
    for run in islice((run for run in runs if run["event"] in BRANCH_EVENTS), MAX_RUNS):
        if str(run["id"]) != job.run_id and (artifact := artifacts.list_for_run(api, run["id"]).get(name)):
            return [artifact]
    return []


def _why_unusable(run: Run, own_filter: str | None) -> str | None:
    if run.start.shard:
        return f"is only shard {run.start.shard}"
    if run.start.replay:
        return "is a replay of older answers"
    if not run.complete:
        return "was interrupted"
    if run.start.filter not in (None, own_filter):
        return f"ran only part of the cases ({run.start.filter})"
    if not any(case.answered for case in run.cases):
        return "could not evaluate any case"
    return None
