"""The terminal: progress while a run goes, problems, and documents."""

import io
from collections.abc import Collection, Iterable, Sequence
from functools import partial

from rich import box
from rich import table as tables
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from evaluator.analysis.formatting import duration_text
from evaluator.analysis.summary import Analysis
from evaluator.core.errors import Problem
from evaluator.core.text import escape_ci_commands, one_line, plural
from evaluator.log.events import RerunRequest
from evaluator.reports.blocks import (
    Cell,
    Commands,
    Document,
    Entries,
    Entry,
    Line,
    Names,
    Quotation,
    Section,
    Sentences,
    Table,
    names_text,
    text_and_tone,
    toned,
)
from evaluator.reports.summary import run_document
from evaluator.reports.wording import counts_text, headline

MAX_PROBLEMS = 30
# The rows of a list, unless a flag has asked for its section.
MAX_ROWS = 30
LABEL_WIDTH = 9

_STYLES = {"plain": "", "good": "green", "bad": "red", "warn": "yellow", "quiet": "dim"}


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
    return escape_ci_commands(one_line(text, limit))


def status_style(status: str) -> str:
    return _STYLES[toned(status)[1]]


def print_round(console: Console, request: RerunRequest) -> None:
    cases = plural(len(request.tries), "case")
    if request.kind == "warm_up":
        console.print(f"Warming up: {sum(request.tries.values()):,} more tries of {cases}, for a history")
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
    """The verdict comes last, where it is still in view when the run ends."""
    summary, end = analysis.summary, analysis.run.end
    document = run_document(analysis, "console")
    for section in document.sections_for("console"):
        _print_section(console, section, MAX_ROWS, "the reports")
    console.print()
    for footnote in document.footnotes:
        console.print(escape_for_terminal(footnote))
    took = f" in {duration_text(end.duration_ms)}" if end else ""
    console.print(f"Cases: {counts_text(summary)}{took}")
    verdict = summary.verdict.upper(), f"bold {status_style(summary.verdict)}"
    sentence = f" {escape_for_terminal(document.name)}: {escape_for_terminal(headline(summary))}"
    console.print(Text.assemble("\n", verdict, sentence))


def print_document(
    console: Console, document: Document, flags: Collection[str], max_rows: int | None = None
) -> None:
    """For `analyze`, `compare` and `similarity`. A section with a flag is printed if that is in `flags`."""
    facts = (f" · {escape_for_terminal(fact)}" for fact in document.facts)
    console.print(Text.assemble(_text(document.name, bold=True), *facts))
    summary = escape_for_terminal(document.summary, 2000)
    console.print(Text.assemble("\n", _text(document.verdict, bold=True), "\n", summary))
    console.print(Text(" · ").join(_text(figure) + f" {caption}" for figure, caption in document.tiles))
    unused_flags = []
    for section in document.sections_for("console"):
        if section.flag and section.flag not in flags:
            unused_flags.append(f"--{section.flag.replace('_', '-')}")
        else:
            _print_section(console, section, max_rows or (None if section.flag else MAX_ROWS), "the JSON")
    if unused_flags:
        console.print(Text(f"\nMore with {', '.join(dict.fromkeys(unused_flags))} or --all.", "dim"))


def document_text(document: Document, max_rows: int) -> str:
    """Every section, with at most this many rows of each list."""
    console = Console(file=(text := io.StringIO()), width=200, markup=False, emoji=False, color_system=None)
    print_document(console, document, {section.flag or "" for section in document.sections}, max_rows)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _print_section(console: Console, section: Section, max_rows: int | None, see_also: str) -> None:
    """`see_also` names what holds the rows that are left out."""
    console.print()
    if section.show_title:
        console.print(_text(section.title, bold=True))
    for index, block in enumerate(section.blocks):
        limit = (block.limit if isinstance(block, Table | Entries) else None) or max_rows
        match block:
            case Table() if block.rows:
                if index and isinstance(section.blocks[0], Table):
                    console.print()
                _print_table(console, block, limit)
            case Entries():
                for number, entry in enumerate(map(block.build, block.rows[:limit])):
                    if number and entry.note:
                        console.print()
                    _print_entry(console, entry)
            case Sentences():
                for sentence in block.rows[:limit]:
                    text = f"Note: {sentence}" if block.note else sentence
                    console.print(_text((text, "quiet" if block.aside else "plain"), 1000))
            case Names() if block.rows:
                console.print(_text(names_text(block), 1000))
            case Commands():
                for words, command in block.rows:
                    console.print(escape_for_terminal(f"{words} {command}", 2000), soft_wrap=True)
            case Quotation():
                for line in block.markdown.splitlines():
                    console.print(f"│ {escape_for_terminal(line, 5000)}")
        if isinstance(block, Table | Entries | Sentences) and limit and len(block.rows) > limit:
            console.print(f"… and {len(block.rows) - limit:,} more, in {see_also}.")


def _print_table(console: Console, block: Table, limit: int | None) -> None:
    table = tables.Table(box=None, pad_edge=False, header_style="dim")
    for column in block.columns:
        table.add_column(
            _text(column.title), justify="left" if column.align == "L" else "right", overflow="fold"
        )
    for row in block.rows[:limit]:
        table.add_row(*(_text(cell, 90) for cell in row))
    console.print(table)


def _print_entry(console: Console, entry: Entry) -> None:
    # A badge is a word or a single mark.
    indent = LABEL_WIDTH if len(entry.badge[0]) > 1 else 2
    heading = _label(entry.badge, indent) + _text(entry.title, 600, bold=bool(entry.note))
    console.print(heading + f" {escape_for_terminal(entry.note)}" if entry.note else heading)
    _print_lines(console, entry.lines, indent)
    if entry.sides:
        table = tables.Table(box=box.SQUARE, border_style="dim", width=min(console.width, 120))
        for title, _ in entry.sides:
            table.add_column(_text(title), ratio=1, overflow="fold")
        table.add_row(*(_text(text, 600) for _, text in entry.sides))
        console.print(table, soft_wrap=False)


def _print_lines(console: Console, lines: Sequence[Line], indent: int) -> None:
    for line in lines:
        text = _text(line.text, 600)
        if marked := [escape_for_terminal(words) for words, mark in line.pieces if mark != "same"]:
            text.highlight_words(marked, "bold")
        text = _label(text_and_tone(line.label, "quiet"), LABEL_WIDTH) + text
        padded = Padding(text, (0, 0, 0, indent), expand=False)
        console.print(Text(" " * indent) + text if console.soft_wrap else padded)
        _print_lines(console, line.details, indent + LABEL_WIDTH)


def _label(label: Cell, width: int) -> Text:
    text = _text(label)
    return text + " " * max(1, width - len(text))


def _text(cell: Cell, limit: int = 300, *, bold: bool = False) -> Text:
    if isinstance(cell, list):
        return Text(" ").join(map(_text, cell))
    text, tone = text_and_tone(cell)
    return Text.assemble(
        (escape_for_terminal(text, limit), f"{'bold' if bold else ''} {_STYLES[tone]}".strip())
    )
