"""Numbers in digits and in English words."""

import re

_SMALL = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """
first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
"""
_UNITS = {word: value for value, word in enumerate(_SMALL.split())}
_DECADES = {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_PLACES = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_VALUES = _UNITS | _DECADES | _PLACES
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "bn": 1e9}

_BELOW_100 = rf"(?:(?:{'|'.join(_DECADES)})(?:[- ](?:{'|'.join([*_UNITS][1:10])}))?|{'|'.join(_UNITS)})\b"
_SCALE = rf"(?:[- ](?:{'|'.join(_SCALES)})\b){{1,2}}"
_DIGITS = (
    r"(?:[1-9]\d{0,2}(?:,\d{3}){1,6}(?!\d)(?:\.\d{1,9})?|\d{1,20}(?:[.,]\d{1,2}(?!\d)|\.\d{3,9})?)(?!\d)"
)

CARDINAL = (
    rf"(?:{_DIGITS}(?:{_SCALE}|k\b| ?bn\b)?"
    rf"|\b(?:a|{_BELOW_100}){_SCALE}(?:(?: and)? {_BELOW_100}(?:{_SCALE})?){{0,4}}"
    rf"|\b{_BELOW_100})(?: and a half)?"
)
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|\b(?:(?:twenty|thirty)[- ])?(?:{'|'.join(_PLACES)}))\b"


def value(numeral: str) -> float:
    """The value of a text that matches CARDINAL or ORDINAL."""
    total = group = 0.0
    for token in re.findall(r"[\d.,]+|[a-z]+", numeral.lower()):
        scale = _SCALES.get(token) or _SHORT_SCALES.get(token)
        if token[0].isdigit():
            group += float(re.sub(r",(?=\d{3})", "", token).replace(",", "."))
        elif scale and scale < 1000:
            group = (group or 1) * scale
        elif scale:
            total, group = total + (group or 1) * scale, 0
        else:
            group += 0.5 if token == "half" else _VALUES.get(token, 0)
    return total + group
