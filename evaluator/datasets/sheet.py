"""The CSV file of questions, which gains a column for each model.

It is written back, so unlike a fixture file it is read strictly, and every cell is kept as it is.
"""

import codecs
import csv
import io
import re
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from evaluator.core.cells import guarded, unguarded
from evaluator.core.errors import InputError, Place
from evaluator.core.replacing import replacing
from evaluator.core.text import one_line, well_formed
from evaluator.spec.files import MAX_FILE_BYTES, read_bytes, read_verbatim, shown
from evaluator.spec.fixtures.columns import Columns, sounds_like_a_check

DEFAULT_NAME = "questions"
# The columns that `questions` writes. The fixture reader knows the first six.
ID, ROLE, QUESTION, REFERENCE, CONTEXT, TAGS = (
    "question_id",
    "user_role",
    "question_text",
    "reference",
    "context",
    "tags",
)
SOURCE, WRITTEN_BY = "source", "written_by"

_DELIMITERS = ",;\t|"
_SIGNED = re.compile(r"[+-]\d+(?:[.,]\d+)?%?")
# Columns that people keep beside their questions, and that are not models.
_NOTES = re.compile(
    r"(note|comment|remark|owner|author|status|language|lang|topic|date|url|difficulty|source)s?"
)


class _Number(str):
    """A number that the file had without an apostrophe, and that therefore stays one."""

    __slots__ = ()


def sheet_path(name: str) -> Path:
    return Path(name if name.lower().endswith((".csv", ".tsv")) else f"{name}.csv")


def is_free(column: str) -> bool:
    """Whether the name is none that a file of questions uses, and so may be a model's."""
    columns = Columns({}, ())
    taken = columns.parts([column]) or columns.misspelt(column, ()) or sounds_like_a_check(column)
    return not (taken or column == WRITTEN_BY or _NOTES.fullmatch(column.lower()))


@dataclass
class Sheet:
    path: Path
    header: list[str]
    # Each as long as the header.
    rows: list[list[str]]
    # The line on which each row starts, in a file that was read.
    lines: list[int] = field(default_factory=list)
    delimiter: str = ","
    # Without a BOM, Excel garbles all but ASCII. None adds one when that matters.
    marked: bool | None = None
    # Excel's `sep=;` line.
    preamble: str = ""

    def place(self, row: int | None = None) -> Place:
        return Place(shown(self.path), 1 if row is None else self.lines[row])

    def column(self, name: str) -> list[str]:
        index = self.header.index(name)
        return [row[index] for row in self.rows]

    def part(self, part: str) -> list[str]:
        """The column that holds the `id`, `role` or `question` under any of its names; else blanks."""
        names = [name for name, found in Columns({}, ()).parts(self.header).items() if found == part]
        return self.column(names[0]) if names else [""] * len(self.rows)

    def write(self) -> None:
        text = io.StringIO()
        text.write(self.preamble)
        delimiter = "\t" if self.path.suffix.lower() == ".tsv" else self.delimiter
        csv.writer(text, delimiter=delimiter).writerows(
            map(_written, row) for row in (self.header, *self.rows)
        )
        data, path = text.getvalue().encode(), self.path.resolve()
        marked = not data.isascii() if self.marked is None else self.marked
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                if path.exists():
                    shutil.copymode(path, file.name)
                file.write(codecs.BOM_UTF8 * marked + data)
        except OSError as error:
            problem = f"cannot be written ({error.strerror}). Check the disk and the folder."
            raise InputError.at(Place(shown(self.path)), problem) from None


def read_sheet(path: Path) -> Sheet:
    file = shown(path)
    if not path.is_file():
        remedy = "Write it with `chatbot-eval questions DOCS`, or name another with --file-name."
        raise InputError.at(Place(file), f"there is no such file. {remedy}")
    text, data = read_verbatim(path), read_bytes(path)
    preamble = found[0] if (found := re.match(r"sep=.\r?\n", text, re.IGNORECASE)) else ""
    table = "\n" * bool(preamble) + text.removeprefix(preamble)
    delimiter = _delimiter(table, file)
    (_, header), *body = _rows(table, delimiter, file)
    header = [name.strip() for name in header]
    for name, uses in Counter(filter(None, header)).items():
        if uses > 1:
            raise InputError.at(Place(file, 1), f"has two columns called `{name}`. Rename one.")
    for line, cells in body:
        if any(cells[len(header) :]):
            problem = f"has {len(cells)} cells, but the header has {len(header)}."
            remedy = f'Put "quotes" around text that holds `{delimiter}`.'
            raise InputError.at(Place(file, line), f"{problem} {remedy}")
    rows = [(cells + [""] * len(header))[: len(header)] for _, cells in body]
    bare = not data.isascii() and data.startswith(text[:4000].encode())
    marked = True if data.startswith(codecs.BOM_UTF8) else False if bare else None
    sheet = Sheet(path, header, rows, [line for line, _ in body], delimiter, marked, preamble)
    if not any(map(str.strip, sheet.part("question"))):
        raise InputError.at(sheet.place(), "holds no questions. Add a row with one.")
    return sheet


def _read(cell: str) -> str:
    return _Number(cell) if _SIGNED.fullmatch(cell) else unguarded(cell)


def _written(cell: str) -> str:
    return cell if isinstance(cell, _Number) else guarded(well_formed(cell).replace("\0", "\ufffd"))


def _delimiter(text: str, file: str) -> str:
    first = next(iter(text.lstrip().splitlines()), "")
    headers = {mark: next(csv.reader([first], delimiter=mark), []) for mark in _DELIMITERS}
    fitting = [mark for mark, names in headers.items() if "question" in Columns({}, ()).parts(names).values()]
    if not fitting:
        problem = f"has no question column; its first row is: {one_line(first, 200) or 'empty'}."
        raise InputError.at(Place(file, 1), f"{problem} Start with a header that has `{QUESTION}`.")
    return max(fitting, key=lambda mark: len(headers[mark]))


def _rows(text: str, delimiter: str, file: str) -> list[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                rows.append((line, [*map(_read, cells)]))
            line = reader.line_num + 1
    except csv.Error:
        remedy = 'Close it, and write a quote inside quotes as "".'
        raise InputError.at(Place(file, line), f"has a quote that is not closed. {remedy}") from None
    return rows
