"""Putting the logs of a sharded run together."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from evaluator.core.errors import InputError, Place, Problem, UnfinishedError
from evaluator.core.files import display_path
from evaluator.log.events import Fault, JudgeUsage, Run, RunEnd
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.runner.plan import Plan


def merge_logs(paths: Sequence[Path]) -> Run:
    """A shard that is absent or unreadable leaves the run incomplete. Logs of different runs are refused."""
    store = LongCaseStore()
    shards, unreadable = _read(paths, store)
    if not shards:
        raise UnfinishedError(*unreadable)
    runs = [run for _, run in shards.values()]
    start = runs[0].start
    assert start.shard
    missing = [index for index in range(1, start.shard.total + 1) if index not in shards]
    if unreadable and not missing:
        raise InputError(*unreadable)
    ends = [run.end for run in runs if run.end]
    end = RunEnd(
        duration_ms=max((end.duration_ms for end in ends), default=0),
        interrupted=not all(run.complete for run in runs),
        faults=[fault for end in ends for fault in end.faults]
        + [Fault(kind="shard", message=str(problem)) for problem in unreadable],
        judge=sum((end.judge for end in ends), JudgeUsage()),
        shards=start.shard.total,
        missing_shards=missing,
    )
    started = min((run.start.started for run in runs if run.start.started), default=None)
    cases = sorted((case for run in runs for case in run.cases), key=lambda case: case.order)
    if len({case.key for case in cases}) < len(cases):
        raise InputError.at(
            None, "Two shards hold the same case. Run every shard again, each with its own number."
        )
    cached_scores = {key: verdict for run in runs for key, verdict in run.cached_scores.items()}
    resumed = sum(run.start.resumed for run in runs)
    files = {name: hashed for run in runs for name, hashed in run.start.files.items()}
    start = start.model_copy(update={"shard": None, "started": started, "resumed": resumed, "files": files})
    return Run(start, cases, end, cached_scores=cached_scores, load_full=store.load_full)


def refuse_other_cases(run: Run, plan: Plan) -> None:
    """Shards of an earlier state of the suites say nothing about the cases as they are now."""
    if difference := next(_other_cases(run, plan), None):
        problem = f"does not have the cases that the shards ran: {difference}."
        raise InputError.at(
            Place(display_path(plan.source.path)), f"{problem} Run the shards again with this spec."
        )


def _other_cases(run: Run, plan: Plan) -> Iterator[str]:
    planned = {key: case for key, (_, case) in plan.as_logged().items()}
    for logged in run.cases:
        case = planned.pop(logged.key, None)
        if case is None:
            yield f"`{logged.label}` has been removed"
            continue
        marks = (case.priority, bool(case.known_failure)) == (logged.priority, bool(logged.known_failure))
        left_out = logged.status == "skipped" and not (logged.duration_ms or logged.skip_reason)
        same = logged.fingerprint in (case.fingerprint, case.former_fingerprint)
        if not (same and marks) or (left_out and not case.skip):
            yield f"`{logged.label}` has been edited"
    if run.complete and not run.start.filter:
        yield from (f"no shard ran `{suite}/{name}`" for suite, name in planned)


def _read(paths: Sequence[Path], store: LongCaseStore) -> tuple[dict[int, tuple[Path, Run]], list[Problem]]:
    shards: dict[int, tuple[Path, Run]] = {}
    unreadable: list[Problem] = []
    for path in {path.resolve(): path for path in paths}.values():
        try:
            run = read_run(path, store=store)
        except InputError as error:
            unreadable += error.problems
            continue
        place, shard = Place(display_path(path)), run.start.shard
        if shard is None:
            raise InputError.at(place, "is not a shard. Give only runs that were made with --shard.")
        if shards:
            first, other = next(iter(shards.values()))
            if difference := _difference(run, other):
                problem = f"is not of the same run as {display_path(first)}: {difference}."
                raise InputError.at(place, f"{problem} Run every shard on one commit, with the same flags.")
        if shard.index in shards:
            same_number = display_path(shards[shard.index][0])
            raise InputError.at(place, f"is shard {shard}, and so is {same_number}. Give one of the two.")
        shards[shard.index] = path, run
    return shards, unreadable


def _difference(first: Run, other: Run) -> str | None:
    assert first.start.shard and other.start.shard
    commits = {run.start.origin.commit for run in (first, other)} - {None}
    if first.start.shard.total != other.start.shard.total:
        return "the number of shards differs"
    if first.start.shard.plan != other.start.shard.plan:
        return "the cases or the gate's settings differ"
    if first.start.replay != other.start.replay:
        return "only one is a replay"
    return "they tested different commits" if len(commits) > 1 else None
