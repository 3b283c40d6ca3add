"""A document in the terminal."""

import io
from collections.abc import Collection

from rich import box
from rich import table as tables
from rich.console import Console
from rich.text import Text

from evaluator.analysis.formatting import NONE
from evaluator.reports.blocks import (
    Block,
    Cell,
    Column,
    Document,
    Entries,
    Entry,
    HeatMap,
    Quotation,
    Sentences,
    Table,
)
from evaluator.reports.console import escape_for_terminal, print_indented

# For what no flag has asked for.
MAX_ROWS = 30

_STYLES = {"plain": "", "good": "green", "bad": "red", "warn": "yellow", "quiet": "dim"}


def print_document(
    console: Console, document: Document, flags: Collection[str], most: int | None = None
) -> None:
    console.print(
        Text.assemble(
            (escape_for_terminal(document.name), "bold"),
            *(f" · {escape_for_terminal(one)}" for one in document.facts),
        )
    )
    verdict = _text(document.verdict)
    verdict.stylize("bold")
    console.print(Text.assemble("\n", verdict, "\n", escape_for_terminal(document.summary, 2000)))
    console.print(
        Text(" · ").join(Text.assemble(_text(figure), f" {name}") for figure, name in document.tiles)
    )
    for section in document.sections:
        if section.flag is None or section.flag in flags:
            console.print(Text(f"\n{section.title}", "bold"))
            for index, block in enumerate(section.blocks):
                if index and isinstance(block, Table) and block.rows and isinstance(section.blocks[0], Table):
                    console.print()
                _block(console, block, most or (None if section.flag else MAX_ROWS))
    if more := dict.fromkeys(one.flag for one in document.sections if one.flag and one.flag not in flags):
        named = ", ".join(f"--{flag.replace('_', '-')}" for flag in more)
        console.print(Text(f"\nMore with {named} or --all.", "dim"))


def as_text(document: Document, most: int) -> str:
    """Every section, with at most this many rows of each list."""
    console = Console(file=(text := io.StringIO()), width=200, markup=False, emoji=False, color_system=None)
    print_document(console, document, {one.flag for one in document.sections if one.flag}, most)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _block(console: Console, block: Block, most: int | None) -> None:
    match block:
        case Quotation():
            for line in block.markdown.splitlines():
                console.print(f"│ {escape_for_terminal(line, 5000)}")
        case Table() if block.rows:
            table = tables.Table(box=None, pad_edge=False, header_style="dim")
            for column in block.columns:
                table.add_column(
                    Text(escape_for_terminal(column.title)),
                    justify="left" if column.align == "L" else "right",
                    overflow="fold",
                )
            for row in block.rows[:most]:
                table.add_row(*(_text(cell, 90) for cell in row))
            console.print(table)
        case HeatMap():
            rows = [
                [name, *(NONE if value is None else f"{value:.3f}" for value in row)]
                for name, row in zip(block.names, block.values, strict=True)
            ]
            _block(console, Table([Column("", align="L"), *map(Column, block.names)], rows), None)
        case Entries():
            for entry in block.rows[:most]:
                _entry(console, entry)
        case Sentences():
            for sentence in block.rows[:most]:
                console.print(Text(escape_for_terminal(sentence, 1000), "dim" if block.aside else ""))
    if isinstance(block, Table | Entries | Sentences) and most and len(block.rows) > most:
        console.print(f"… and {len(block.rows) - most:,} more, in the JSON.")


def _entry(console: Console, entry: Entry) -> None:
    for indent, label, text in ((0, entry.badge, entry.title), *((9, *line) for line in entry.lines)):
        lead = _text((label, "quiet") if isinstance(label, str) else label)
        lead.align("left", max(9, len(lead) + 1))
        print_indented(console, lead + Text(escape_for_terminal(text, 600)), indent)
    if entry.sides:
        table = tables.Table(box=box.SQUARE, border_style="dim", width=min(console.width, 120))
        for heading, _ in entry.sides:
            table.add_column(Text(escape_for_terminal(heading)), ratio=1, overflow="fold")
        table.add_row(*(Text(escape_for_terminal(text, 600)) for _, text in entry.sides))
        console.print(table, soft_wrap=False)


def _text(cell: Cell, limit: int = 300) -> Text:
    if isinstance(cell, list):
        return Text(" ").join(map(_text, cell))
    text, tone = (cell, "plain") if isinstance(cell, str) else cell
    return Text.assemble((escape_for_terminal(text, limit), _STYLES[tone]))
