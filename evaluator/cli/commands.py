"""What `run`, `merge` and `validate` do."""

import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.console import Console

from evaluator.analysis.summary import Analysis, Baseline
from evaluator.core.errors import Exit, InputError, Place, Problem
from evaluator.core.events import Origin
from evaluator.core.process import crash_text, on_signal
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.pipeline import evaluate, merge
from evaluator.reports.console import (
    inert,
    make_console,
    print_problems,
    print_round,
    print_summary,
    progress,
)
from evaluator.reports.folder import PDF, OutputFolder, timestamp, unused
from evaluator.runner.log import read_run
from evaluator.runner.plan import make_plan
from evaluator.runner.selection import Selection, parse_shard
from evaluator.runner.shards import merge_logs
from evaluator.spec.files import shown
from evaluator.spec.loader import SpecFile, load_spec

Load = Callable[[Path], SpecFile]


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
    headed: bool
    color: bool


def run_command(spec: Path, flags: RunFlags) -> Exit:
    def run(load: Load) -> Exit:
        shard = None if flags.shard is None else parse_shard(flags.shard)
        selection = Selection(",".join(flags.tags) or None, flags.suites, flags.limit, shard)
        plan = make_plan(load(spec), selection, repeat=flags.repeat, concurrency=flags.concurrency)
        baseline, folder = _baseline(flags.baseline), _folder(flags.output)
        folder.prepare(flags.baseline)
        console = make_console(color=flags.color)
        console.print(f"Running {plural(plan.size, 'case')} in {plural(len(plan.suites), 'suite')}")
        origin = _origin(plan.source.path.parent)
        with progress(console, plan.size, plain=bool(os.environ.get("CI"))) as on_case:
            analysis = evaluate(
                plan,
                folder,
                baseline,
                origin,
                on_case,
                on_round=partial(print_round, console),
                headed=flags.headed,
            )
        return _report(console, analysis, folder)

    return _guarded(run)


def merge_command(
    runs: Sequence[Path], spec: Path | None, output: Path | None, baseline: Path | None, color: bool
) -> Exit:
    def run(load: Load) -> Exit:
        plan = make_plan(load(spec), Selection()) if spec else None
        merged, earlier, folder = merge_logs(runs), _baseline(baseline), _folder(output)
        if any(map(folder.holds, runs)):
            raise InputError.at(Place(shown(folder.path)), "holds one of the shards. Choose another folder.")
        folder.prepare(baseline)
        console = make_console(color=color)
        return _report(console, merge(merged, folder, earlier, plan, partial(print_round, console)), folder)

    return _guarded(run)


def _baseline(path: Path | None) -> Baseline:
    return Baseline(read_run(path), shown(path)) if path else Baseline()


def _folder(output: Path | None) -> OutputFolder:
    return OutputFolder(output or unused(Path("reports", timestamp())))


def _report(console: Console, analysis: Analysis, folder: OutputFolder) -> Exit:
    print_summary(console, analysis)
    console.print(f"Reports: {inert(shown(folder.path / PDF))} and the files beside it", soft_wrap=True)
    return analysis.summary.exit_code


def validate_command(spec: Path) -> Exit:
    def validate(load: Load) -> Exit:
        source = load(spec)
        plan, redact = make_plan(source, Selection()), Redactor(source.secrets)
        console = make_console()
        for suite in plan.suites:
            info = suite.info
            checks = ", ".join(sorted(suite.checks)) or "none, so any answer passes"
            skipped = f"; skipped: {', '.join(info.skip_checks)}" if info.skip_checks else ""
            line = f"{info.name} ({info.kind}): {plural(info.cases, 'case')}; checks: {checks}{skipped}"
            console.print(f"- {inert(redact(line), 1000)}")
        console.print(f"{inert(shown(source.path))} is valid: {plural(plan.size, 'case')}.")
        return Exit.PASSED

    return _guarded(validate)


def _guarded(command: Callable[[Load], Exit]) -> Exit:
    """Python's own exit code for a crash is 1, which would read as a verdict on the bot."""
    secrets: set[str] = set()

    def load(spec: Path) -> SpecFile:
        source = load_spec(spec, os.environ)
        secrets.update(source.secrets)
        return source

    try:
        with on_signal():
            return command(load)
    except InputError as error:
        print_problems(make_console(stderr=True), error.problems)
        return error.exit
    except (Exception, KeyboardInterrupt) as error:
        print_problems(make_console(stderr=True), [Problem(None, crash_text(error, Redactor(secrets)))])
        return Exit.NOT_EVALUATED


def _origin(folder: Path) -> Origin:
    command = ["git", "rev-parse", "HEAD", "--abbrev-ref", "HEAD"]
    try:
        found = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=5)
        commit, branch = found.stdout.decode(errors="replace").split()
    except (OSError, ValueError, subprocess.SubprocessError):
        return Origin()
    return Origin(commit=commit, branch=None if branch == "HEAD" else branch)
