"""Keeping secrets out of everything that leaves the process."""

import base64
import html
import math
import re
import string
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, TypeVar, get_origin
from urllib.parse import unquote

from pydantic import BaseModel

from evaluator.core.credentials import is_plain, parts_of
from evaluator.core.text import shorten, well_formed

MASK = "***"
# A shorter secret is masked only as a whole word.
MIN_LONG_SECRET = 8
MAX_MESSAGE = 2000
# A gateway wraps the escaped error of the server behind it in JSON of its own, and so on.
_MAX_ESCAPINGS = 4
# With more secrets than this, as when each conversation logs in, a text is not searched for each in turn.
_MAX_SEARCHED_IN_TURN = 200

_ESCAPE = re.compile(
    r"(?=[\\%&\x1b<\u00ad\u200b-\u2060])(?:"
    r"\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})|\\[nrt\W_]|(?:%[0-9a-fA-F]{2})+|&#?\w{1,16};"
    r"|\x1b\[[0-9;]*[A-Za-z]|</?[a-z]{1,6} ?/?>|[\u00ad\u200b-\u200d\u2060])"
)
_BASE64 = re.compile(r"(?<![\w+/-])[\w+/-]{12,}+={0,2}", re.ASCII)
_NO_LETTER = bytes(set(range(128)) - set((string.ascii_letters + string.digits).encode()))

Span = tuple[int, int]
Value = TypeVar("Value")


class Masking(Enum):
    """How a field of a record is masked. One that names none is text."""

    TEXT = "text"
    # Only long secrets are masked, so that a secret such as `1` cannot make two ids equal.
    IDENTIFIER = "identifier"
    # Shortened after the masking, because a cut through a secret leaves a part that nothing recognises.
    MESSAGE = "message"
    # Made by us, such as a hash, and useless once a chance match with a secret is masked.
    NONE = "none"


Identifier = Annotated[str, Masking.IDENTIFIER]
Message = Annotated[str, Masking.MESSAGE]
Unmasked = Annotated[str, Masking.NONE]


