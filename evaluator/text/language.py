"""Which of the local models' languages a text is in. That needs the `local` extra."""

import re
from functools import cache, lru_cache
from typing import Any

import regex

from evaluator.text.sentences import without_code

LANGUAGES = {
    "en": "English",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "pl": "Polish",
}
# A text is in another language if the supported ones together are less likely than this.
MIN_PROBABILITY = 0.02
# With fewer words in lower case, a text may be a name or a term. Each sign of Chinese counts as a word.
MIN_WORDS = 3
# The characters at the start of a text that are read.
SAMPLE_LENGTH = 4000

_NOT_PROSE = re.compile(r"`[^`\n]*`|(?<!\S)(?:-|\S*[/@_=\\{}<>])\S*")
_LATIN, _OTHER_SCRIPT = regex.compile(r"\p{Latin}"), regex.compile(r"[^\p{Latin}\p{Common}]\p{M}*")
_COMMON_WORD = regex.compile(r"\p{Lo}|\b\p{Ll}{2,}")


def unsupported_language(text: str) -> str | None:
    """The ISO 639 code of the text's language, unless it is one of LANGUAGES or too short to tell."""
    ranked = _ranked(text)
    supported = sum(probability for code, probability in ranked if code in LANGUAGES)
    return ranked[0][0] if ranked and supported < MIN_PROBABILITY else None


def is_english(*texts: str) -> bool:
    """Whether the texts may be English, alone and together. So may one that is too short to tell."""
    return all(dict(_ranked(text)).get("en", 1) >= MIN_PROBABILITY for text in (*texts, " ".join(texts)))


def differ_in_language(first: str, second: str) -> bool:
    """False where either text is too short to tell."""
    likeliest = (
        next((code for code, _ in _ranked(text) if code in LANGUAGES), "") for text in (first, second)
    )
    return len({*likeliest} - {""}) == 2


def prose_of(text: str) -> tuple[str, int]:
    """The part of a text that shows its language, and its words. It is empty if they are too few."""
    prose = _NOT_PROSE.sub(" ", without_code(text[:SAMPLE_LENGTH]))
    # A few quoted words in another script would outweigh all the rest.
    if len(_LATIN.findall(prose)) > 3 * len(_OTHER_SCRIPT.findall(prose)):
        prose = _OTHER_SCRIPT.sub("", prose)
    words = len(_COMMON_WORD.findall(prose))
    return prose if words >= MIN_WORDS else "", words


@lru_cache(maxsize=256)
def _ranked(text: str) -> list[tuple[str, float]]:
    return list(_identifier().rank(prose)) if (prose := prose_of(text)[0]) else []


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
