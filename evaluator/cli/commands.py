"""What `run`, `merge` and `validate` do."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.console import Console

from evaluator.analysis.summary import Analysis, Baseline
from evaluator.cli.guard import guarded
from evaluator.core.errors import Exit, InputError, Place
from evaluator.core.events import Origin
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.pipeline import evaluate, merge
from evaluator.reports.console import (
    inert,
    make_console,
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
    def run(secrets: set[str]) -> Exit:
        shard = None if flags.shard is None else parse_shard(flags.shard)
        selection = Selection(",".join(flags.tags) or None, flags.suites, flags.limit, shard)
        plan = make_plan(_load(spec, secrets), selection, repeat=flags.repeat, concurrency=flags.concurrency)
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

    return guarded(run)


def merge_command(
    runs: Sequence[Path], spec: Path | None, output: Path | None, baseline: Path | None, color: bool
) -> Exit:
    def run(secrets: set[str]) -> Exit:
        plan = make_plan(_load(spec, secrets), Selection()) if spec else None
        merged, earlier, folder = merge_logs(runs), _baseline(baseline), _folder(output)
        if any(map(folder.holds, runs)):
            raise InputError.at(Place(shown(folder.path)), "holds one of the shards. Choose another folder.")
        folder.prepare(baseline)
        console = make_console(color=color)
        return _report(console, merge(merged, folder, earlier, plan, partial(print_round, console)), folder)

    return guarded(run)


def _load(spec: Path, secrets: set[str]) -> SpecFile:
    source = load_spec(spec, os.environ)
    secrets.update(source.secrets)
    return source


def _baseline(path: Path | None) -> Baseline:
    return Baseline(read_run(path), shown(path)) if path else Baseline()


def _folder(output: Path | None) -> OutputFolder:
    return OutputFolder(output or unused(Path("reports", timestamp())))


def _report(console: Console, analysis: Analysis, folder: OutputFolder) -> Exit:
    print_summary(console, analysis)
    console.print(f"Reports: {inert(shown(folder.path / PDF))} and the files beside it", soft_wrap=True)
    return analysis.summary.exit_code


def validate_command(spec: Path) -> Exit:
    def validate(secrets: set[str]) -> Exit:
        source = _load(spec, secrets)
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

    return guarded(validate)


def _origin(folder: Path) -> Origin:
    command = ["git", "rev-parse", "HEAD", "--abbrev-ref", "HEAD"]
    try:
        found = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=5)
        commit, branch = found.stdout.decode(errors="replace").split()
    except (OSError, ValueError, subprocess.SubprocessError):
        return Origin()
    return Origin(commit=commit, branch=None if branch == "HEAD" else branch)
