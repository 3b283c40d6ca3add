"""A file of cases as texts that can be changed, while every other byte stays as it is."""

from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path
from typing import Protocol

import webencodings

from evaluator.core.files import display_path, read_bytes, read_text
from evaluator.suites.tables.files import is_workbook


class Editable(Protocol):
    path: Path
    data: bytes
    texts: list[str]

    def with_texts(self, texts: list[str]) -> bytes:
        """Raises ValueError if the file cannot hold them."""

    def diff(self, texts: list[str]) -> Iterator[str]: ...


def open_editable(path: Path, encoding: str) -> Editable:
    return _Workbook(path) if is_workbook(path) else _TextFile(path, encoding)


class _TextFile:
    def __init__(self, path: Path, encoding: str) -> None:
        self.path, self.data = path, read_bytes(path)
        text, self._encoding = webencodings.decode(self.data, encoding, errors="strict")
        self.texts = [text]

    def with_texts(self, texts: list[str]) -> bytes:
        old, new = (webencodings.encode(text, self._encoding) for [text] in (self.texts, texts))
        if not self.data.endswith(old):
            raise ValueError("its encoding has several ways to write a character")
        # What comes before the text is a byte order mark.
        return self.data.removesuffix(old) + new

    def diff(self, texts: list[str]) -> Iterator[str]:
        name = display_path(self.path)
        return unified_diff(self.texts[0].splitlines(), texts[0].splitlines(), name, name, n=1, lineterm="")


class AcceptedFacts(_TextFile):
    """The file of accepted facts, which need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path, self.data = path, bytes_if_any(path)
        self.texts = [read_text(path) if self.data else ""]

    def with_texts(self, texts: list[str]) -> bytes:
        return texts[0].encode()


def bytes_if_any(path: Path) -> bytes:
    return read_bytes(path) if path.exists() else b""


class _Workbook:
    """A text for each cell."""

    def __init__(self, path: Path) -> None:
        from evaluator.suites.tables.workbook import Workbook

        self.path, self.data, self._book = path, read_bytes(path), Workbook(path)
        cells = self._book.cells()
        self._places, self.texts = [*cells], [*cells.values()]

    def with_texts(self, texts: list[str]) -> bytes:
        return self._book.with_cells({place: new for place, _, new in self._changes(texts)})

    def diff(self, texts: list[str]) -> Iterator[str]:
        for (title, cell), old, new in self._changes(texts):
            yield from (f"@@ {display_path(self.path)}[{title}] {cell} @@", f"-{old}", f"+{new}")

    def _changes(self, texts: list[str]) -> Iterator[tuple[tuple[str, str], str, str]]:
        return (cell for cell in zip(self._places, self.texts, texts, strict=True) if cell[1] != cell[2])
