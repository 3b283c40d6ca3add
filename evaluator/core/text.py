"""Making arbitrary text safe to store and to show."""

import hashlib
import json
import re
from collections.abc import Iterable

import webencodings

_ANSI = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
# What XML forbids, what terminals obey, and the overrides that reorder the text after them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufdd0-\ufdef\ufffe\uffff]")
_CI_COMMAND = re.compile(r"^\s*+:(?=:)|##(?=\w{0,20}\[)|\[\[(?=[A-Z]{1,20}\|)|(?<=travis)(?=_\w{4}:)")
_SORTED_JSON = json.JSONEncoder(sort_keys=True, default=str, check_circular=False)


def decoded(data: bytes, charset: str | None = None, errors: str = "replace") -> str:
    """A byte order mark wins over `charset`."""
    return webencodings.decode(data, webencodings.lookup(charset or "") or webencodings.UTF8, errors)[0]


def escape_ci_commands(text: str) -> str:
    """Without the marks that GitHub, Azure, TeamCity, Jenkins or GitLab obey in a log or in a JUnit file."""
    may_have_one = "::" in text or "##" in text or "[[" in text or "travis_" in text
    return _CI_COMMAND.sub(r"\g<0> ", text) if may_have_one else text


def well_formed(text: str) -> str:
    """Join surrogate pairs and replace lone halves, which JSON can carry and UTF-8 cannot."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    text = _ANSI.sub("", well_formed(text)).replace("\r\n", "\n").replace("\r", "\n")
    return _UNPRINTABLE.sub("\ufffd", text)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def one_line(text: str, limit: int = 300) -> str:
    return shorten(" ".join(printable(text[: limit * 20]).split()), limit)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def quote_each(items: Iterable[str]) -> str:
    return ", ".join(f"“{item}”" for item in items)


def slug(text: str, limit: int = 60) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:limit].strip("-")


def name_words(name: str) -> list[str]:
    """The lower-case words of an identifier: `X-Api-Key`, `xAPIKey` and `x_api_key2` give x, api and key."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def digest(content: object, length: int = 12) -> str:
    """A stable hash of JSON-like content."""
    return hashlib.sha256(_SORTED_JSON.encode(content).encode()).hexdigest()[:length]
