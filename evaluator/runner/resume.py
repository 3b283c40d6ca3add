"""What a run that was cut short leaves for the one that finishes it."""

from dataclasses import replace
from pathlib import Path

from evaluator.core.errors import InputError, Place
from evaluator.core.events import CaseEnd, Run, RunStart
from evaluator.core.secrets import Redactor
from evaluator.runner.log import read_run
from evaluator.runner.plan_model import Plan
from evaluator.runner.shelf import Shelf
from evaluator.spec.files import shown

_REMEDY = "Run without --resume to start afresh."


def finished_part(log: Path, plan: Plan, start: RunStart) -> Run | None:
    """The logged cases that the plan still has as they were, in its order. None where nothing was logged."""
    if not _has_a_line(log):
        return None
    run, place = read_run(log, shelf=Shelf(log.parent)), Place(shown(log))
    mask = Redactor(plan.source.secrets).identifier
    order = {
        (mask(suite.spec.name), mask(case.id), case.fingerprint): plan.order[suite.spec.name, case.id]
        for suite in plan.suites
        for case in suite.runnable
    }
    kept = [
        case.model_copy(update={"order": order[case.identity]})
        for case in run.cases
        if case.identity in order and _reached_the_bot(case)
    ]
    if difference := _difference(run.start, start, {case.suite for case in kept}):
        raise InputError.at(place, f"cannot be resumed: {difference}. {_REMEDY}")
    return replace(run, cases=kept)


def _has_a_line(log: Path) -> bool:
    if not log.is_file():
        return False
    with log.open("rb") as file:
        return file.readline().endswith(b"\n")


def _reached_the_bot(case: CaseEnd) -> bool:
    """A case that an outage or a wrong key turned away has never been asked."""
    shut_out = {"unreachable", "auth", "rate_limit"}
    tries = case.counted_tries if case.status == "errored" else []
    lost = any(one.unasked or (one.fault and one.fault.kind in shut_out) for one in tries)
    return not lost and case.status != "skipped"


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
    bots = {info.name: info.bot for info in new.suites}
    changed = (info.name for info in old.suites if info.name in suites and info.bot != bots.get(info.name))
    return next((f"the target of `{name}` has changed" for name in changed), None)
