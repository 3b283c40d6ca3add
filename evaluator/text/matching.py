"""Comparing text as a reader would: without regard to case, Unicode form, quotes or emphasis."""

import re
import unicodedata

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′‹›", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
# Asterisks between digits multiply, and underscores inside a word belong to a name. Each branch looks back
# only after its first mark, which lets the search skip the text in between.
_EMPHASIS = re.compile(r"\*(?<![\d*].)\**+|\*(?<!\*.)\**+(?!\d)|``*+|~~|_(?<!\w.)_*+|_(?<!_.)_*+(?!\w)")
_NOT_PROSE = re.compile(
    r"(?:https?://|www\.)[^\s?？؟]*+(?:\?[^\s)\]>]+)?|\]\([^\s)\]]*+\)|```.*?```", re.DOTALL
)


def without_emphasis(text: str) -> str:
    return _EMPHASIS.sub("", text)


def _normalized(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return without_emphasis(text)


def plain(text: str) -> str:
    return " ".join(_normalized(text).split())


def fold(text: str) -> str:
    return plain(text).casefold()


def fold_lines(text: str) -> str:
    """Like `fold`, but the lines stay apart."""
    lines = (" ".join(line.split()) for line in _normalized(text).casefold().splitlines())
    return "\n".join(filter(None, lines))


def has_question(text: str) -> bool:
    return re.search("[?？؟]", _NOT_PROSE.sub(" ", text)) is not None


def unfenced(text: str) -> str:
    """The content of a Markdown code fence that holds the whole text, or else the text."""
    text = text.strip()
    if text.startswith("```") and text.endswith("```") and "\n" in text:
        return text[text.index("\n") : -3].strip()
    return text
