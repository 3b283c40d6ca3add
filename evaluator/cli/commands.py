"""What `run`, `merge`, `validate` and `init` do."""

import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from evaluator import pipeline
from evaluator.core.errors import Exit, InputError, Place
from evaluator.core.files import display_path, text_of
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.reports.console import escape_for_terminal, make_console, print_summary
from evaluator.reports.folder import PDF, OutputFolder
from evaluator.runner.planning import make_plan
from evaluator.runner.selection import Selection
from evaluator.spec.loader import load_spec


def _report(console: Console, outcome: pipeline.Outcome) -> Exit:
    print_summary(console, outcome.analysis)
    pdf = escape_for_terminal(display_path(outcome.folder.path / PDF))
    console.print(f"Reports: {pdf} and the files beside it", soft_wrap=True)
    return outcome.analysis.summary.exit_code


def run_command(redact: Redactor, options: pipeline.RunOptions, *, color: bool) -> Exit:
    host = pipeline.Host(redact, console=make_console(color=color))
    return _report(host.console, pipeline.run(options, host))


def merge_command(
    redact: Redactor, runs: Sequence[Path], options: pipeline.RunOptions, *, color: bool
) -> Exit:
    if options.output and any(map(OutputFolder(options.output).holds, runs)):
        place = Place(display_path(options.output))
        raise InputError.at(place, "holds one of the shards. Choose another folder.")
    host = pipeline.Host(redact, console=make_console(color=color))
    return _report(host.console, pipeline.merge(lambda: runs, options, host))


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


def init_command(redact: Redactor, source: tuple[str, ...], **flags: Any) -> Exit:
    from evaluator.scaffold.command import initialise
    from evaluator.scaffold.draft import Options

    console = make_console()
    words = [_read_stdin(flags["encoding"])] if source in {(), ("-",)} else source
    initialise(words, Options(**flags), redact, lambda line: console.print(escape_for_terminal(line)))
    return Exit.PASSED


def _read_stdin(encoding: str) -> str:
    stdin = click.get_text_stream("stdin", errors="replace")
    if not stdin.isatty():
        return text_of(click.get_binary_stream("stdin").read(), "stdin", encoding)
    click.echo("Paste the bot's URL or a curl command, and then an empty line:", err=True)
    return "".join(takewhile(str.strip, stdin))
