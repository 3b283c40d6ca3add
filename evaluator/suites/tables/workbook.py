"""Reading and writing Excel workbooks. Every sheet with a question column holds cases."""

import html
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, MergedCell
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from evaluator.core.errors import InputError, Place, describe
from evaluator.core.files import MAX_FILE_BYTES, display_path, read_bytes
from evaluator.core.text import one_line, well_formed
from evaluator.suites.columns import Columns
from evaluator.suites.tables import cell_formats
from evaluator.suites.tables.table import (
    HEADER_ROWS,
    FormattedNumber,
    Header,
    Row,
    Table,
    Unreadable,
    fill_table,
    find_header,
    is_question,
    no_header_error,
)

# Excel's own limits.
MAX_ROWS = 1_048_576
MAX_CELL = 32_767

_NOTES_TITLE = re.compile(
    r"notes?|read ?me|instructions|how ?to|about|info|legend|key|cover|summary|overview|"
    r"counts|stat(istic)?s|lists|lookups?|change ?log",
    re.IGNORECASE,
)
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)["']\s*(?:/>|></)""")
_CELL = re.compile(
    r"""<(?P<space>(?:\w+:)?)c(?P<attributes>[^<>]*?\sr=["'](?P<name>\w+)["'][^<>/]*)>.*?</(?P=space)c>""",
    re.DOTALL,
)
_XLS_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_NO_VALUE = Unreadable(
    "is a formula whose value was never saved. Open the workbook in Excel or LibreOffice, and save it."
)
_LOST_PARTS = re.compile(r"/(chart|media|pivot|slicer|embedding|externalLink|threadedComment|vbaProject)")
_LOST_CONTENT = re.compile(rb"<(\w+:)?(f|sp)[ >/]")
_AS_CSV = "Save the sheet as CSV, and name that with --file-name."

# openpyxl warns of every feature that it would lose in saving.
warnings.filterwarnings("ignore", module="openpyxl")


def parse_workbook(path: Path, columns: Columns) -> list[Table]:
    """A sheet is left out only if its name says that it holds no cases."""
    book, tables = Workbook(path), []
    errors: list[InputError] = []
    for title in book.titles:
        empty, rows = Table(path, [], [], title=title), book.rows(title)
        top = [] if title.startswith("_") else list(islice(rows, HEADER_ROWS))
        if not top:
            continue
        is_notes = bool(_NOTES_TITLE.fullmatch(title.strip())) and not _looks_like_cases(top, columns)
        if header := _header(top, columns, is_notes):
            body = _unmerged(chain(top, rows), book.merges(title), header, columns)
            tables.append(fill_table(empty, header, body, columns))
            continue
        place = Place(empty.file, top[0][0])
        first = ", ".join("…" if isinstance(cell, Unreadable) else cell for cell in top[0][1] if cell)
        errors.append(no_header_error(place, first, "To leave the sheet out, start its name with `_`."))
        if not is_notes:
            raise errors[-1]
    if errors and not tables:
        raise errors[0]
    return tables


def _unmerged(
    rows: Iterable[Row], merges: Iterable[CellRange], header: Header, columns: Columns
) -> Iterator[Row]:
    """Copies a merged cell into each of its rows. Not a question, whose rows may be meant as one case."""
    parts = dict(enumerate(map(columns.part, header.names), 1))
    spans = defaultdict(list)
    for merge in merges:
        holds_question = parts.get(merge.min_col) in {"question", "turns"}
        if merge.max_row > merge.min_row > header.line and not holds_question:
            spans[merge.min_row].append((merge.min_col - 1, merge.max_row))
    carried: dict[int, tuple[int, str]] = {}
    for line, cells in rows:
        for column, (last, text) in carried.items():
            if line <= last:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        for column, last in spans.get(line, ()):
            if column < len(cells):
                carried[column] = last, cells[column]
        yield line, cells


def _header(top: list[Row], columns: Columns, is_notes: bool) -> Header | None:
    if header := find_header(top, columns):
        # Notes may have the word `question` in a cell too: to explain the columns, or to count the cases.
        return None if is_notes and header.known < 2 else header
    used = {column for _, cells in top for column, cell in enumerate(cells) if cell}
    if len(used) == 1 and not columns.mapped and is_question(top[0][1][min(used)]):
        questions = sum(is_question(cells[min(used)]) for _, cells in top)
        if 2 * questions > len(top):
            return Header(0, [""] * min(used) + ["question"])
    return None


def _looks_like_cases(top: list[Row], columns: Columns) -> bool:
    asking = sum(any(map(is_question, cells)) for _, cells in top)
    expects = any(columns.may_expect(cell) for cell in top[0][1] if not isinstance(cell, Unreadable))
    return (expects and len(top[0][1]) > 1) or (asking > 0 and 2 * asking >= len(top))


