"""The file of questions, which gains a column for each model."""

import re
from pathlib import Path

from evaluator.core.errors import InputError, Place
from evaluator.core.files import UTF_8, display_path
from evaluator.suites.columns import (
    Columns,
    intended_name,
    is_bookkeeping,
    normalize_key,
    sounds_like_a_check,
)
from evaluator.suites.tables.files import TABLES, read_tables
from evaluator.suites.tables.table import Table

# People often keep such columns beside their questions.
_OTHER_COLUMNS = re.compile(r"(language|lang|url|source|reviewer)s?")


def sheet_path(name: str) -> Path:
    return Path(name if name.lower().endswith(TABLES) else f"{name}.csv")


def can_name_model(column: str) -> bool:
    """Whether the column's name means nothing else in a file of questions."""
    taken = Columns().parts([column]) or intended_name(column) or sounds_like_a_check(column)
    return not (taken or is_bookkeeping(column) or _OTHER_COLUMNS.fullmatch(normalize_key(column)))


def read_sheet(path: Path, encoding: str = UTF_8) -> Table:
    if not path.is_file():
        remedy = "Write it with `chatbot-eval questions DOCS`, or name another with --file-name."
        raise InputError.at(Place(display_path(path)), f"there is no such file. {remedy}")
    tables = read_tables(path, Columns(), encoding)
    if len(tables) > 1:
        problem = f"has questions in the sheets {', '.join(str(table.title) for table in tables)}."
        raise InputError.at(
            Place(display_path(path)), f"{problem} Join them, or start the others' names with `_`."
        )
    if not (tables and any(map(str.strip, tables[0].part("question")))):
        raise InputError.at(Place(display_path(path), 1), "holds no questions. Add a row with one.")
    return tables[0]