class Redactor:
    """Knows a command's secrets, and masks them however a server has escaped, wrapped or encoded them."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._known: set[str] = set()
        # Words and short secrets, each with its letters and digits. These match only as they are written.
        self._words: list[tuple[bytes, str]] = []
        # The others, by their last letters and digits. Keys of one vendor begin alike.
        self._keys: dict[bytes, list[str]] = defaultdict(list)
        self._shortest = math.inf
        # What a check has found in an answer. It is not masked in ids, which must not change during a run.
        self.personal_data: set[str] = set()
        self.add(*secrets)

    def add(self, *secrets: str) -> None:
        for secret in {secret.strip() for secret in secrets} - self._known - {""}:
            for part in {secret, *parts_of(secret)} - self._known - {""}:
                self._learn(part, loosely=not is_plain(part))

    def add_personal(self, *details: str) -> None:
        for detail in set(details) - self._known:
            self.personal_data.add(detail)
            self._learn(detail, loosely=True)

    def _learn(self, secret: str, *, loosely: bool) -> None:
        self._known.add(secret)
        letters = _letters(secret)
        self._shortest = min(self._shortest, len(letters))
        if loosely and len(letters) >= MIN_LONG_SECRET:
            self._keys[letters[-MIN_LONG_SECRET:]].append(secret)
        else:
            self._words.append((letters, secret))

    @property
    def secrets(self) -> frozenset[str]:
        return frozenset(self._known)

    @property
    def has_secrets(self) -> bool:
        return bool(self._known)

    def __call__(self, text: str) -> str:
        return _masked(text, self.spans(text)) if self._known else text

    def identifier(self, text: str) -> str:
        return _masked(text, self.spans(text, shortest=MIN_LONG_SECRET, in_id=True)) if self._known else text

    def spans(self, text: str, *, shortest: int = 1, depth: int = 0, in_id: bool = False) -> list[Span]:
        """Where the secrets are in the text. The spans may overlap."""
        if len(text) < self._shortest:
            return []
        found = [
            match.span()
            for secret, loosely in self._candidates(_letters(text))
            if len(secret) >= shortest and not (in_id and secret in self.personal_data)
            for match in _pattern(secret, loosely).finditer(text)
        ]
        if depth == _MAX_ESCAPINGS:
            return found
        for run in _BASE64.finditer(text):
            if (inner := _from_base64(run[0])) and self.spans(
                inner, shortest=MIN_LONG_SECRET, depth=depth + 1, in_id=in_id
            ):
                found.append(run.span())
        unescaped = _ESCAPE.sub(_unescaped, text)
        if unescaped != text and (
            spans := self.spans(unescaped, shortest=shortest, depth=depth + 1, in_id=in_id)
        ):
            found += _before_unescaping(spans, text)
        return found

    def record(self, value: Value, masking: Masking = Masking.TEXT) -> Value:
        """A record, dataclass or JSON value with every text masked, and fit to be written as UTF-8."""
        masked: Any = value
        if masking is Masking.NONE or value is None or isinstance(value, int | float):
            return value
        if isinstance(value, str):
            masked = (self.identifier if masking is Masking.IDENTIFIER else self)(well_formed(value))
            masked = shorten(masked, MAX_MESSAGE) if masking is Masking.MESSAGE else masked
        elif isinstance(value, list | tuple):
            items = [self.record(item, masking) for item in value]
            masked = items if isinstance(value, list) else getattr(value, "_make", tuple)(items)
        elif isinstance(value, dict):
            masked = {self.record(key, masking): self.record(item, masking) for key, item in value.items()}
        elif isinstance(value, BaseModel):
            changes = {
                name: new
                for name, own in _maskings(type(value))
                if (old := getattr(value, name)) and (new := self.record(old, own)) is not old
            }
            return value.model_copy(update=changes) if changes else value
        elif is_dataclass(value) and not isinstance(value, type):
            return replace(
                value, **{own.name: self.record(getattr(value, own.name)) for own in fields(value)}
            )
        return value if masked == value else masked

    def _candidates(self, letters: bytes) -> Iterator[tuple[str, bool]]:
        yield from ((secret, False) for own, secret in self._words if own in letters)
        if len(self._keys) <= _MAX_SEARCHED_IN_TURN:
            ends = {end for end in tuple(self._keys) if end in letters}
        else:
            ends = {
                end for at in range(len(letters)) if (end := letters[at : at + MIN_LONG_SECRET]) in self._keys
            }
        for end in ends:
            yield from ((secret, True) for secret in self._keys[end] if _letters(secret) in letters)


@cache
def _maskings(kind: type[BaseModel]) -> list[tuple[str, Masking]]:
    def marked(hint: Any) -> Iterator[Masking]:
        if isinstance(hint, Masking):
            yield hint
        elif get_origin(hint) is Literal:
            yield Masking.NONE
        for inner in (*getattr(hint, "__metadata__", ()), *getattr(hint, "__args__", ())):
            yield from marked(inner)

    return [
        (
            name,
            next((mark for hint in (*own.metadata, own.annotation) for mark in marked(hint)), Masking.TEXT),
        )
        for name, own in kind.model_fields.items()
    ]


def _letters(text: str) -> bytes:
    """Its ASCII letters and digits, which stay the same under most escaping."""
    return text.encode("ascii", "ignore").translate(None, _NO_LETTER).lower()


@lru_cache(maxsize=256)
def _pattern(secret: str, loosely: bool) -> re.Pattern[str]:
    """A key is found by its letters and digits, so also across a line break or with emphasis inside."""
    if loosely:
        letters = [*re.finditer(r"[^\W_]", secret)]
        head, tail = re.escape(secret[: letters[0].start()]), re.escape(secret[letters[-1].end() :])
        body = r"[\W_]{0,16}+".join(letter[0] for letter in letters)
        return re.compile(f"(?:{head})?{body}(?:{tail})?", re.IGNORECASE)
    written = re.escape(secret).replace(r"\ ", "[ +]")
    if len(secret) >= MIN_LONG_SECRET:
        return re.compile(written, re.IGNORECASE)
    return re.compile(rf"(?<![^\W_]){written}(?![^\W_])")


def _unescaped(escape: re.Match[str]) -> str:
    text = escape[0]
    if code := escape[1] or escape[2]:
        return chr(int(code, 16))
    if text[0] == "\\":
        return {"n": "\n", "r": "\r", "t": "\t"}.get(text[1], text[1])
    return unquote(text) if text[0] == "%" else html.unescape(text) if text[0] == "&" else ""


def _from_base64(text: str) -> str:
    with suppress(ValueError):
        return "" if text.islower() else base64.urlsafe_b64decode(text + "==").decode()
    return ""


def _before_unescaping(spans: list[Span], text: str) -> list[Span]:
    """The places in `text` of these spans of its unescaped form."""
    # Where each escape ends in the unescaped text, and by how much that text is then shorter.
    ends, shifts = [0], [0]
    for escape in _ESCAPE.finditer(text):
        shifts.append(shifts[-1] + len(escape[0]) - len(_unescaped(escape)))
        ends.append(escape.end() - shifts[-1])

    def place(at: int) -> int:
        return at + shifts[bisect_right(ends, at) - 1]

    return [(place(start), place(end)) for start, end in spans]


def _masked(text: str, spans: list[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]]) if spans else text
