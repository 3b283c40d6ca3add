"""The document model. All text in it is plain: each renderer escapes it for its own format."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args

from evaluator.analysis.formatting import value_text
from evaluator.analysis.metrics import Counts, Group
from evaluator.core.metrics import PASS_RATE
from evaluator.log.events import Status
from evaluator.text.changes import Piece

Format = Literal["console", "comment", "pdf", "page"]
ALL_FORMATS: frozenset[Format] = frozenset(get_args(Format))

MAX_PDF_ENTRIES, MAX_PDF_ROWS = 25, 40

Tone = Literal["plain", "good", "bad", "warn", "quiet"]
Toned = tuple[str, Tone]

TONES: dict[str, Tone] = {
    **dict.fromkeys(("passed", "healthy", "better", "supported"), "good"),
    **dict.fromkeys(("failed", "unstable", "critical", "worse", "high", "contradicted"), "bad"),
    **dict.fromkeys(("errored", "error", "degraded", "incomplete", "medium", "unsupported"), "warn"),
}


@dataclass(frozen=True)
class Flagged:
    """A cell whose colour matters. The comment has no colours, so it shows the icon in place of the word."""

    text: str
    tone: Tone
    icon: str
    word: str = ""


# A list is a row of small marks.
Cell = str | Toned | Flagged | list[Toned]


class Column(NamedTuple):
    title: str
    # Its width in the PDF, relative to the other columns.
    share: float = 1.5
    align: Literal["L", "R"] = "R"


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    # The most rows in the console and the PDF, in place of their defaults.
    limit: int | None = None


class Line(NamedTuple):
    """A labelled line of a transcript or an entry.

    | Style | Its text is |
    | text | a message of ours |
    | question, quote | a user's or a bot's own words. A question starts a turn. |
    | answer, before | the bot's Markdown, in this run and in the baseline |
    | list | one item on each line |
    | result, claim | a check's reason and an answer's claim. The label's tone is the outcome. |
    | aside | a detail that the PDF has no room for |
    | excerpt | a part of a reply, whose `pieces` mark what changed |
    | screenshot | a path in the output folder, which the PDF draws |
    """

    label: str | Toned
    text: str
    style: Literal[
        "text",
        "question",
        "quote",
        "answer",
        "before",
        "list",
        "result",
        "claim",
        "aside",
        "excerpt",
        "screenshot",
    ] = "text"
    # A result's claims, or a claim's passage.
    details: Sequence["Line"] = ()
    pieces: Sequence[Piece] = ()


class Entry(NamedTuple):
    badge: Toned
    title: str
    lines: Sequence[Line] = ()
    # Texts that stand side by side, each under its heading.
    sides: Sequence[tuple[str, str]] = ()
    # A sentence after the title.
    note: str = ""
    # Where a case is defined. The PDF gives such an entry a larger heading.
    subtitle: str = ""
    # On the page, the address of the cases that it stands for.
    link: str = ""


def _itself(entry: Entry) -> Entry:
    return entry


class Entries(NamedTuple):
    rows: Sequence[Any]
    # Makes a row's entry. It is called only for the rows that are shown, whose answers may be on disk.
    build: Callable[[Any], Entry] = _itself
    # The most entries in the console and the PDF, in place of their defaults.
    limit: int | None = None
    # The most pages in the PDF.
    pages: int = 8
    # For "3 more items".
    noun: str = "item"


class Sentences(NamedTuple):
    rows: Sequence[str]
    # Small print.
    aside: bool = False
    # Each one qualifies the figures, and is marked as a note.
    note: bool = False


class Names(NamedTuple):
    """Names of cases. With a limit, the comment shows that many in one line, and otherwise a list."""

    label: str
    rows: Sequence[str]
    limit: int | None = None


class Commands(NamedTuple):
    """Each with the words that lead up to it. Only the console and the comment show them."""

    rows: Sequence[tuple[str, str]]


class Quotation(NamedTuple):
    markdown: str


class Curve(NamedTuple):
    metric: str
    # One for each run. None is a gap.
    values: Sequence[float | None]
    threshold: float | None = None


class Charts(NamedTuple):
    """Only the PDF draws charts."""

    curves: Sequence[Curve]
    # What to call the first run and the last.
    ends: tuple[str, str]


Block = Table | Entries | Sentences | Names | Commands | Quotation | Charts


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]
    # The command's flag without which the console leaves it out.
    flag: str | None = None
    formats: Collection[Format] = ALL_FORMATS
    # The comment gives it its bytes first, and never folds it for lack of room on the first screen.
    essential: bool = False
    # In the comment and on the page, it is closed until the reader opens it.
    folded: bool = False
    # False where the content explains itself. The PDF shows every title.
    show_title: bool = True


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
    # Small print, such as the host that was asked.
    footnotes: Sequence[str] = ()

    def sections_for(self, output: Format) -> list[Section]:
        return [section for section in self.sections if output in section.formats]


def toned(word: str, text: str | None = None) -> Toned:
    """A status or the like in its own tone, or another text in that tone."""
    return word.capitalize() if text is None else text, TONES.get(word, "quiet")


def text_and_tone(cell: Cell, default: Tone = "plain") -> Toned:
    if isinstance(cell, Flagged):
        return f"{cell.text} {cell.word}".strip(), cell.tone
    if isinstance(cell, list):
        return " ".join(mark for mark, _ in cell), default
    return (cell, default) if isinstance(cell, str) else cell


def names_text(names: Names, separator: str = ", ") -> str:
    shown = names.rows[: names.limit]
    more = f" and {len(names.rows) - len(shown):,} more" if len(shown) < len(names.rows) else ""
    return f"{names.label} {separator.join(shown)}{more}".strip()


def counted(counts: Counts) -> dict[str, Toned]:
    """A case that is learning counts as skipped here. The headline names those."""
    numbers = dict(counts) | {"skipped": counts.skipped + counts.learning}
    return {
        status: toned(status if numbers[status] else "", f"{numbers[status]:,}")
        for status in get_args(Status)
    }


def count_columns() -> list[Column]:
    return [Column(status.capitalize(), 1.2) for status in get_args(Status)]


def group_table(noun: str, groups: Sequence[Group]) -> Table:
    rows: list[list[Cell]] = [
        [group.name, *counted(group.counts).values(), value_text(PASS_RATE, group.pass_rate)]
        for group in groups
    ]
    return Table([Column(noun, 5, "L"), *count_columns(), Column("Pass rate")], rows)
