"""The one parser for lists that are written on a single line."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from evaluator.core.settings import Text, accepts

# The first of these that occurs is the separator. A comma between digits is part of a number.
_SEPARATORS = [re.compile(rf"(?<!\\){mark}") for mark in (r"\|", ";", r"(?:(?<!\d),|,(?!\d))")]


def split_list(text: str) -> list[str]:
    """Split at bars, else semicolons, else commas. A backslash keeps the mark after it."""
    separator = next((mark for mark in _SEPARATORS if mark.search(text)), _SEPARATORS[0])
    items = (re.sub(r"\\([|;,])", r"\1", item).strip() for item in separator.split(text))
    return [item for item in items if item]


def _split(value: object) -> object:
    return [] if value is None else split_list(value) if isinstance(value, str) else value


Items = Annotated[list[Text], BeforeValidator(_split), accepts("array", "string", "number")]
