"""Codes, servers, phone numbers, streets and towns, which `same_facts` compares letter by letter."""

import re
from functools import lru_cache

from evaluator.text.personal_data import letters_and_digits

# A shorter code, such as MP3 or B2B, is often a word that another wording does without.
MIN_CODE = 5

_WORD = r"[A-ZÀ-Þ][\w'-]{1,30}"
_PHONE = (
    r"(?<![\w.,:/-])(?<!\d )[+0]\d{1,4}(?: ?\(\d{1,4}\))?(?:[ /-]?\d){5,13}(?<=\d\d)"
    r"(?![.,:/]?\d|(?i: ?(?:h|hours|[ap]m|uhr|stunden)\b))"
)
MIN_PHONE_DIGITS = 9
_NAMES = (
    # SAVE10, or the NW1 of a postcode.
    r"(?<![\w/@.=-])(?:[A-Z]{2,15}\d[A-Z\d]{0,15}|[A-Z]\d[A-Z\d]{1,15})(?![\w@]|\.\w)",
    r"(?i:(?:code|coupon|voucher|código|codice|kod)(?: is| lautet)?):? [\"']?"
    r"(?!BEFORE|AFTER|FIRST|EXACTLY)((?=[A-Z-]{5})[A-Z]{2,20}(?:-[A-Z]{2,20}){0,3})(?![\w-])",
    rf"\b(?:{_WORD}er (?:Straße|Allee)|{_WORD}(?:straße|strasse|allee|gasse|straat|laan))(?= \d)",
    # A `Parkplatz` is no street, so the house number must end the clause.
    rf"\b(?:{_WORD}er (?:Weg|Platz)|{_WORD}(?:weg|platz))(?= \d{{1,3}}[a-z]?(?:,|\.?$| in ))",
    rf"\b\d{{1,5}}[A-Za-z]? ((?:{_WORD} ){{1,3}}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Square|Drive|Boulevard))\b",
    r"\b(?:[Rr]ue|[Cc]alle|[Rr]ua|[Aa]venida|[Pp]iazza|ul\.) (?:(?:d[aeiou]s?|del|la) ){0,2}"
    rf"({_WORD}(?: {_WORD}){{0,2}})",
    # A server.
    r"(?<![\w@./-])(?!www)(?:[a-z\d-]{2,63}\.){2,5}(?:com|org|net|io|eu|de|fr|es|example)\b(?![@/])",
    # The town beside a postcode.
    rf"(?:^|, )\d{{5}} (?!Euro|EUR|Punkte)({_WORD})(?=[,.]|$)",
    rf", ((?:{_WORD} )?{_WORD}),? (?=[A-Z]{{1,2}}\d[A-Z\d]? \d[A-Z]{{2}}\b|[A-Z]{{2}} \d{{5}}\b)",
)
_STREETS = {"strasse|street|str": "st", "road": "rd", "avenue": "ave", "square": "sq", "boulevard": "blvd"}


def names_in(sentence: str) -> list[str]:
    found = (match[match.lastindex or 0] for name in _NAMES for match in re.finditer(name, sentence))
    return [*dict.fromkeys([*filter(is_phone, re.findall(_PHONE, sentence)), *found])]


def is_phone(text: str) -> bool:
    return bool(re.fullmatch(r"[+\d ()/-]+", text)) and sum(map(str.isdigit, text)) >= MIN_PHONE_DIGITS


def without_phones(sentence: str) -> str:
    """Its groups of digits are no figures, since another answer may group them differently."""
    return re.sub(_PHONE, lambda found: "…" if is_phone(found[0]) else found[0], sentence)


def has_name(text: str, name: str) -> bool:
    """In any letter case and grouping, with a street abbreviated, and with or without a country's code."""
    signs = letters_and_digits(_one_spelling(name))
    forms = [_grouped(signs)]
    if is_phone(name) and name[0] == "0":
        forms += [rf"\+\d{{1,3}} ?{_grouped(signs[1:])}"]
    elif is_phone(name) and name[0] == "+":
        forms += [rf"(?<![\d+][ (-])(?<!\d \()0?{_grouped(signs[code:])}" for code in (1, 2, 3)]
    return bool(re.search(rf"(?<![a-z\d])(?:{'|'.join(forms)})(?![a-z\d])", _one_spelling(text)))


def _grouped(signs: str) -> str:
    return r"[\s./()-]{0,3}".join(signs)


@lru_cache(maxsize=64)
def _one_spelling(text: str) -> str:
    text = text.casefold().replace("(0)", "")
    for spellings, short in _STREETS.items():
        text = re.sub(rf"(?:{spellings})\b", short, text)
    return text
