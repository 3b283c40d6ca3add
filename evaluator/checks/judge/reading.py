"""Finding the verdict in what a judge wrote."""

import json
import re
from collections.abc import Iterator
from typing import Any

_OPENING = r"<(?:think|thinking|reasoning)>|\[THINK\]"
_CLOSING = r"</(?:think|thinking|reasoning)>|\[/THINK\]|<\|channel\|>final"
_LANDMARK = re.compile(rf"(?P<opening>{_OPENING})|(?P<closing>{_CLOSING})|\{{")
# Models put raw line breaks into strings.
_DECODER = json.JSONDecoder(strict=False)


def objects(text: str) -> list[Any]:
    """The JSON objects after any reasoning, in a fence, in prose or bare. A tag inside one is just text."""
    found: list[Any] = []
    reasoning = False
    for kind, value in _landmarks(text):
        if kind:
            found, reasoning = [], kind == "opening"
        elif not reasoning:
            found.append(value)
    return found


def _landmarks(text: str) -> Iterator[tuple[str | None, Any]]:
    position = 0
    while match := _LANDMARK.search(text, position):
        position = match.end()
        if match.lastgroup:
            yield match.lastgroup, None
            continue
        try:
            value, position = _DECODER.raw_decode(text, match.start())
        except (ValueError, RecursionError):
            continue
        yield None, value
