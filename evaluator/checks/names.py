"""Codes, phone numbers and the names in a postal address. `same_facts` compares them letter by letter."""

import re

from evaluator.text.personal_data import letters_and_digits

# A shorter code, such as MP3 or B2B, is often a word that another wording does without.
MIN_CODE = 5

_WORD = r"[A-ZÀ-Þ][\w'-]{1,30}"
_PHONE = r"(?<![\w.,:/-])(?<!\d )[+0]\d(?:[ ()/-]{0,2}\d){7,14}(?![.,:]?\d)"
_NAMES = (
    _PHONE,
    # SAVE10, or the NW1 of a postcode.
    r"(?<![\w/@.=-])(?:[A-Z]{2,15}\d[A-Z\d]{0,15}|[A-Z]\d[A-Z\d]{1,15})(?![\w@]|\.\w)",
    r"(?i:(?:code|coupon|voucher|código|codice|kod)(?: is| lautet)?):? [\"']?([A-Z]{5,20})(?![\w-])",
    rf"\b(?:{_WORD}er (?:Straße|Str\.|Weg|Platz|Allee)"
    rf"|{_WORD}(?:straße|strasse|str\.|weg|platz|allee|gasse|straat|laan))"
    r"(?= \d{1,3}[a-z]?(?:,|\.?$| in ))",
    rf"\b\d{{1,5}}[A-Za-z]? ((?:{_WORD} ){{1,3}}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Square|Drive|Boulevard))\b",
    rf"\b(?:[Rr]ue|[Cc]alle|[Rr]ua|[Aa]venida|[Pp]iazza|ul\.) (?:(?:d[aeiou]s?|del|la) ){{0,2}}{_WORD}",
    # The town after a postcode.
    rf"(?:^|, )\d{{5}} (?!Euro|EUR|Punkte)({_WORD})(?=[,.]|$)",
)
_STREETS = {"strasse|street|str": "st", "road": "rd", "avenue": "ave", "square": "sq", "boulevard": "blvd"}


def names_in(sentence: str) -> list[str]:
    found = (match[match.lastindex or 0] for name in _NAMES for match in re.finditer(name, sentence))
    return [*dict.fromkeys(found)]


def without_phones(sentence: str) -> str:
    """Its groups of digits are no figures, since another answer may group them differently."""
    return re.sub(_PHONE, "…", sentence)


def has_name(text: str, name: str) -> bool:
    """In any letter case and grouping, and with a street written out or abbreviated."""
    signs = r"[\s./()-]{0,3}".join(letters_and_digits(_one_spelling(name)))
    return bool(re.search(rf"(?<![a-z\d]){signs}(?![a-z\d])", _one_spelling(text)))


def _one_spelling(text: str) -> str:
    text = text.casefold().replace("(0)", "")
    for spellings, short in _STREETS.items():
        text = re.sub(rf"(?:{spellings})\b", short, text)
    return text
