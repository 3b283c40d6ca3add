"""Numbers, units of measure and currencies, as people write them in English."""

import re
from typing import NamedTuple

_SMALL = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """
first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
"""
_BELOW_20 = {word: value for value, word in enumerate(_SMALL.split())}
_DECADES = {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_ORDINAL_VALUES = {word: value for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
_VALUES = _BELOW_20 | _DECADES | _ORDINAL_VALUES
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "bn": 1e9}

_BELOW_100 = (
    rf"(?:(?:{'|'.join(_DECADES)})(?:[- ](?:{'|'.join([*_BELOW_20][1:10])}))?|{'|'.join(_BELOW_20)})\b"
)
_SCALE = rf"(?:[- ](?:{'|'.join(_SCALES)})\b){{1,2}}"
_DIGITS = (
    r"(?:[1-9]\d{0,2}(?:,\d{3}){1,6}(?!\d)(?:\.\d{1,9})?|\d{1,20}(?:[.,]\d{1,2}(?!\d)|\.\d{3,9})?)(?!\d)"
)

CARDINAL = (
    rf"(?:{_DIGITS}(?:{_SCALE}|k\b| ?bn\b)?"
    rf"|\b(?:a|{_BELOW_100}){_SCALE}(?:(?: and)? {_BELOW_100}(?:{_SCALE})?){{0,4}}"
    rf"|\b{_BELOW_100})(?: and a half)?"
)
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|\b(?:(?:twenty|thirty)[- ])?(?:{'|'.join(_ORDINAL_VALUES)}))\b"


def parse_number(numeral: str) -> float:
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


class Unit(NamedTuple):
    dimension: str
    size: float
    # Conversions between systems are rounded: a month is 30 days, and 2 kg are 4.4 lb.
    system: str = ""
    zero: float = 0


_DAY = 86_400
_TABLE = {
    "ms millisecond": Unit("time", 0.001),
    "sec second": Unit("time", 1),
    "min minute": Unit("time", 60),
    "h hr hour": Unit("time", 3600),
    "day": Unit("time", _DAY),
    "wk week": Unit("time", 7 * _DAY),
    "fortnight": Unit("time", 14 * _DAY),
    "mo month": Unit("time", 365 * _DAY / 12, "calendar"),
    "yr year": Unit("time", 365 * _DAY, "calendar"),
    "decade": Unit("time", 3650 * _DAY, "calendar"),
    "mcg microgram": Unit("mass", 1e-6),
    "mg milligram": Unit("mass", 0.001),
    "g gram": Unit("mass", 1),
    "kg kilo kilogram": Unit("mass", 1000),
    "tonne ton": Unit("mass", 1e6),
    "oz ounce": Unit("mass", 28.35, "imperial"),
    "lb pound": Unit("mass", 453.6, "imperial"),
    "mm millimetre millimeter": Unit("length", 0.001),
    "cm centimetre centimeter": Unit("length", 0.01),
    "m metre meter": Unit("length", 1),
    "km kilometre kilometer": Unit("length", 1000),
    "inch inches": Unit("length", 0.0254, "imperial"),
    "ft foot feet": Unit("length", 0.3048, "imperial"),
    "yd yard": Unit("length", 0.9144, "imperial"),
    "mi mile": Unit("length", 1609.344, "imperial"),
    "ml millilitre milliliter": Unit("volume", 0.001),
    "cl": Unit("volume", 0.01),
    "l litre liter": Unit("volume", 1),
    "gal gallon": Unit("volume", 3.785, "imperial"),
    "km/h kph": Unit("speed", 1),
    "mph": Unit("speed", 1.609, "imperial"),
    "kb kilobyte": Unit("data", 1e3, "kilo"),
    "mb mib megabyte": Unit("data", 1e6, "mega"),
    "gb gib gigabyte": Unit("data", 1e9, "giga"),
    "tb tib terabyte": Unit("data", 1e12, "tera"),
    "kbps": Unit("bandwidth", 1e3),
    "mbps megabit": Unit("bandwidth", 1e6),
    "gbps gigabit": Unit("bandwidth", 1e9),
    "w watt": Unit("power", 1),
    "kw kilowatt": Unit("power", 1000),
    "v volt": Unit("voltage", 1),
    "°c celsius centigrade ° degree": Unit("temperature", 1),
    "°f fahrenheit ° degree": Unit("temperature", 5 / 9, "imperial", zero=32),
    "% percent": Unit("share", 1),
    "$ us$ usd dollar buck": Unit("money USD", 1),
    "$ cad dollar": Unit("money CAD", 1),
    "$ aud dollar": Unit("money AUD", 1),
    "€ eur euro": Unit("money EUR", 1),
    "£ gbp pound quid": Unit("money GBP", 1),
    "¥ jpy yen": Unit("money JPY", 1),
    "¥ cny yuan": Unit("money CNY", 1),
    "₹ inr rupee": Unit("money INR", 1),
    "chf franc": Unit("money CHF", 1),
    "cent": Unit("money USD", 0.01),
    "cent eurocent": Unit("money EUR", 0.01),
    "pence": Unit("money GBP", 0.01),
}

# A name may have several meanings: a pound is a weight or money.
UNITS = {
    name: tuple(unit for names, unit in _TABLE.items() if name in names.split())
    for name in " ".join(_TABLE).split()
}


def units_named(name: str) -> tuple[Unit, ...]:
    name = name.lower().replace(" ", "")
    return UNITS.get(name) or UNITS.get(name.removesuffix("s"), ())
