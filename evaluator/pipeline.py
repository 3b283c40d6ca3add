"""The main job: spec → plan → replies → run log → analysis → reports.

The command, the Action and the Python API all call `run`, or `merge` for shards.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from rich.console import Console

from evaluator import __version__
from evaluator.analysis.history import usual_facts
from evaluator.analysis.reruns import RerunPlanner
from evaluator.analysis.summary import Analysis, Baseline, analyse
from evaluator.checks.library import learns
from evaluator.core.errors import InputError, Place
from evaluator.core.files import content_hash, display_path, read_bytes
from evaluator.core.process import git_output, skip_collection_at_exit
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.log.events import (
    CaseEnd,
    CaseKey,
    ExtraTry,
    Fault,
    Origin,
    PastRun,
    Run,
    RunEnd,
    RunStart,
)
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import LOG_NAME, read_run
from evaluator.log.score_cache import ScoreCache
from evaluator.log.writer import LogWriter, masked_run
from evaluator.reports.console import print_round
from evaluator.reports.folder import OutputFolder
from evaluator.reports.progress import progress
from evaluator.runner.plan import Plan
from evaluator.runner.planning import make_plan, suite_files
from evaluator.runner.replay import Recording
from evaluator.runner.resume import finished_part
from evaluator.runner.scheduler import Scheduler
from evaluator.runner.selection import Selection, parse_shard
from evaluator.runner.shards import merge_logs, refuse_other_cases
from evaluator.spec.accepted_facts import facts_beside, read_accepted
from evaluator.spec.loader import Purpose, SpecFile, load_spec
from evaluator.targets.base import FailureArtifacts

_OTHER_SCORER = Fault(
    kind="scorer", message="This try had another scorer than the first. Give both one judge."
)


@dataclass(frozen=True)
class RunOptions:
    """The flags of `chatbot-eval run`."""

    spec: Path | None = None
    output: Path | None = None
    baseline: Path | None = None
    tags: str | None = None
    suites: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()
    failed: Path | None = None
    limit: int | None = None
    repeat: int | None = None
    concurrency: int | None = None
    shard: str | None = None
    warm_up: bool = False
    resume: bool = False
    replay: Path | None = None
    headed: bool = False


@dataclass(frozen=True)
class Outcome:
    analysis: Analysis
    folder: OutputFolder


class Host:
    """What differs between the entry points. This one uses local files."""

    def __init__(
        self,
        redact: Redactor | None = None,
        environ: Mapping[str, str] = os.environ,
        console: Console | None = None,
    ) -> None:
        """Without a console, no progress is shown."""
        self.redact = redact or Redactor()
        self.environ = environ
        self.console = console or Console(quiet=True, force_terminal=False)

    def load_spec(self, path: Path | None, purpose: Purpose) -> SpecFile:
        return load_spec(path, self.environ, self.redact, purpose)

    def baseline(self, options: RunOptions, start: RunStart) -> Baseline:
        return stored_baseline(options.baseline)

    def origin(self, source: SpecFile) -> Origin:
        """The commit that is being tested. It is asked for after the baseline."""
        try:
            commit, branch = git_output(
                source.path.parent, "rev-parse", "HEAD", "--abbrev-ref", "HEAD"
            ).split()
        except ValueError:
            return Origin()
        return Origin(commit=commit, branch=None if branch == "HEAD" else branch)

    def warms_up(self, options: RunOptions, start: RunStart) -> bool:
        return options.warm_up

    def merge_plan(self, options: RunOptions, merged: Run, baseline: Baseline) -> Plan | None:
        """The plan by which a merge may ask cases again."""
        return make_plan(self.load_spec(options.spec, Purpose.RUN), Selection()) if options.spec else None

    def folder_ready(self, folder: OutputFolder) -> None:
        pass


def run(options: RunOptions, host: Host | None = None) -> Outcome:
    """Raises InputError before anything is sent. After that, the reports are written whatever the verdict."""
    host = host or Host()
    with OutputFolder(options.output) as folder:
        replayed = _replayed_run(options)
        failed = stored_baseline(options.failed)
        plan = _plan(options, host, replayed, failed)
        if plan.has_users_code:
            folder.pdf_process.stop()  # That code may wait for every child of this process.
        else:
            skip_collection_at_exit()
        start = _run_start(plan, replayed)
        baseline = host.baseline(options, start)
        start.origin = host.origin(plan.source)
        plan = _with_usual_facts(plan, start, baseline.run or replayed or failed.run)
        finished = _finished_part(options, folder, plan, start) if options.resume else None
        start.resumed = len(finished.cases) if finished else 0
        # A run that is resumed goes on with its warm-up.
        warms_up = host.warms_up(options, start) or bool(finished and finished.start.warm_up)
        start.warm_up = warms_up and start.warm_up_budget > 0
        folder.prepare(options.baseline, options.replay, kept=finished)
        host.folder_ready(folder)

        if options.resume:
            host.console.print(f"Resuming: {plural(start.resumed, 'case')} finished earlier")
        doing, due = "Replaying" if start.replay else "Running", plan.size - start.resumed
        host.console.print(f"{doing} {plural(due, 'case')} in {plural(len(plan.suites), 'suite')}")
        with LogWriter(folder.log, host.redact, start, finished) as log:
            score_cache = _score_cache(log, baseline.run, replayed, finished)
            recording = Recording(replayed, plan) if replayed else None
            with Scheduler(
                plan, score_cache=score_cache, recording=recording, headed=options.headed
            ) as scheduler:
                part = plan.without(finished.cases) if finished else plan
                with progress(host.console, due, part.scores, plain=bool(host.environ.get("CI"))) as shown:

                    def on_case(case: CaseEnd, artifacts: FailureArtifacts | None) -> None:
                        if artifacts:
                            folder.save_artifacts(case, host.redact(case.label), artifacts)
                        shown.show(log.add(case))

                    scheduler.ask(part, on_case, shown.advance)
                _ask_again(scheduler, log, baseline, host)
            plan.drop_cases()
            return _finish(log, scheduler.run_end(), folder, baseline, plan)


def merge(shards: Callable[[], Sequence[Path]], options: RunOptions, host: Host) -> Outcome:
    """Write the shards as one run. `shards` gives their paths, and may download them first."""
    with OutputFolder(options.output) as folder:
        paths = shards()
        whole = merge_logs(paths)
        end = whole.end
        assert end
        baseline = host.baseline(options, whole.start)
        if plan := host.merge_plan(options, whole, baseline):
            refuse_other_cases(whole, plan)
            plan = _with_usual_facts(plan, whole.start, baseline.run)
        folder.prepare(options.baseline)
        host.folder_ready(folder)
        for path in paths:
            folder.copy_screenshots(path, whole.cases)

        with LogWriter(folder.log, host.redact, whole.start, whole) as log:
            if plan and whole.complete:
                with Scheduler(plan, score_cache=_score_cache(log, whole)) as scheduler:
                    _ask_again(scheduler, log, baseline, host)
                end = end.followed_by(scheduler.run_end())
            return _finish(log, end, folder, baseline, plan)


def stored_baseline(path: Path | None) -> Baseline:
    return Baseline(read_run(path, store=LongCaseStore()), display_path(path)) if path else Baseline()


def _ask_again(scheduler: Scheduler, log: LogWriter, baseline: Baseline, host: Host) -> None:
    """Make the extra tries that the gate wants, round by round."""
    if scheduler.interrupted or not (baseline.run or log.start.warm_up):
        return
    log.tidy()
    planner = RerunPlanner(log.run(), _without_personal_data(baseline, log).run)

    def on_try(key: CaseKey, extra: ExtraTry) -> bool:
        extra = log.masked(extra)
        if extra.scored_otherwise(log.cases[key]):  # A merge may lack the judge that the shards had.
            extra = extra.model_copy(update={"status": "errored", "fault": _OTHER_SCORER})
        return planner.record(log.add_try(key, extra))

    while not scheduler.interrupted and (request := planner.next_round()):
        print_round(host.console, request)
        if not scheduler.ask_again(request, on_try):
            return


def _without_personal_data(baseline: Baseline, log: LogWriter) -> Baseline:
    """Its answers stand beside this run's, and it may have had no check that looked for such data."""
    if baseline.run and log.redact.personal_data:
        return replace(baseline, run=masked_run(baseline.run, log.redact))
    return baseline


