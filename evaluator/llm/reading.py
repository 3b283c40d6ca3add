"""Finding the verdict in what a judge wrote."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

_OPENING = r"<(?:think|thinking|reasoning)>|\[THINK\]"
_CLOSING = r"</(?:think|thinking|reasoning)>|\[/THINK\]|<\|channel\|>final"
_LANDMARK = re.compile(rf"(?P<opening>{_OPENING})|(?P<closing>{_CLOSING})|(?P<object>\{{(?=\s*[\"']))")
# Each object that cannot be read costs a pass over the text.
MAX_MALFORMED = 200


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and any(found[key] != value for key, value in pairs):
        raise ValueError("a key has two values")
    return found


# Models put raw line breaks into strings.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_unambiguous)


def verdicts(text: str) -> list[Any]:
    """The JSON objects after any reasoning, in a fence, in prose or bare. A tag inside one is just text."""
    found: list[Any] = []
    reasoning = False
    for kind, value in _landmarks(text):
        if kind != "object":
            found, reasoning = [], kind == "opening"
        elif not reasoning:
            found.append(value)
    if None in found:
        # What can be read inside or beside a broken verdict may be a quotation.
        raise ValueError("its JSON is malformed, or gives a key twice")
    return found


def after_reasoning(text: str) -> str:
    return re.split(_OPENING, re.split(_CLOSING, text)[-1])[0]


def objects(text: str) -> list[Any]:
    return [value for _, value in _landmarks(text) if value]


def _landmarks(text: str) -> Iterator[tuple[str | None, Any]]:
    """An object that cannot be read is None."""
    position = malformed = 0
    while malformed < MAX_MALFORMED and (match := _LANDMARK.search(text, position)):
        position, value = match.end(), None
        if match.lastgroup == "object":
            with contextlib.suppress(ValueError, RecursionError):
                value, position = _DECODER.raw_decode(text, match.start())
            malformed += value is None
        yield match.lastgroup, value
