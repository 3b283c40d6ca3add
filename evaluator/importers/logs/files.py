"""The records of a file, each with its line. One that cannot be read is named, and the rest follow."""

import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import webencodings

from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.importers.logs.found import Found
from evaluator.spec.yaml_reader import YAML, parse_yaml
from evaluator.suites.columns import Columns, normalize_key
from evaluator.suites.tables.files import TABLES, read_tables

_DECODER = json.JSONDecoder(strict=False)
# A list of messages is one record.
_MESSAGES = re.compile(r'\s*\[\s*\{\s*"(?:role|content)"')
_BETWEEN_VALUES = re.compile(r"[\s,\]\ufeff]*")
_UNDECODED = re.compile("[\udc80-\udcff\0]")
_PACKED = {".gz", ".zip", ".parquet", ".xls", ".ods"}

Records = Iterator[tuple[Place, Any]]


class _LogColumns(Columns):
    """By these, a table's header is found. A transcript has its messages where a sheet has questions."""

    def _ranked(self, key: str) -> tuple[int, str] | None:
        return super()._ranked("message" if normalize_key(key) in {"content", "text", "body"} else key)


def records_of(path: Path, encoding: str, found: Found, on_read: Callable[[float], None]) -> Records:
    """`on_read` is told the share of the file that has been read."""
    file, suffix = display_path(path), path.suffix.lower()
    if suffix in _PACKED:
        raise InputError.at(Place(file), "cannot be read as it is. Unpack it, or save it as JSONL or CSV.")
    if suffix in (*TABLES, ".txt"):
        for table in read_tables(path, _LogColumns(), encoding, found.bad_lines):
            for number, row in enumerate(table.rows):
                on_read(number / len(table.rows))
                yield table.place(number), dict(zip(table.header, row, strict=True))
    elif suffix in YAML:
        tree = parse_yaml(read_text(path, encoding), file)
        items = tree if isinstance(tree, list) else [tree] if tree else []
        yield from ((Place(file, getattr(item, "line", None)), item) for item in items)
    else:
        try:
            yield from _json_records(path, encoding, found, on_read)
        except OSError as error:
            raise InputError.at(Place(file), f"cannot be read ({error.strerror}). Check the path.") from None


def _json_records(path: Path, encoding: str, found: Found, on_read: Callable[[float], None]) -> Records:
    """JSON Lines are read line by line, so that such a file may have any size."""
    file, size = display_path(path), path.stat().st_size or 1
    with path.open("rb") as binary:
        codec = webencodings.decode(binary.peek(3)[:3], encoding)[1].codec_info.name
        text = io.TextIOWrapper(binary, codec, "surrogateescape")
        lines = ((number, own) for number, line in enumerate(text, 1) if (own := line.strip("\ufeff \t\n")))
        first = next(lines, (0, ""))
        if (
            first[1] == "{"
            or first[1].startswith("[")
            or (path.suffix.lower() == ".json" and first[1][-1:] != "}")
        ):
            yield from _document_records(read_text(path, encoding), file, found, on_read)
            return
        for number, line in chain([first] if first[0] else [], lines):
            on_read(binary.tell() / size)
            place = Place(file, number)
            if _UNDECODED.search(line):
                found.bad(place, f"is not {encoding} text. Save the file as UTF-8, or give --encoding.")
                continue
            try:
                yield place, _DECODER.decode(line.removesuffix(","))
            except (ValueError, RecursionError) as error:
                found.bad(place, _not_json(error))


def _document_records(text: str, file: str, found: Found, on_read: Callable[[float], None]) -> Records:
    """The items of a list, or several documents in a row. Only one at a time is in memory."""
    is_one_list = text.lstrip().startswith("[") and not _MESSAGES.match(text)
    position, counted, line = text.index("[") + 1 if is_one_list else 0, 0, 1
    while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, position), position
        on_read(position / len(text))
        try:
            value, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            found.bad(Place(file, getattr(error, "lineno", line)), _not_json(error))
            # The next record starts a line, and is indented like this one.
            indent = re.match(r"[ \t]*", text[text.rfind("\n", 0, position) + 1 : position])
            following = re.compile(rf"\n{indent[0] if indent else ''}[{{\[]").search(text, position)
            position = following.start() if following else len(text)
        else:
            yield Place(file, line), value


def _not_json(error: Exception) -> str:
    return f"is not valid JSON ({getattr(error, 'msg', 'nested too deeply')}). Correct it, or remove it."