def _finish(
    log: LogWriter, end: RunEnd, folder: OutputFolder, baseline: Baseline, plan: Plan | None
) -> Outcome:
    log.tidy()
    baseline = _without_personal_data(baseline, log)
    end = log.masked(end)
    analysis = replace(analyse(log.run(end), baseline), location=display_path(folder.path))
    if not analysis.run.start.shard:
        log.append(analysis.history)
    log.append(end)
    folder.write_reports(analysis, plan.font if plan else None)
    return Outcome(analysis, folder)


def _plan(options: RunOptions, host: Host, replayed: Run | None, earlier: Baseline) -> Plan:
    shard = None if options.shard is None else parse_shard(options.shard)
    failed = (earlier.run, earlier.source) if earlier.run else None
    selection = Selection(options.tags, options.suites, options.limit, shard, options.cases, failed)
    source = host.load_spec(options.spec, Purpose.REPLAY if replayed else Purpose.RUN)
    repeat = options.repeat or (replayed.start.repeat if replayed else None)
    return make_plan(source, selection, repeat=repeat, concurrency=options.concurrency)


def _with_usual_facts(plan: Plan, start: RunStart, earlier: Run | None) -> Plan:
    """Users' own steps may run `same_facts` without declaring it."""
    if not earlier or not any(
        any(map(learns, own.checks)) or own.suite.may_add_checks for own in plan.suites
    ):
        return plan
    cases = [
        CaseEnd(suite=suite, id=name, status="skipped", fingerprint=case.fingerprint, asks=case.asks)
        for (suite, name), (_, case) in plan.as_logged().items()
    ]
    return plan.with_usual(usual_facts(Run(plan.source.redact.record(start), cases, None), earlier))


