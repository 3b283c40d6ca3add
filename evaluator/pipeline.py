"""The main job: plan → replies → run log → analysis → reports. Every door calls it."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from evaluator import __version__
from evaluator.analysis.asking import Asker
from evaluator.analysis.summary import Analysis, Baseline, analyse
from evaluator.core.files import display_path
from evaluator.core.git import ask_git
from evaluator.core.secrets import Redactor
from evaluator.llm.cache import JudgeCache
from evaluator.log.events import CaseEnd, Origin, PastRun, Round, Run, RunEnd, RunStart
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.log.writer import LogWriter
from evaluator.reports.folder import OutputFolder
from evaluator.rounds import Rounds
from evaluator.runner.plan_model import Plan
from evaluator.runner.replay import Recording
from evaluator.runner.scheduler import RunCallbacks, play
from evaluator.runner.shards import Merged
from evaluator.targets.base import FailureArtifacts


def evaluate(
    plan: Plan,
    folder: OutputFolder,
    baseline: Baseline,
    origin: Origin,
    on_case: Callable[[CaseEnd], None],
    *,
    on_round: Callable[[Round], None] = lambda further: None,
    warm_up: bool = False,
    headed: bool = False,
    finished: Run | None = None,
    replayed: Run | None = None,
) -> Analysis:
    """Run the plan into a prepared folder. The reports are written whatever the verdict.

    The cases of `finished` are taken over. With `replayed`, its answers are scored in place of the bot's.
    """
    redact, start = plan.source.redact, opening(plan, origin)
    # A run that is resumed goes on with its warm-up.
    start.warm_up = (warm_up or bool(finished and finished.start.warm_up)) and start.warm_up_budget > 0
    if finished:
        start = start.model_copy(update={"resumed": len(finished.cases)})
    if replayed:
        start = _as_replay(start, replayed.start)
    with LogWriter(folder.log, redact, start, finished) as log:

        def record(case: CaseEnd, remains: FailureArtifacts | None) -> None:
            if remains:
                folder.keep(case, redact(case.label), remains)
            on_case(log.add(case))

        rounds = Rounds(baseline.run, plan, log, on_round)
        verdicts = {
            key: one for run in (baseline.run, replayed, finished) if run for key, one in run.verdicts.items()
        }
        recording = Recording(replayed, plan.order, redact) if replayed else None
        playing = RunCallbacks(
            record, rounds.record, rounds.next_round, headed, JudgeCache(verdicts, log.write), recording
        )
        end = play(plan, playing, plan.without(finished.cases) if finished else plan)
        return _conclude(log, end, folder, baseline, plan)


def merge(
    merged: Merged,
    folder: OutputFolder,
    baseline: Baseline,
    plan: Plan | None,
    on_round: Callable[[Round], None] = lambda further: None,
) -> Analysis:
    """Write the shards as one run into a prepared folder. With a plan, the gate may ask cases again."""
    run = merged.run
    assert run.end
    for path, cases in merged.parts:
        folder.copy_screenshots(path, cases)
    with LogWriter(folder.log, plan.source.redact if plan else Redactor(), run.start, run) as log:
        end = run.end
        if plan and run.complete and Asker(run, baseline.run).next_round():
            rounds, ledger = Rounds(baseline.run, plan, log, on_round), JudgeCache(run.verdicts, log.write)
            playing = RunCallbacks(
                lambda case, remains: None, rounds.record, rounds.next_round, ledger=ledger
            )
            end = _joined(end, play(plan, playing, None))
        return _conclude(log, end, folder, baseline, plan)


def stored_baseline(path: Path | None) -> Baseline:
    return Baseline(read_run(path, shelf=LongCaseStore()), display_path(path)) if path else Baseline()


def git_origin(folder: Path) -> Origin:
    try:
        commit, branch = ask_git(folder, "rev-parse", "HEAD", "--abbrev-ref", "HEAD").split()
    except ValueError:
        return Origin()
    return Origin(commit=commit, branch=None if branch == "HEAD" else branch)


def opening(plan: Plan, origin: Origin) -> RunStart:
    return RunStart(
        version=__version__,
        name=plan.source.spec.name,
        spec=display_path(plan.source.path),
        started=datetime.now(UTC),
        origin=origin,
        suites=plan.whole,
        filter=plan.filter,
        shard=plan.shard,
        thresholds=plan.thresholds,
        regression=plan.source.spec.regression,
        max_errors=plan.settings.max_errors,
        repeat=plan.settings.repeat,
        confirm=plan.settings.confirm,
        confirm_budget=plan.settings.confirm_budget,
        warm_up_budget=plan.settings.warm_up_budget,
        branding=plan.branding,
    )


def _as_replay(start: RunStart, recorded: RunStart) -> RunStart:
    """Asking again would give the same answer, and so confirm any failure: a replay finds no regression."""
    given = recorded.replayed or PastRun(started=recorded.started, commit=recorded.origin.commit)
    return start.model_copy(update={"replay": True, "replayed": given, "regression": "off"})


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
    log.amend()
    end = log.masked(end)
    analysis = analyse(log.run(end), baseline)
    if not analysis.run.start.shard:
        log.append_history(analysis.history)
    log.append(end)
    folder.write_reports(analysis, plan.font if plan else None)
    return analysis
