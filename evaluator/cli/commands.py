"""What `run`, `merge` and `validate` do."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from evaluator import pipeline
from evaluator.core.errors import Exit, InputError, Place
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.log.events import CaseEnd, Round, RunStart
from evaluator.reports.console import (
    escape_for_terminal,
    make_console,
    print_round,
    print_summary,
    progress,
)
from evaluator.reports.folder import PDF, OutputFolder
from evaluator.runner.plan import make_plan
from evaluator.runner.plan_model import Plan
from evaluator.runner.selection import Selection
from evaluator.spec.loader import load_spec


class _Terminal(pipeline.Host):
    def __init__(self, redact: Redactor, *, color: bool, resume: bool = False) -> None:
        super().__init__(redact)
        self._console, self._resume = make_console(color=color), resume

    def progress(self, plan: Plan, start: RunStart) -> AbstractContextManager[Callable[[CaseEnd], None]]:
        if self._resume:
            self._console.print(f"Resuming: {plural(start.resumed, 'case')} finished earlier")
        doing, due = "Replaying" if start.replay else "Running", plan.size - start.resumed
        self._console.print(f"{doing} {plural(due, 'case')} in {plural(len(plan.suites), 'suite')}")
        return progress(self._console, due, plain=bool(os.environ.get("CI")))

    def round_starts(self, further: Round) -> None:
        print_round(self._console, further)

    def report(self, outcome: pipeline.Outcome) -> Exit:
        print_summary(self._console, outcome.analysis)
        pdf = escape_for_terminal(display_path(outcome.folder.path / PDF))
        self._console.print(f"Reports: {pdf} and the files beside it", soft_wrap=True)
        return outcome.analysis.summary.exit_code


def run_command(redact: Redactor, options: pipeline.RunOptions, *, color: bool) -> Exit:
    terminal = _Terminal(redact, color=color, resume=options.resume)
    return terminal.report(pipeline.run(options, terminal))


def merge_command(
    redact: Redactor, runs: Sequence[Path], options: pipeline.RunOptions, *, color: bool
) -> Exit:
    if options.output and any(map(OutputFolder(options.output).holds, runs)):
        place = Place(display_path(options.output))
        raise InputError.at(place, "holds one of the shards. Choose another folder.")
    terminal = _Terminal(redact, color=color)
    return terminal.report(pipeline.merge(lambda: runs, options, terminal))


def validate_command(redact: Redactor, spec: Path) -> Exit:
    source = load_spec(spec, os.environ, redact)
    plan = make_plan(source, Selection())
    console = make_console()
    for suite in plan.suites:
        info = suite.info
        checks = ", ".join(sorted(suite.checks)) or "by its steps"
        skipped = f"; skipped: {', '.join(info.skip_checks)}" if info.skip_checks else ""
        line = f"{info.name} ({info.kind}): {plural(info.cases, 'case')}; checks: {checks}{skipped}"
        console.print(f"- {escape_for_terminal(redact(line), 1000)}")
    console.print(f"{escape_for_terminal(display_path(source.path))} is valid: {plural(plan.size, 'case')}.")
    return Exit.PASSED
