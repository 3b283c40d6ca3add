"""Progress while a run goes, and the closing summary."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from evaluator.analysis.formatting import duration_text
from evaluator.analysis.summary import Analysis
from evaluator.core.errors import Problem
from evaluator.core.process import log_level
from evaluator.core.text import defused, one_line, plural
from evaluator.log.events import CaseEnd, Round
from evaluator.reports import content as story

MAX_FINDINGS = 10
MAX_PROBLEMS = 30

_STYLES = {"passed": "green", "failed": "red", "errored": "yellow", "error": "yellow", "skipped": "dim"}
_TRENDS = {"better": "green", "worse": "red", "same": ""}


def make_console(*, color: bool = False, stderr: bool = False) -> Console:
    literal = partial(Console, stderr=stderr, markup=False, highlight=False, emoji=False)
    console = literal()
    if console.is_terminal and not color:
        return console
    # A log is never wrapped, so that no line of it can start with a bot's words.
    return literal(
        force_terminal=color or None,
        force_interactive=console.is_interactive,
        no_color=False if color else None,
        color_system="standard" if color else None,
        soft_wrap=not console.is_terminal,
        width=None if console.is_terminal else 200,
    )


def escape_for_terminal(text: str, limit: int = 300) -> str:
    """One line that neither a terminal nor a CI runner takes for a command."""
    return defused(one_line(text, limit))


def _title(case: CaseEnd) -> str:
    return escape_for_terminal(case.heading, 150)


@contextmanager
def progress(console: Console, total: int, *, plain: bool) -> Iterator[Callable[[CaseEnd], None]]:
    """A bar in a terminal, and a line for each case elsewhere. LOG_LEVEL adds the turns, or silences it."""
    counts: Counter[str] = Counter()
    level = log_level()
    if level >= logging.WARNING:
        yield lambda case: None
        return
    if plain or level <= logging.DEBUG or not console.is_interactive:

        def line(case: CaseEnd) -> None:
            counts[case.status] += 1
            position = f"[{counts.total():>{len(str(total))}}/{total}]"
            rest = f"{_title(case)} ({duration_text(case.duration_ms)})"
            if console.is_terminal:
                console.print(
                    Text.assemble(f"{position} ", (f"{case.status:<7}", _STYLES[case.status]), f" {rest}")
                )
            else:  # Rendering through rich would cost more than a fast case does.
                print(f"{position} {case.status:<7} {rest}", file=console.file, flush=True)
            for turn in case.turns if level <= logging.DEBUG else ():
                console.print(f"  Asked  {escape_for_terminal(turn.question, 1000)}")
                console.print(f"  Answer {escape_for_terminal(turn.answer, 1000)}")

        yield line
        return

    from rich import progress as bars

    columns = bars.SpinnerColumn(), bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeElapsedColumn()
    with bars.Progress(
        *columns, bars.TextColumn("{task.description}"), console=console, transient=True
    ) as bar:
        task = bar.add_task("starting", total=total)

        def advance(case: CaseEnd) -> None:
            counts[case.status] += 1
            description = ", ".join(
                f"[{_STYLES[status]}]{number} {status}[/]" for status, number in counts.items()
            )
            bar.update(task, advance=1, description=description)

        yield advance


def print_round(console: Console, further: Round) -> None:
    cases = plural(len(further.tries), "case")
    if further.kind == "warm_up":
        console.print(f"Warming up: {sum(further.tries.values()):,} more tries of {cases}, for a history")
    else:
        console.print(f"Asking {cases} again, to tell a change from noise")


def print_problems(console: Console, problems: Iterable[Problem]) -> None:
    listed = list(problems)
    for problem in listed[:MAX_PROBLEMS]:
        console.print(
            Text.assemble(("error: ", "bold red"), escape_for_terminal(str(problem), 1000)), soft_wrap=True
        )
    if len(listed) > MAX_PROBLEMS:
        console.print(f"… and {plural(len(listed) - MAX_PROBLEMS, 'more problem')}.")


def print_summary(console: Console, analysis: Analysis) -> None:
    summary = analysis.summary
    findings = story.findings(analysis)
    for finding in findings[:MAX_FINDINGS]:
        console.print()
        _print_finding(console, finding)
    if len(findings) > MAX_FINDINGS:
        console.print(f"\n… and {len(findings) - MAX_FINDINGS:,} more, in the reports.")
    console.print()
    console.print(_scores(analysis))
    for note in story.notes(analysis):
        console.print(f"Note: {escape_for_terminal(note)}")
    for footnote in story.footnotes(analysis):
        console.print(escape_for_terminal(footnote))
    took = f" in {duration_text(analysis.run.end.duration_ms)}" if analysis.run.end else ""
    verdict = (summary.verdict.upper(), f"bold {_STYLES[summary.verdict]}")
    console.print(f"Cases: {story.tally(summary)}{took}")
    sentence = f" {escape_for_terminal(summary.name)}: {escape_for_terminal(story.headline(summary))}"
    console.print(Text.assemble("\n", verdict, sentence))


def _print_finding(console: Console, finding: story.Finding) -> None:
    case = finding.case
    console.print(
        Text.assemble(
            ("✗ ", _STYLES[finding.attempt.status]),
            (_title(case), "bold"),
            f" {escape_for_terminal(finding.group_history)}",
        )
    )
    rows = [("At", f"{case.file}:{case.line}"), *finding.quotes().items()]
    rows += [("Why", reason) for reason in finding.reasons[:5]]
    rows += [("Screen", case.screenshot)] if case.screenshot else []
    rows += [("Trace", case.trace)] if case.trace else []
    for label, text in rows:
        print_indented(console, Text.assemble((f"{label:<7}", "dim"), escape_for_terminal(text, 500)), 2)


def print_indented(console: Console, line: Text, indent: int) -> None:
    padded = Padding(line, (0, 0, 0, indent), expand=False)
    console.print(Text(" " * indent) + line if console.soft_wrap else padded)


def _scores(analysis: Analysis) -> Table:
    before, now = story.column_names(analysis)
    compared = bool(analysis.before)
    table = Table("Score", box=None, pad_edge=False, padding=(0, 2))
    for name in [escape_for_terminal(before), now, "Change"] if compared else [now]:
        table.add_column(name, justify="right")
    table.add_column("Threshold")
    for row in story.score_rows(analysis.summary):
        value = Text(row.qualified_value)
        figures = [Text(row.baseline), value, Text(row.change, _TRENDS[row.trend])] if compared else [value]
        outcome = "" if row.met is None else f"{row.threshold} {'met' if row.met else 'MISSED'}"
        table.add_row(
            Text(escape_for_terminal(row.name)), *figures, Text(outcome, "green" if row.met else "red")
        )
    return table
