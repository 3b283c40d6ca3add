"""The one parser for lists that are written as one piece of text."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator

from evaluator.core.settings import Text, accepts

# The first of these that occurs is the separator. A comma between digits is part of a number.
_SEPARATORS = [
    re.compile(rf"(?<!\\)(?:{mark})") for mark in (r"\||(?<![,;])\n", "[;；]", r"(?<!\d)[,，]|[,，](?!\d)|、")
]
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_ITEM = re.compile(rf"{_STRING}|-?\d++(?:\.\d++)?+")
# NumPy prints its arrays without commas.
_LITERAL = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern})(?:\s*+,\s*+|\s++|(?=\])))++\]")
_QUOTED_ITEMS = re.compile(rf"(?:{_STRING})(?:\s*+[,;|]\s*+(?:{_STRING}))++")


def literal_list(text: str) -> list[str] | None:
    """The items of a list as JSON or Python writes it. `[1]` and `[2,500]` are mere text."""
    if not _LITERAL.fullmatch(text) or not re.search(r"""["']|, """, text):
        return None
    return _items(text)


def _items(text: str) -> list[str]:
    return [item for found in _ITEM.findall(text) if (item := _unquoted(found).strip())]


def _unquoted(item: str) -> str:
    if "\\" not in item:
        return item[1:-1] if item[0] in "\"'" else item
    with suppress(ValueError):
        return str(literal(item))
    return item[1:-1]


def literal(text: str) -> Any:
    """A value as JSON or Python writes it. Raises ValueError for anything else."""
    # Python warns of an escape that it does not know, and keeps it.
    with warnings.catch_warnings(action="ignore"):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(text)
    raise ValueError("neither JSON nor a Python literal")


def split_list(text: str, *, at_commas: bool = True) -> list[str]:
    """Split at bars and line ends, else semicolons, else commas. A backslash keeps the mark after it."""
    text = text.strip()
    if (listed := literal_list(text)) is not None:
        return listed
    if _QUOTED_ITEMS.fullmatch(text):
        return _items(text)
    if re.fullmatch(r"\[[^][,]+, [^][]+\]", text):
        text = text[1:-1]
    marks = _SEPARATORS if at_commas else _SEPARATORS[:-1]
    separator = next((mark for mark in marks if mark.search(text)), None)
    items = separator.split(text) if separator else [text]
    if "\\" in text:
        items = [re.sub(r"\\([|;,；，、])", r"\1", item) for item in items]
    return [item for item in map(str.strip, items) if item]


def _split(value: object) -> object:
    return [] if value is None else split_list(value) if isinstance(value, str) else value


Items = Annotated[list[Text], BeforeValidator(_split), accepts("array", "string", "number")]
