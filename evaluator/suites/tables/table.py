"""A header and the rows under it: what CSV files and worksheets have in common."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path
from evaluator.core.text import one_line
from evaluator.suites.columns import Columns, normalize_key

# How many rows of titles and notes may stand above the header.
HEADER_ROWS = 50

_QUESTION_MARKS = ("?", "？", "؟")
# Only white space, or the line under a Markdown table's header.
_BLANK = re.compile(r"[\s\u200b\ufeff]*|:?-{3,}:?\s*")
_MAX_NAME = 40

# A row's number and its cells.
Row = tuple[int, list[str]]


class Unreadable(str):
    """In place of a cell that has no value: the reason and the remedy. It matters only in a used column."""


class FormattedNumber(str):
    """A number as its cell shows it. A limit or a pass mark takes the `exact` one."""

    exact: str


@dataclass
class Table:
    path: Path
    header: list[str]
    # Each as long as the header.
    rows: list[list[str]]
    # The line on which each row starts, in a file that was read.
    lines: list[int] = field(default_factory=list)
    # 0 for a bare list of questions.
    header_line: int = 1
    # A worksheet's name.
    title: str | None = None
    delimiter: str = ","
    # The text above a CSV file's header.
    preamble: str = ""

    @property
    def file(self) -> str:
        return display_path(self.path) + (f"[{self.title}]" if self.title else "")

    def place(self, row: int | None = None) -> Place:
        return Place(self.file, (self.header_line or 1) if row is None else self.lines[row])

    def column(self, name: str) -> list[str]:
        index = self.header.index(name)
        return [row[index] for row in self.rows]

    def part(self, part: str) -> list[str]:
        """The column that holds the `id`, `role` or `question` under any of its names; else blanks."""
        names = [name for name, found in Columns().parts(self.header).items() if found == part]
        return self.column(names[0]) if names else [""] * len(self.rows)


@dataclass(frozen=True)
class Header:
    # 0 for a bare list of questions.
    line: int
    names: list[str]
    # How many of the names are parts of a case.
    known: int = 1

    @property
    def has_number(self) -> bool:
        """A row such as `Questions, 200` is more likely a note about the table."""
        return any(map(str.isdecimal, self.names))

    @property
    def rank(self) -> tuple[int, bool, int]:
        """Of two candidates, the greater is the header."""
        return self.known, not self.has_number, sum(map(bool, self.names))

    def is_only(self, name: str) -> bool:
        return normalize_key("".join(self.names)) == name


def is_question(text: str) -> bool:
    return text.rstrip("\"'”’»」 ").endswith(_QUESTION_MARKS)


def is_sentence(text: str) -> bool:
    """Such a cell is something to send, and no heading."""
    return is_question(text) or (text.endswith((".", "!", "。")) and len(text.split()) > 2)


def is_blank(cells: Iterable[str]) -> bool:
    return all(map(_BLANK.fullmatch, cells))


def _as_header(row: Row, columns: Columns) -> Header | None:
    line, cells = row
    names = [cell if isinstance(cell, Unreadable) else cell.strip() for cell in cells]
    parts = columns.parts(names).values()
    asking = {"question", "turns"} & {*parts} or {"goal", "persona"} <= {*parts}
    # Nested inputs are in a column that holds JSON.
    return Header(line, names, len(parts)) if asking or any(map(columns.nests_question, names)) else None


def find_header(rows: Iterable[Row], columns: Columns) -> Header | None:
    """The row with a question column and the most known names, above the first row that asks something."""
    best = None
    for row in rows:
        if found := _as_header(row, columns):
            is_title = best and best.is_only("questions") and found.line - best.line <= 2
            if not best or found.rank > best.rank or (is_title and found.is_only("question")):
                best = found
        elif best and any(map(is_question, row[1])):
            break
    return best


def no_header_error(place: Place, first_row: str, also: str = "") -> InputError:
    problem = f"has no question column; its first row is: {one_line(first_row, 200)}."
    remedy = "Call one column `question`, or name it in the suite: `columns: {question: …}`."
    return InputError.at(place, f"{problem} {remedy} {also}".strip())


def fill_table(table: Table, header: Header, rows: Iterable[Row], columns: Columns) -> Table:
    """`rows` are all of the file's. One that holds a case but would not be read as one is refused."""
    file, above = table.file, []
    spelling = [*filter(None, map(normalize_key, header.names))]
    parts = [columns.part(name) for name in header.names]
    question_at = parts.index("question") if "question" in parts else 0
    for line, cells in rows:
        if line == header.line or is_blank(cells):
            continue
        if line < header.line:
            above.append((line, cells))
        elif not _is_header(cells, question_at, columns):
            table.rows.append(cells)
            table.lines.append(line)
        elif [*filter(None, map(normalize_key, cells))] != spelling:
            raise _second_header(Place(file, line), header.line)
    _validate_title(above, header, file, columns)
    width = max(map(len, [header.names, *table.rows]))
    table.header, table.header_line = [*header.names], header.line
    for cells in (table.header, *table.rows):
        cells += [""] * (width - len(cells))
    _validate_names(table)
    return table


def _is_header(cells: list[str], question_at: int, columns: Columns) -> bool:
    """For a row under the header: it asks nothing, and names the question and another part of a case."""
    question = "".join(cells[question_at : question_at + 1])
    if is_question(question) or len(question.split()) > 2:
        return False
    parts = [part for cell in cells if 1 < len(cell) < _MAX_NAME and (part := columns.part(cell.strip()))]
    return "question" in parts and len(set(parts)) > 1


def _second_header(place: Place, other: int) -> InputError:
    remedy = "Give all rows one header, or move one table to a file of its own."
    return InputError.at(place, f"is a header, and so is line {other}, with other columns. {remedy}")


def _validate_title(above: Sequence[Row], header: Header, file: str, columns: Columns) -> None:
    for index, (line, cells) in enumerate(above):
        other, below = _as_header((line, cells), columns), above[index + 1 :]
        # `Questions` may be the first line of a title, unless what follows reads like something to send.
        has_cases = any(is_sentence(cell) for _, row in below for cell in row)
        if other and below and not other.has_number and (has_cases or not other.is_only("questions")):
            raise _second_header(Place(file, header.line), line)
        if sum(map(bool, cells)) > 1 and any(map(is_question, cells)):
            problem = f"has a question above the header, which is line {header.line}."
            raise InputError.at(Place(file, line), f"{problem} Move the row under it, or remove the row.")


def _validate_names(table: Table) -> None:
    seen = set()
    for name in filter(None, table.header):
        if isinstance(name, Unreadable):
            raise InputError.at(table.place(), f"a cell of the header {name}")
        if name in seen:
            raise InputError.at(table.place(), f"has two columns called `{name}`. Rename one.")
        seen.add(name)
