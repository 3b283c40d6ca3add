"""CSV, TSV and plain text, as spreadsheets and people save them."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.files import MAX_FILE_BYTES, display_path
from evaluator.core.text import well_formed
from evaluator.suites.columns import Columns
from evaluator.suites.tables.table import (
    HEADER_ROWS,
    Header,
    Row,
    Table,
    fill_table,
    find_header,
    is_blank,
    is_question,
    is_sentence,
    no_header_error,
)

_DELIMITERS = ",;\t|"
# For reading each row as one cell.
_NO_DELIMITER = "\x1f"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
# A delimiter as it stands between cells, and not as it does in prose or in a number.
_BETWEEN_CELLS = re.compile(r"\t|(?<!\d)[,;|](?=[^\s,;|])|[,;|](?=[^\s\d,;|])")
_AFTER_QUESTION = re.compile(r"[?？؟][,;|\t]\S")
_SIGNED = re.compile(r"[+-]\d+(?:[.,]\d+)?%?")
# A cell that a reader with another delimiter would cut before a formula, or whose first space it would drop.
_NEEDS_QUOTES = re.compile(r"^ |[,;\t|]\s*[=+\-@]|[\r\n]")
# Botium's sections, and the bot's lines in a transcript.
_TRANSCRIPT = re.compile(
    r"#(me|bot|begin|end)\b(?!.*\?)|(a|answer|bot|assistant|expected( \w+)?)\s*:(?!.*\?$)", re.IGNORECASE
)
# What a spreadsheet takes for a formula. Apostrophes count, so that a text which has one gets a second.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_QUOTE_REMEDY = 'Put quotes around the whole cell, and write a quote inside it as "".'


class _Number(str):
    """A signed number that the file had without an apostrophe. It is written back without one."""

    __slots__ = ()


def parse_csv(text: str, path: Path, columns: Columns, bad_rows: list[Problem] | None = None) -> Table:
    lines = io.StringIO(text, newline="").readlines()
    source = _CsvText(lines, display_path(path), _SEP_LINE.fullmatch(lines[0]) if lines else None)
    headers = [(header, mark) for mark in source.delimiters if (header := source.header(mark, columns))]
    if not headers:
        return _bare_list(source, path, columns)
    header, mark = max(headers, key=lambda found: (found[0].rank, -found[0].line, len(found[0].names)))
    source.bad_rows = bad_rows
    empty = Table(path, [], [], delimiter=mark, preamble="".join(lines[: header.line - 1]))
    rows = source.single_column(header) if len(header.names) == 1 else source.rows(mark, header)
    return fill_table(empty, header, rows, columns)


def parse_lines(text: str, path: Path, columns: Columns) -> Table:
    """A question on each line, unless the first is a header: Excel saves tables as .txt too."""
    lines = [(number, line.strip()) for number, line in enumerate(io.StringIO(text, None), 1) if line.strip()]
    first = re.split(f"[{_DELIMITERS}]", lines[0][1]) if lines else []
    if find_header([(1, first)], columns) and not is_sentence(lines[0][1]):
        if len(first) > 1:
            return parse_csv(text, path, columns)
        del lines[0]
    lines = [(number, line) for number, line in lines if not line.startswith("# ") or is_question(line)]
    for number, line in lines:
        place = Place(display_path(path), number)
        if _TRANSCRIPT.match(line) or path.name.lower().endswith(("convo.txt", ".utterances.txt")):
            raise InputError.at(
                place,
                "is a conversation or a Botium file, but each line of a .txt file is sent as a question. "
                "Write it in YAML, like `- turns: [{question: Hi, contains_all: [Hello]}]`.",
            )
        if _AFTER_QUESTION.search(line) or "\t" in line:
            raise no_header_error(place, line, "This line seems to have several cells.")
    return Table(path, ["question"], [[line] for _, line in lines], [number for number, _ in lines], 0)


def _bare_list(source: "_CsvText", path: Path, columns: Columns) -> Table:
    first = next(((number, line) for number, line in enumerate(source.lines, 1) if line.strip()), None)
    if first is None:
        return Table(path, ["question"], [], header_line=0)
    header, rows = Header(0, ["question"]), []
    with suppress(InputError):  # The quotes of several cells are not those of one.
        rows = source.single_column(header)
    bare = [cell for line, [cell] in rows if not source.is_quoted(line)]
    shares_delimiter = any(all(mark in cell for cell in bare) for mark in _DELIMITERS)
    has_cells = (shares_delimiter and len(bare) == len(rows) > 1) or any(map(_BETWEEN_CELLS.search, bare))
    if columns.mapped or has_cells or not (rows and is_sentence(rows[0][1][0])):
        raise no_header_error(Place(source.file, first[0]), first[1], "A .txt file needs no header.")
    return fill_table(Table(path, [], []), header, rows, columns)


class _CsvText:
    def __init__(self, lines: list[str], file: str, declared: re.Match[str] | None) -> None:
        self.lines = ["\n", *lines[1:]] if declared else lines
        self.file = file
        self.delimiters = declared[1] if declared else _DELIMITERS
        self.bad_rows: list[Problem] | None = None

    def _refuse_row(self, line: int, problem: str) -> None:
        if self.bad_rows is None:
            raise InputError.at(Place(self.file, line), problem) from None
        self.bad_rows.append(Problem(Place(self.file, line), problem))

    def header(self, delimiter: str, columns: Columns) -> Header | None:
        top: list[Row] = []
        with suppress(InputError):  # With the wrong delimiter, quotes seem to be out of place.
            for line, _, cells in islice(self._records(delimiter), HEADER_ROWS):
                top.append((line, cells))
        return find_header(top, columns)

    def is_quoted(self, line: int) -> bool:
        return self.lines[line - 1].lstrip().startswith('"')

    def single_column(self, header: Header) -> list[Row]:
        """Under a header of one name, a comma needs no quotes."""
        rows = [
            (line, [_unescaped(cell if self.is_quoted(line) else cell.strip().rstrip(_DELIMITERS))])
            for line, _, [cell, *_] in self._records(_NO_DELIMITER)
        ]
        body = [(line, cell) for line, [cell] in rows if line > header.line]
        several = [
            (line, cell) for line, cell in body if not self.is_quoted(line) and _BETWEEN_CELLS.search(cell)
        ]
        for line, cell in several:
            if len(several) == len(body) > 1 or _AFTER_QUESTION.search(cell):
                problem = "seems to have several cells, but there is no header with a name for each."
                remedy = 'Add one, with a `question` column. If a row is one text, put it in "quotes".'
                raise InputError.at(Place(self.file, line), f"{problem} {remedy}")
        return rows

    def rows(self, delimiter: str, header: Header) -> Iterator[Row]:
        width, header_text = len(header.names), self.lines[header.line - 1]
        for line, last, cells in self._records(delimiter):
            written = self.lines[line - 1 : last]
            if len(written) > 1 and _has_joined_rows(cells, written, header_text, delimiter):
                problem = f"has a quote that is closed only on line {last}, so several rows form one cell."
                remedy = f"{_QUOTE_REMEDY} If it is one cell, put every cell of the row in quotes."
                self._refuse_row(line, f"{problem} {remedy}")
                continue
            too_many = len(cells) > width and line > header.line
            if too_many and (not is_blank(cells[width:]) or _cuts_prose(written[0], header_text, delimiter)):
                problem = f"has {len(cells)} cells, but the header has {width}."
                remedy = f'Put "quotes" around text that holds `{delimiter}`.'
                self._refuse_row(line, f"{problem} {remedy}")
                continue
            yield line, [*map(_unescaped, cells[:width] if too_many else cells)]

    def _records(self, delimiter: str) -> Iterator[tuple[int, int, list[str]]]:
        """The first and the last line of each row that holds anything, and its cells."""
        csv.field_size_limit(MAX_FILE_BYTES)
        line = 1
        while line <= len(self.lines):
            rest, before = map(self.lines.__getitem__, range(line - 1, len(self.lines))), line - 1
            reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
            try:
                for cells in reader:
                    if any(map(str.strip, cells)):
                        yield line, before + reader.line_num, cells
                    line = before + reader.line_num + 1
            except csv.Error:
                self._refuse_row(
                    line, f"has a quote that is not closed at the end of its cell. {_QUOTE_REMEDY}"
                )
                line += 1


def _has_joined_rows(cells: list[str], lines: list[str], header: str, delimiter: str) -> bool:
    """Whether a stray quote has made one cell of several rows. An inch mark, as in `27"`, can close it."""
    if sum(line.count('"') for line in lines) >= 2 * len(cells):
        return False
    in_prose = r"(?<=\d,)\d{3}(?!\d)" + ("" if f"{delimiter} " in header else "| ")
    between_cells = re.compile(rf"{re.escape(delimiter)}(?!{in_prose})")
    reads_like_cases = all(re.search(r'\w\w \w\w|\w\?[,;|\t"]', line) for line in lines if line.strip())
    for cell in cells:
        breaks, found = len(re.findall(r"[\r\n]+", cell)), len(between_cells.findall(cell))
        are_whole_rows = reads_like_cases and found == breaks * (len(cells) - 1)
        if 0 < breaks <= found and '"' not in cell and (are_whole_rows or cell[-1].isdigit()):
            return True
    return False


def _cuts_prose(row: str, header: str, mark: str) -> bool:
    """Whether the row has the delimiter before a space, outside quotes, although the header does not."""
    return f"{mark} " not in header and bool(re.search(rf"{re.escape(mark)} \w", re.sub('"[^"]*"?', "", row)))


def _unescaped(cell: str) -> str:
    if _SIGNED.fullmatch(cell):
        return _Number(cell)
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_bytes(table: Table) -> bytes:
    """In UTF-8. Without a byte order mark, Excel garbles all but ASCII."""
    text = io.StringIO()
    text.write(table.preamble)
    delimiter = "\t" if table.path.suffix.lower() == ".tsv" else table.delimiter
    plain, quoting = (
        csv.writer(text, delimiter=delimiter, quoting=how) for how in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    )
    for row in (table.header, *table.rows):
        (quoting if any(map(_NEEDS_QUOTES.search, row)) else plain).writerow(map(_escaped, row))
    data = text.getvalue().encode()
    return data if data.isascii() else codecs.BOM_UTF8 + data


def _escaped(cell: str) -> str:
    text = well_formed(cell).replace("\0", "\ufffd")
    return f"'{text}" if _FORMULA.match(text) and not isinstance(cell, _Number) else text