class Workbook:
    def __init__(self, path: Path) -> None:
        data, file = read_bytes(path), display_path(path)
        self.file, self._data = file, data
        if data.startswith(_XLS_OR_ENCRYPTED):
            problem = "has a password, or is an .xls file. Save it as .xlsx without a password."
            raise InputError.at(Place(file), problem)
        with self._reading(), zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than the size that is declared.
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                problem = f"unpacks to more than {MAX_FILE_BYTES // 1_000_000} MB."
                raise InputError.at(Place(file), f"{problem} Split it, or save it as CSV.")
            self._values = self._open(data_only=True)
        self.titles = [sheet.title for sheet in self._values.worksheets]

    def rows(self, title: str) -> Iterator[Row]:
        """The rows that hold anything."""
        # Only a second reading tells an empty cell from a formula, so that is done only on demand.
        formulas = self._formulas(title)
        with self._reading():
            for line, cells in _numbered(self._values[title]):
                if line > MAX_ROWS:
                    raise ValueError(f"more than {MAX_ROWS:,} rows")
                texts = ["" if cell.value is None else _text(cell) for cell in cells]
                if blanks := [column for column, cell in enumerate(cells) if _may_be_formula(cell)]:
                    written = next(row for number, row in formulas if number == line)
                    for column in blanks:
                        texts[column] = _NO_VALUE if written[column].data_type == "f" else ""
                while texts and not texts[-1]:
                    texts.pop()
                if texts:
                    yield line, texts

    def merges(self, title: str) -> list[CellRange]:
        """openpyxl's public way to these holds the whole sheet in memory, so the XML is searched."""
        with self._reading(), self._values[title]._get_source() as sheet:
            return [CellRange(cells.decode()) for cells in _MERGE.findall(sheet.read())]

    def cells(self) -> dict[tuple[str, str], str]:
        """Those that hold anything, by their sheet's title and a name such as B7."""
        return {
            (title, f"{get_column_letter(column)}{line}"): text
            for title in self.titles
            for line, cells in self.rows(title)
            for column, text in enumerate(cells, 1)
            if text
        }

    def with_cells(self, texts: Mapping[tuple[str, str], str]) -> bytes:
        """The file with these texts in its cells. A cell with a formula stays as it is.

        Only the cells' own XML is replaced, so formulas, charts and comments are kept.
        """
        titles = {self._values[title]._worksheet_path: title for title, _ in texts}
        result = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._data)) as old, zipfile.ZipFile(result, "w") as new:
            for member in old.infolist():
                data = old.read(member)
                if title := titles.get(member.filename):
                    data = _CELL.sub(partial(_cell_with_text, texts, title), data.decode()).encode()
                new.writestr(member, data)
        return result.getvalue()

    def _formulas(self, title: str) -> Iterator[tuple[int, Any]]:
        yield from _numbered(self._open(data_only=False)[title])

    def _open(self, *, data_only: bool) -> Any:
        return openpyxl.load_workbook(
            io.BytesIO(self._data), read_only=True, data_only=data_only, keep_links=False
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # openpyxl passes on whatever zipfile, zlib or the XML parser raise.
            problem = f"is damaged, or is no .xlsx workbook ({one_line(describe(error), 120)})."
            raise InputError.at(Place(self.file), f"{problem} Save it again as .xlsx or CSV.") from None


def _cell_with_text(texts: Mapping[tuple[str, str], str], title: str, cell: re.Match[str]) -> str:
    text, space = texts.get((title, cell["name"])), cell["space"]
    if text is None or f"<{space}f" in cell[0]:
        return cell[0]
    attributes = re.sub(r"""\st=["']\w+["']""", "", cell["attributes"])
    content = (
        f'<{space}is><{space}t xml:space="preserve">{html.escape(text, quote=False)}</{space}t></{space}is>'
    )
    return f'<{space}c{attributes} t="inlineStr">{content}</{space}c>'


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    # Some programs declare a size that is too small, and the rest of the sheet would be lost.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), 1)


def _may_be_formula(cell: Any) -> bool:
    """A formula whose saved value is the empty text has the type of text."""
    return cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"


def _text(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        return Unreadable(f"shows the error {value}. Correct the cell.")
    if isinstance(value, str):
        text = unescape(value) if "_x" in value else value
        return text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return cell_formats.format_date(value, cell.number_format)
    if cell.number_format == "General":
        return cell_formats.plain_number(value)
    number = FormattedNumber(cell_formats.format_number(value, cell.number_format))
    number.exact = cell_formats.plain_number(value)
    return number


def validate_rewritable(table: Table) -> None:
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
    """The table's workbook, in which only the cells that differ are changed."""
    old: dict[int, list[str]] = {}
    if table.title and table.path.exists():
        validate_rewritable(table)
        old = dict(Workbook(table.path).rows(table.title))
        book = openpyxl.load_workbook(io.BytesIO(read_bytes(table.path)), rich_text=True)
        sheet: Any = book[table.title]
    else:
        book = openpyxl.Workbook()
        sheet = book.active
    new = {table.header_line: table.header}
    if table.lines:
        new |= zip(table.lines, table.rows, strict=True)
    else:  # The table has new rows, which replace all of the sheet's.
        for merge in [merge for merge in sheet.merged_cells.ranges if merge.max_row > table.header_line]:
            sheet.unmerge_cells(str(merge))
        new |= {line: [""] * len(cells) for line, cells in old.items() if line > table.header_line}
        new |= enumerate(table.rows, table.header_line + 1)
    for line, cells in new.items():
        before = dict(enumerate(old.get(line, ()), 1))
        for column, text in enumerate(cells, 1):
            if text != before.get(column, ""):
                _set_cell(sheet.cell(line, column), text, Place(table.file, line))
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _set_cell(cell: Any, text: str, place: Place) -> None:
    if len(text) > MAX_CELL:
        raise InputError.at(place, f"would get a cell of more than {MAX_CELL:,} characters. {_AS_CSV}")
    if not isinstance(cell, MergedCell):
        cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", well_formed(text)) or None
        if text:
            cell.data_type = "s"  # Even if it starts with `=`.
