"""One model's column of a sheet, saved as it fills while others may be filling theirs."""

import asyncio
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evaluator.core.errors import InputError
from evaluator.datasets.sheet import read_sheet
from evaluator.suites.tables.files import write_table
from evaluator.suites.tables.table import Table

# The least seconds between two saves, and the most of the time that saving may take.
PAUSE, SHARE = 0.2, 0.1

# A row's id, role and question, and how many rows before it have the same.
RowKey = tuple[str, str, str, int]


def row_keys(sheet: Table) -> list[RowKey]:
    seen: Counter[tuple[str, str, str]] = Counter()
    keys = []
    for row in zip(sheet.part("id"), sheet.part("role"), sheet.part("question"), strict=True):
        keys.append((*row, seen[row]))
        seen[row] += 1
    return keys


class GrowingColumn:
    def __init__(self, path: Path, name: str, encoding: str, *, replace: bool) -> None:
        """With `replace`, the first new answer clears the old ones, so that the two never mix."""
        self.answers: dict[RowKey, str] = {}
        self._path, self._name, self._replace = path, name, replace
        self._encoding = encoding
        self._saved, self._pause = 0, PAUSE
        self._timer: asyncio.TimerHandle | None = None

    def add(self, key: RowKey, answer: str) -> None:
        self.answers[key] = answer
        self._timer = self._timer or asyncio.get_running_loop().call_later(self._pause, self._save_meanwhile)

    def _save_meanwhile(self) -> None:
        self._timer, started = None, time.perf_counter()
        with suppress(InputError):  # The file may be in an editor's hands. The last save reports that.
            self.save()
        self._pause = max(PAUSE, (time.perf_counter() - started) / SHARE)

    def save(self) -> None:
        """Into the file as it is now, which may have gained rows or columns."""
        if len(self.answers) == self._saved:
            return
        with _locked(self._path.resolve().parent):
            sheet = read_sheet(self._path, self._encoding)
            self.fill(sheet)
            write_table(sheet)
        self._saved = len(self.answers)

    def fill(self, sheet: Table) -> None:
        if self._name not in sheet.header:
            sheet.header.append(self._name)
            sheet.rows = [[*row, ""] for row in sheet.rows]
        at = sheet.header.index(self._name)
        for key, row in zip(row_keys(sheet), sheet.rows, strict=True):
            row[at] = self.answers.get(key, "" if self._replace else row[at])


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The folder is locked, because each save replaces the file. Not every file system has locks."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)
