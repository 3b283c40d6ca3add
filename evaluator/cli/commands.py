"""What `run`, `merge` and `validate` do."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.console import Console

from evaluator.analysis.summary import Analysis
from evaluator.cli.guard import exit_code_of
from evaluator.core.errors import Exit, InputError, Place
from evaluator.core.files import display_path
from evaluator.core.process import skip_last_collection
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.log.events import Run
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import LOG_NAME, read_run
from evaluator.pipeline import evaluate, git_origin, merge, opening, stored_baseline
from evaluator.reports.console import (
    escape_for_terminal,
    make_console,
    print_round,
    print_summary,
    progress,
)
from evaluator.reports.folder import PDF, OutputFolder
from evaluator.runner.plan import make_plan
from evaluator.runner.resume import finished_part
from evaluator.runner.selection import Selection, parse_shard
from evaluator.runner.shards import merge_logs, refuse_other_cases
from evaluator.spec.loader import load_spec


@dataclass(frozen=True)
class RunFlags:
    output: Path | None
    baseline: Path | None
    tags: tuple[str, ...]
    suites: tuple[str, ...]
    limit: int | None
    repeat: int | None
    concurrency: int | None
    shard: str | None
    warm_up: bool
    resume: bool
    replay: Path | None
    headed: bool
    color: bool


def run_command(spec: Path, flags: RunFlags) -> Exit:
    def run(redact: Redactor, folder: OutputFolder) -> Exit:
        shard = None if flags.shard is None else parse_shard(flags.shard)
        selection = Selection(",".join(flags.tags) or None, flags.suites, flags.limit, shard)
        replayed = _replayed(flags)
        source = load_spec(spec, os.environ, redact, asks=replayed is None)
        repeat = flags.repeat or (replayed.start.repeat if replayed else None)
        plan = make_plan(source, selection, repeat=repeat, concurrency=flags.concurrency)
        if not plan.has_users_code:
            skip_last_collection()
        baseline, origin = stored_baseline(flags.baseline), git_origin(source.path.parent)
        finished = None
        if flags.resume:
            _find_unfinished(folder, flags)
            finished = finished_part(folder.log, plan, opening(plan, origin), has_verdict=folder.has_verdict)
        folder.prepare(flags.baseline, flags.replay, kept=finished)
        console, due = make_console(color=flags.color), plan.size - len(finished.cases if finished else ())
        if flags.resume:
            console.print(f"Resuming: {plural(plan.size - due, 'case')} finished earlier")
        doing = "Replaying" if replayed else "Running"
        console.print(f"{doing} {plural(due, 'case')} in {plural(len(plan.suites), 'suite')}")
        with progress(console, due, plain=bool(os.environ.get("CI"))) as on_case:
            analysis = evaluate(
                plan,
                folder,
                baseline,
                origin,
                on_case,
                on_round=partial(print_round, console),
                warm_up=flags.warm_up,
                headed=flags.headed,
                finished=finished,
                replayed=replayed,
            )
        return _report(console, analysis, folder)

    return _in_folder(flags.output, run)


def merge_command(
    runs: Sequence[Path], spec: Path | None, output: Path | None, baseline: Path | None, color: bool
) -> Exit:
    def run(redact: Redactor, folder: OutputFolder) -> Exit:
        plan = make_plan(load_spec(spec, os.environ, redact), Selection()) if spec else None
        merged, earlier = merge_logs(runs), stored_baseline(baseline)
        if plan:
            refuse_other_cases(merged.run, plan)
        folder.prepare(baseline)
        console = make_console(color=color)
        return _report(console, merge(merged, folder, earlier, plan, partial(print_round, console)), folder)

    return _in_folder(output, run, inputs=runs)


def _in_folder(
    output: Path | None, command: Callable[[Redactor, OutputFolder], Exit], inputs: Sequence[Path] = ()
) -> Exit:
    def run(redact: Redactor) -> Exit:
        folder = OutputFolder(output)
        if any(map(folder.holds, inputs)):
            raise InputError.at(
                Place(display_path(folder.path)), "holds one of the shards. Choose another folder."
            )
        with folder:
            return command(redact, folder)

    return exit_code_of(run)


def _replayed(flags: RunFlags) -> Run | None:
    if flags.replay is None:
        return None
    if flags.resume:
        raise InputError.at(
            None, "--replay asks nothing, so there is nothing to resume. Give one of the two."
        )
    if flags.warm_up:
        raise InputError.at(None, "--replay asks nothing, so it cannot warm up. Give one of the two.")
    run = read_run(flags.replay, shelf=LongCaseStore())
    if (flags.repeat or 0) > run.start.repeat:
        problem = f"has {plural(run.start.repeat, 'answer')} for each case. Lower --repeat, or leave it out."
        raise InputError.at(Place(display_path(flags.replay)), problem)
    return run


def _find_unfinished(folder: OutputFolder, flags: RunFlags) -> None:
    """Without -o, the folder of the latest run."""
    logs = [] if flags.output else sorted(Path("reports").glob(f"[0-9]*/{LOG_NAME}"), key=os.path.getmtime)
    if logs:
        folder.continue_in(logs[-1].parent)
    if flags.baseline and folder.holds(flags.baseline):
        remedy = "Give the baseline-<timestamp>.jsonl beside it, which is the earlier run's."
        raise InputError.at(
            Place(display_path(folder.log)), f"cannot be resumed and be its own baseline. {remedy}"
        )


def _report(console: Console, analysis: Analysis, folder: OutputFolder) -> Exit:
    print_summary(console, analysis)
    console.print(
        f"Reports: {escape_for_terminal(display_path(folder.path / PDF))} and the files beside it",
        soft_wrap=True,
    )
    return analysis.summary.exit_code


def validate_command(spec: Path) -> Exit:
    def validate(redact: Redactor) -> Exit:
        source = load_spec(spec, os.environ, redact)
        plan = make_plan(source, Selection())
        console = make_console()
        for suite in plan.suites:
            info = suite.info
            checks = ", ".join(sorted(suite.checks)) or "by its steps"
            skipped = f"; skipped: {', '.join(info.skip_checks)}" if info.skip_checks else ""
            line = f"{info.name} ({info.kind}): {plural(info.cases, 'case')}; checks: {checks}{skipped}"
            console.print(f"- {escape_for_terminal(redact(line), 1000)}")
        console.print(
            f"{escape_for_terminal(display_path(source.path))} is valid: {plural(plan.size, 'case')}."
        )
        return Exit.PASSED

    return exit_code_of(validate)
