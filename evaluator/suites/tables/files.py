"""Reading and writing a file of tables, whatever its format."""

import re
from pathlib import Path

from evaluator.core.errors import Problem
from evaluator.core.files import read_verbatim, replace_file
from evaluator.suites.columns import Columns
from evaluator.suites.tables import delimited
from evaluator.suites.tables.table import Table

WORKBOOKS = (".xlsx", ".xlsm")
TABLES = (".csv", ".tsv", *WORKBOOKS)

_FENCED = re.compile(r"(\s*)```[\w-]* *(\r?\n.*\n)```\s*", re.DOTALL)


def without_fence(text: str) -> str:
    """Text that was copied from a chat may stand in a Markdown fence. Each line keeps its number."""
    return fenced[1] + fenced[2] if (fenced := _FENCED.fullmatch(text)) else text


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def read_tables(
    path: Path, columns: Columns, encoding: str, bad_rows: list[Problem] | None = None
) -> list[Table]:
    """One for a text file, and one for each sheet of cases in a workbook.

    With `bad_rows`, a broken row of a CSV file is noted there and left out. Otherwise it is refused.
    """
    if is_workbook(path):
        from evaluator.suites.tables.workbook import parse_workbook

        return parse_workbook(path, columns)
    text = without_fence(read_verbatim(path, encoding))
    if path.suffix.lower() == ".txt":
        return [delimited.parse_lines(text, path, columns)]
    return [delimited.parse_csv(text, path, columns, bad_rows)]


def validate_writable(table: Table) -> None:
    """Refuses a workbook that would lose something if it were written."""
    if is_workbook(table.path) and table.path.exists():
        from evaluator.suites.tables.workbook import validate_rewritable

        validate_rewritable(table)


def write_table(table: Table) -> None:
    """The file is replaced in one step."""
    if is_workbook(table.path):
        from evaluator.suites.tables.workbook import workbook_bytes

        data = workbook_bytes(table)
    else:
        data = delimited.csv_bytes(table)
    replace_file(table.path, data)
