"""Writing a table back into its workbook. Only the cells that differ are touched."""

import io
import re
import zipfile
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_bytes
from evaluator.core.text import well_formed
from evaluator.suites.tables.table import Table
from evaluator.suites.tables.workbook import Book

# Excel's own limit.
MAX_CELL = 32_767

_LOST_PARTS = re.compile(r"/(chart|media|pivot|slicer|embedding|externalLink|threadedComment|vbaProject)")
_LOST_CONTENT = re.compile(rb"<(\w+:)?(f|sp)[ >/]")
_AS_CSV = "Save the sheet as CSV, and name that with --file-name."


def validate_plain(table: Table) -> None:
    """openpyxl drops charts, pictures and macros, and the saved values of formulas."""
    with zipfile.ZipFile(io.BytesIO(read_bytes(table.path))) as archive:
        names = archive.namelist()
        sheets = (archive.read(name) for name in names if re.search(r"/(worksheets|drawings)/[^/]+$", name))
        loses = any(map(_LOST_PARTS.search, names)) or any(map(_LOST_CONTENT.search, sheets))
    if loses:
        problem = "has formulas, charts, pictures or macros, which writing to it would lose."
        raise InputError.at(Place(display_path(table.path)), f"{problem} {_AS_CSV}")
    if not table.header_line:
        raise InputError.at(table.place(), "has no header. Add a first row that says `question`.")


def workbook_bytes(table: Table) -> bytes:
    old: dict[int, list[str]] = {}
    if table.title and table.path.exists():
        validate_plain(table)
        old = dict(Book(table.path).rows(table.title))
        book = openpyxl.load_workbook(io.BytesIO(read_bytes(table.path)), rich_text=True)
        sheet: Any = book[table.title]
    else:
        book = openpyxl.Workbook()
        sheet = book.active
    new = {table.header_line: table.header}
    if table.lines:
        new |= zip(table.lines, table.rows, strict=True)
    else:  # The rows have been put together anew.
        for merge in [merge for merge in sheet.merged_cells.ranges if merge.max_row > table.header_line]:
            sheet.unmerge_cells(str(merge))
        new |= {line: [""] * len(cells) for line, cells in old.items() if line > table.header_line}
        new |= enumerate(table.rows, table.header_line + 1)
    for line, cells in new.items():
        before = dict(enumerate(old.get(line, ()), 1))
        for column, text in enumerate(cells, 1):
            if text != before.get(column, ""):
                _put(sheet.cell(line, column), text, Place(table.file, line))
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _put(cell: Any, text: str, place: Place) -> None:
    if len(text) > MAX_CELL:
        raise InputError.at(place, f"would get a cell of more than {MAX_CELL:,} characters. {_AS_CSV}")
    if not isinstance(cell, MergedCell):
        cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", well_formed(text)) or None
        if text:
            cell.data_type = "s"  # Even if it starts with `=`.
