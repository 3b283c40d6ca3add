"""The text of the messages to and from a model: quoting what is untrusted, and finding JSON in a reply."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

from evaluator.core.secrets import MASK, Redactor
from evaluator.core.text import digest

QUOTATION = re.compile(r"<(quoted-[0-9a-f]+)>.*?</\1>", re.DOTALL)
_QUOTE_TAG = re.compile(r"</?quoted-[0-9a-f]+>")
_REASONING_START = r"<(?:think|thinking|reasoning)>|\[THINK\]"
_REASONING_END = r"</(?:think|thinking|reasoning)>|\[/THINK\]|<\|channel\|>final"
_TAG_OR_OBJECT = re.compile(
    rf"(?P<opening>{_REASONING_START})|(?P<closing>{_REASONING_END})|(?P<object>\{{(?=\s*[\"']))"
)
# Each object that cannot be read costs a pass over the text.
MAX_MALFORMED = 200


def quote_untrusted(text: str) -> str:
    """The tag holds the text's hash, so the text cannot close it and the same text gives the same prompt."""
    tag = f"quoted-{digest(text)}"
    return f"<{tag}>{text}</{tag}>"


def without_quote_tags(text: str) -> str:
    return _QUOTE_TAG.sub("", text)


def mask_secrets(prompt: str, redact: Redactor) -> str:
    """A short secret such as `10` is masked only in quotations, because the instructions may need it."""
    masked = redact.identifier(QUOTATION.sub(lambda quotation: redact(quotation[0]), prompt))
    return (
        prompt if masked == prompt else f"{masked}\n\nEach {MASK} stands for a secret that was written out."
    )


def _refuse_conflicting_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and any(found[key] != value for key, value in pairs):
        raise ValueError("a key has two values")
    return found


# Models put raw line breaks into strings.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_refuse_conflicting_keys)


def final_json_objects(text: str) -> list[Any]:
    """The JSON objects after any reasoning, in a fence, in prose or bare. A tag inside one is just text."""
    found: list[Any] = []
    reasoning = False
    for kind, value in _tags_and_objects(text):
        if kind != "object":
            found, reasoning = [], kind == "opening"
        elif not reasoning:
            found.append(value)
    if None in found:
        # A readable object inside or beside a broken one may be a quotation from the answer.
        raise ValueError("its JSON is malformed, or gives a key twice")
    return found


def after_reasoning(text: str) -> str:
    return re.split(_REASONING_START, re.split(_REASONING_END, text)[-1])[0]


def json_objects(text: str) -> list[Any]:
    return [value for _, value in _tags_and_objects(text) if value]


def _tags_and_objects(text: str) -> Iterator[tuple[str | None, Any]]:
    """Each reasoning tag and JSON object, as its kind and its value. An unreadable object is None."""
    position = malformed = 0
    while malformed < MAX_MALFORMED and (match := _TAG_OR_OBJECT.search(text, position)):
        position, value = match.end(), None
        if match.lastgroup == "object":
            with contextlib.suppress(ValueError, RecursionError):
                value, position = _DECODER.raw_decode(text, match.start())
            malformed += value is None
        yield match.lastgroup, value