def _score_cache(log: LogWriter, *earlier: Run | None) -> ScoreCache:
    return ScoreCache(
        {key: reply for run in earlier if run for key, reply in run.cached_scores.items()},
        log.add_cached_score,
    )


def _replayed_run(options: RunOptions) -> Run | None:
    if options.replay is None:
        return None
    if options.resume:
        raise InputError.at(
            None, "--replay asks nothing, so there is nothing to resume. Give one of the two."
        )
    if options.warm_up:
        raise InputError.at(None, "--replay asks nothing, so it cannot warm up. Give one of the two.")
    replayed = read_run(options.replay, store=LongCaseStore())
    if (options.repeat or 0) > replayed.start.repeat:
        answers = plural(replayed.start.repeat, "answer")
        problem = f"has {answers} for each case. Lower --repeat, or leave it out."
        raise InputError.at(Place(display_path(options.replay)), problem)
    return replayed


def _finished_part(options: RunOptions, folder: OutputFolder, plan: Plan, start: RunStart) -> Run | None:
    """What --resume takes over. Without -o, it is looked for in the folder of the latest run."""
    logs = [] if options.output else sorted(Path("reports").glob(f"[0-9]*/{LOG_NAME}"), key=os.path.getmtime)
    if logs:
        folder.continue_in(logs[-1].parent)
    if options.baseline and folder.holds(options.baseline):
        remedy = "Give the baseline-<timestamp>.jsonl beside it, which is the earlier run's."
        raise InputError.at(
            Place(display_path(folder.log)), f"cannot be resumed and be its own baseline. {remedy}"
        )
    return finished_part(folder.log, plan, start, has_verdict=folder.has_verdict)


def _run_start(plan: Plan, replayed: Run | None) -> RunStart:
    start = RunStart(
        version=__version__,
        name=plan.source.spec.name,
        spec=display_path(plan.source.path),
        started=datetime.now(UTC),
        suites=plan.all_suites,
        files={
            display_path(path): content_hash(read_bytes(path))
            for suite in plan.suites
            for path in suite_files(plan.source, suite.index)
        },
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
        accepted=read_accepted(facts_beside(plan.source.path)),
    )
    if replayed:
        recorded = replayed.start
        # Asking again would give the same answer, and so confirm any failure. So a replay has no gate.
        start.replay, start.regression = True, "off"
        start.replayed = recorded.replayed or PastRun(started=recorded.started, commit=recorded.origin.commit)
    return start
