"""The cases that --resume takes over from an interrupted run."""

from dataclasses import replace
from pathlib import Path

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path
from evaluator.log.events import CaseEnd, CaseKey, Run, RunStart
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.runner.plan import Plan

_REMEDY = "Run without --resume to start from the beginning."


def finished_part(log: Path, plan: Plan, start: RunStart, *, has_verdict: bool) -> Run | None:
    """The logged cases that the plan still has as they were, in its order. None where nothing was logged."""
    if not _has_a_line(log):
        return None
    run, place = read_run(log, store=LongCaseStore(log.parent)), Place(display_path(log))
    redact, planned = plan.source.redact, plan.as_logged()
    current: dict[CaseKey, dict[str, object]] = {}
    for logged in run.cases:
        suite, case = planned.get(logged.key, ("", None))
        same = case and logged.fingerprint in (case.fingerprint, case.former_fingerprint)
        if case and same and not case.skip and logged.status in {"passed", "failed"}:
            current[logged.key] = {
                "order": plan.order[suite, case.id],
                "fingerprint": case.fingerprint,
                "asks": case.asks,
                "former_fingerprint": case.former_fingerprint,
                "priority": case.priority,
                "known_failure": case.known_failure and redact(case.known_failure),
            }

    def updated(case: CaseEnd) -> CaseEnd:
        """With the spec's marks as they are now, and without the extra tries that errored."""
        tries = [extra for extra in case.tries if extra.kind == "repeat" or extra.answered]
        return case.model_copy(update=current[case.key] | {"tries": tries})

    kept = [updated(case) for case in run.cases if case.key in current]
    if difference := _difference(run.start, start, {case.suite for case in kept}):
        raise InputError.at(place, f"cannot be resumed: {difference}. {_REMEDY}")
    errors = sum(case.status == "errored" for case in run.cases)
    if has_verdict and run.complete and errors <= run.start.max_errors and kept:
        raise InputError.at(place, f"cannot be resumed: that run has finished. {_REMEDY}")
    return replace(run, cases=kept, load_full=lambda case: updated(run.load_full(case)))


def _has_a_line(log: Path) -> bool:
    if not log.is_file():
        return False
    with log.open("rb") as file:
        return file.readline().endswith(b"\n")


def _difference(old: RunStart, new: RunStart, suites: set[str]) -> str | None:
    """Answers of two different bots must not add up to one verdict."""
    if old.replay:
        return "it is a replay"
    if old.filter != new.filter:
        return f"it ran with {old.filter or 'no filter'}, and this run with {new.filter or 'none'}"
    if str(old.shard) != str(new.shard):
        return f"it ran {f'shard {old.shard}' if old.shard else 'without --shard'}"
    if not suites:
        return None
    if old.origin.commit and new.origin.commit and old.origin.commit != new.origin.commit:
        return f"it tested commit {old.origin.commit[:7]}, and this is {new.origin.commit[:7]}"
    if old.repeat != new.repeat:
        return f"its `repeat` was {old.repeat}"
    current = {info.name: info for info in new.suites}
    for info in old.suites:
        now = current.get(info.name)
        if now and info.name in suites and (info.bot != now.bot or info.settings not in (None, now.settings)):
            return f"the target of `{info.name}` has changed, or its scorer"
    return None
