"""The main job: plan → replies → run log → analysis → reports. The CLI and the Action both call it."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from evaluator import __version__
from evaluator.analysis.comparison import reliable
from evaluator.analysis.history import last_results
from evaluator.analysis.summary import Analysis, Baseline, analyse
from evaluator.checks.judge.ledger import Ledger
from evaluator.core.events import CaseEnd, Fault, Origin, RunEnd, RunStart, Verdict
from evaluator.core.process import on_signal
from evaluator.core.secrets import Redactor
from evaluator.reports.folder import OutputFolder
from evaluator.runner.dialogue import milliseconds
from evaluator.runner.log import LogWriter, read_run
from evaluator.runner.plan import Plan
from evaluator.runner.scheduler import Playing, Protected, is_suspect, play_plan
from evaluator.runner.shards import Merged
from evaluator.spec.files import shown


def evaluate(
    plan: Plan,
    folder: OutputFolder,
    baseline: Baseline,
    origin: Origin,
    on_case: Callable[[CaseEnd], None],
    *,
    headed: bool = False,
) -> Analysis:
    """Run the plan into a prepared folder. The reports are written whatever the verdict."""
    redact = Redactor(plan.source.secrets)
    with LogWriter(folder.log, redact) as log:

        def record(case: CaseEnd, screenshot: bytes | None) -> None:
            if screenshot:
                case.screenshot = folder.save_screenshot(case, redact(case.label), screenshot)
            on_case(log.write(case))

        start = log.write(_opening(plan, origin))
        ledger = Ledger(baseline.run.verdicts if baseline.run else None, log.write)
        end = _play(plan, Playing(record, _protected(start, baseline), headed, ledger=ledger))
        return _conclude(log, end, folder, baseline, plan)


def suspects(merged: Merged, baseline: Baseline) -> list[CaseEnd]:
    """The new failures that no shard has asked again."""
    protected = _protected(merged.run.start, baseline)
    return [case for case in merged.run.cases if is_suspect(case, protected)]


def merge(merged: Merged, folder: OutputFolder, baseline: Baseline, plan: Plan | None) -> Analysis:
    """Write the shards as one run into a prepared folder. With a plan, suspects are asked again."""
    run = merged.run
    assert run.end
    for path, cases in merged.parts:
        folder.copy_screenshots(path, cases)
    with LogWriter(folder.log, Redactor(plan.source.secrets if plan else ())) as log:
        log.append(run.start)
        for key, verdict in run.verdicts.items():
            log.append(Verdict(key=key, verdict=verdict))
        waiting = {case.key: case for case in suspects(merged, baseline)} if plan else {}
        for case in run.cases:
            if case.key not in waiting:
                log.append(case)
        end = run.end
        if plan and waiting:

            def record(case: CaseEnd, _: bytes | None) -> None:
                log.write(case)
                del waiting[case.key]

            protected = {case.identity for case in waiting.values()}
            playing = Playing(record, protected, asked=dict(waiting), ledger=Ledger(run.verdicts, log.write))
            end = _joined(end, _play(plan.only(waiting.values()), playing))
        for case in waiting.values():
            log.append(case)
        return _conclude(log, end, folder, baseline, plan)


def _opening(plan: Plan, origin: Origin) -> RunStart:
    return RunStart(
        version=__version__,
        name=plan.source.spec.name,
        spec=shown(plan.source.path),
        started=datetime.now(UTC),
        origin=origin,
        suites=plan.whole,
        filter=plan.filter,
        shard=plan.shard,
        thresholds=plan.thresholds,
        regression=plan.source.spec.regression,
        max_errors=plan.settings.max_errors,
        repeat=plan.settings.repeat,
        branding=plan.branding,
    )


def _protected(start: RunStart, baseline: Baseline) -> Protected:
    if baseline.run is None or start.regression == "off":
        return set()
    return {case.identity for case in last_results(baseline.run) if reliable(case)}


def _play(plan: Plan, playing: Playing) -> RunEnd:
    """SIGINT and SIGTERM cut the run short. The finished cases are in the log by then."""

    async def until_signalled() -> Sequence[Fault] | None:
        task = asyncio.ensure_future(play_plan(plan, playing))
        with on_signal(lambda: task.get_loop().call_soon_threadsafe(task.cancel)):
            try:
                return await task
            except asyncio.CancelledError:
                return None

    started = time.perf_counter()
    faults = asyncio.run(until_signalled())
    duration = milliseconds(time.perf_counter() - started)
    return RunEnd(
        duration_ms=duration,
        interrupted=faults is None,
        faults=list(faults or ()),
        judge=playing.ledger.usage,
    )


def _joined(first: RunEnd, second: RunEnd) -> RunEnd:
    return first.model_copy(
        update={
            "duration_ms": first.duration_ms + second.duration_ms,
            "interrupted": first.interrupted or second.interrupted,
            "faults": first.faults + second.faults,
            "judge": first.judge + second.judge,
        }
    )


def _conclude(
    log: LogWriter, end: RunEnd, folder: OutputFolder, baseline: Baseline, plan: Plan | None
) -> Analysis:
    end = log.masked(end)
    analysis = analyse(replace(read_run(folder.log), end=end), baseline)
    if not analysis.run.start.shard:
        log.append(analysis.history)
    log.append(end)
    folder.write_reports(analysis, plan.font if plan else None)
    return analysis
