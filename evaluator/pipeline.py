"""The main job: plan → replies → run log → analysis → reports. The CLI and the Action both call it."""

import asyncio
import contextlib
import signal
import time
from collections.abc import Callable
from datetime import UTC, datetime

from evaluator import __version__
from evaluator.analysis.comparison import reliable
from evaluator.analysis.summary import Analysis, Baseline, analyse
from evaluator.core.events import CaseEnd, Fault, Origin, RunEnd, RunStart
from evaluator.core.secrets import Redactor
from evaluator.reports.folder import OutputFolder
from evaluator.runner.dialogue import milliseconds
from evaluator.runner.log import LogWriter, read_run
from evaluator.runner.plan import Plan
from evaluator.runner.scheduler import Playing, play_plan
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
    started = time.perf_counter()
    with folder.log.open("w", encoding="utf-8", newline="\n") as file:
        log = LogWriter(file, redact)

        def record(case: CaseEnd, screenshot: bytes | None) -> None:
            if screenshot:
                case.screenshot = folder.save_screenshot(case, redact(case.label), screenshot)
            on_case(log.write(case))

        log.write(_opening(plan, origin))
        faults = asyncio.run(_until_signalled(plan, Playing(record, _protected(plan, baseline), headed)))
        duration = milliseconds(time.perf_counter() - started)
        log.write(RunEnd(duration_ms=duration, interrupted=faults is None, faults=faults or []))
    analysis = analyse(read_run(folder.log), baseline)
    folder.write_reports(analysis)
    return analysis


def _opening(plan: Plan, origin: Origin) -> RunStart:
    return RunStart(
        version=__version__,
        name=plan.source.spec.name,
        spec=shown(plan.source.path),
        started=datetime.now(UTC),
        origin=origin,
        suites=[suite.info for suite in plan.suites],
        filter=plan.filter,
        thresholds=plan.thresholds,
        regression=plan.source.spec.regression,
        max_errors=plan.settings.max_errors,
        repeat=plan.settings.repeat,
    )


def _protected(plan: Plan, baseline: Baseline) -> set[tuple[str, str, str]]:
    if baseline.run is None or plan.source.spec.regression == "off":
        return set()
    return {(*case.key, case.fingerprint) for case in baseline.run.cases if reliable(case)}


async def _until_signalled(plan: Plan, playing: Playing) -> list[Fault] | None:
    """None if SIGINT or SIGTERM cut the run short. The finished cases are in the log by then."""
    task = asyncio.ensure_future(play_plan(plan, playing))
    for number in (signal.SIGINT, signal.SIGTERM):
        # Handlers exist only on Unix, and only in the main thread.
        with contextlib.suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    try:
        return await task
    except asyncio.CancelledError:
        return None
