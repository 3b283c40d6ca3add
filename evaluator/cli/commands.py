"""What `run` and `validate` do."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evaluator.analysis.summary import Baseline
from evaluator.core.errors import Exit, InputError, Problem
from evaluator.core.events import Origin
from evaluator.core.process import crash_text
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.pipeline import evaluate
from evaluator.reports.console import inert, make_console, print_problems, print_summary, progress
from evaluator.reports.folder import PDF, OutputFolder, timestamp, unused
from evaluator.runner.log import read_run
from evaluator.runner.plan import make_plan
from evaluator.runner.selection import Selection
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
    headed: bool
    color: bool


def run_command(spec: Path, flags: RunFlags) -> Exit:
    def run(source: SpecFile) -> Exit:
        selection = Selection(",".join(flags.tags) or None, flags.suites, flags.limit)
        plan = make_plan(source, selection, repeat=flags.repeat, concurrency=flags.concurrency)
        baseline = Baseline(read_run(flags.baseline), shown(flags.baseline)) if flags.baseline else Baseline()
        folder = OutputFolder(flags.output or unused(Path("reports", timestamp())))
        folder.prepare(flags.baseline)
        console = make_console(color=flags.color)
        console.print(f"Running {plural(plan.size, 'case')} in {plural(len(plan.suites), 'suite')}")
        with progress(console, plan.size, plain=bool(os.environ.get("CI"))) as on_case:
            analysis = evaluate(
                plan, folder, baseline, _origin(source.path.parent), on_case, headed=flags.headed
            )
        print_summary(console, analysis)
        console.print(f"Reports: {inert(shown(folder.path / PDF))} and the files beside it", soft_wrap=True)
        return analysis.summary.exit_code

    return _guarded(spec, run)


def validate_command(spec: Path) -> Exit:
    def validate(source: SpecFile) -> Exit:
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

    return _guarded(spec, validate)


def _guarded(spec: Path, command: Callable[[SpecFile], Exit]) -> Exit:
    """Python's own exit code for a crash is 1, which would read as a verdict on the bot."""
    redact = Redactor()
    try:
        source = load_spec(spec, os.environ)
        redact = Redactor(source.secrets)
        return command(source)
    except InputError as error:
        print_problems(make_console(stderr=True), error.problems)
        return Exit.BAD_INPUT
    except (Exception, KeyboardInterrupt) as error:
        print_problems(make_console(stderr=True), [Problem(None, crash_text(error, redact))])
        return Exit.NOT_EVALUATED


def _origin(folder: Path) -> Origin:
    command = ["git", "rev-parse", "HEAD", "--abbrev-ref", "HEAD"]
    try:
        found = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=5)
        commit, branch = found.stdout.decode(errors="replace").split()
    except (OSError, ValueError, subprocess.SubprocessError):
        return Origin()
    return Origin(commit=commit, branch=None if branch == "HEAD" else branch)
