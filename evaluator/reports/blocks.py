"""The parts of a report as plain text, for the console and the PDF to draw."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from evaluator.analysis.formatting import value_text
from evaluator.analysis.metrics import Counts
from evaluator.analysis.review.groups import Group
from evaluator.core.metrics import PASS_RATE

Tone = Literal["plain", "good", "bad", "warn", "quiet"]
Toned = tuple[str, Tone]
# A list is a row of small marks.
Cell = str | Toned | list[Toned]

TONES: dict[str, Tone] = {
    **dict.fromkeys(("passed", "healthy", "better", "supported"), "good"),
    **dict.fromkeys(("failed", "unstable", "critical", "worse", "high", "contradicted"), "bad"),
    **dict.fromkeys(("errored", "error", "degraded", "incomplete", "medium", "unsupported"), "warn"),
}


class Column(NamedTuple):
    title: str
    # A share of the PDF's width.
    share: float = 1.5
    align: Literal["L", "R"] = "R"


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]


class Entry(NamedTuple):
    badge: Toned
    title: str
    # Each with its label.
    lines: Sequence[tuple[str | Toned, str]] = ()
    # Texts that stand side by side, each under its heading.
    sides: Sequence[tuple[str, str]] = ()


class Entries(NamedTuple):
    rows: Sequence[Entry]


class Sentences(NamedTuple):
    rows: Sequence[str]
    aside: bool = False


class Quotation(NamedTuple):
    markdown: str


class Curve(NamedTuple):
    metric: str
    # One for each run. None is a gap.
    values: Sequence[float | None]
    threshold: float | None = None


class Charts(NamedTuple):
    curves: Sequence[Curve]
    # What to call the first run and the last.
    ends: tuple[str, str]


class HeatMap(NamedTuple):
    names: Sequence[str]
    # For each pair of names, up to 1. None is a gap.
    values: Sequence[Sequence[float | None]]


Block = Table | Entries | Sentences | Quotation | Charts | HeatMap


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]
    # The flag without which the console leaves it out.
    flag: str | None = None
    in_pdf: bool = True


@dataclass(frozen=True)
class Document:
    name: str
    # The kind of report, and then the date and the like.
    facts: list[str]
    verdict: Toned
    summary: str
    # Figures, each with its caption.
    tiles: list[tuple[Toned, str]]
    sections: list[Section] = field(default_factory=list)


def toned(word: str, text: str | None = None) -> Toned:
    """A status or the like in its own tone, or another text in that tone."""
    return word.capitalize() if text is None else text, TONES.get(word, "quiet")


def counted(counts: Counts) -> dict[str, Toned]:
    return {status: toned(status if number else "", f"{number:,}") for status, number in counts}


def count_columns() -> list[Column]:
    return [Column(status.capitalize(), 1.2) for status in Counts.model_fields]


def group_table(noun: str, groups: Sequence[Group]) -> Table:
    rows: list[list[Cell]] = [
        [one.name, *counted(one.counts).values(), value_text(PASS_RATE, one.pass_rate)] for one in groups
    ]
    return Table([Column(noun, 5, "L"), *count_columns(), Column("Pass rate")], rows)
