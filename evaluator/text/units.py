"""Units of measure and currencies."""

import re
from functools import lru_cache
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float
    # Conversions between systems are rounded: a month is 30 days, and 2 kg are 4.4 lb.
    system: str = ""
    zero: float = 0


_DAY = 86_400
# Each name is a pattern, which may be followed by an s. A star stands for any ending.
_TABLE = {
    "ms millisecond": Unit("time", 0.001),
    "sec second sekund* seconde second[io] segundo": Unit("time", 1),
    "min minut[aeoiyę]? minuten minuut minutach minütig*": Unit("time", 60),
    "h hr hour std stunden? stündig* heure hora or[ae] uur uren godz godzin*": Unit("time", 3600),
    # "9 heures" is a time of day or a length of time.
    "h uhr heure hora uur": Unit("clock", 60),
    "day (?:werk|arbeits|bankarbeits|kalender)?(?:(?!tags)t[aä]g(?:en?|ig*)?|dag(?:en)?) daagse? jour"
    " d[ií]a giorn[io] dni dnia(?:ch)? dzień dniow*": Unit("time", _DAY),
    "wk week wochen? wöchig* semaine semana settiman[ae] weken tydzień tygodni*": Unit("time", 7 * _DAY),
    "fortnight": Unit("time", 14 * _DAY),
    "(?-i:mo) month monat(?:en?|ig*)? mois m[eê]s mes[ei] maand(?:en)? miesi[ąę]c(?!znie)*": Unit(
        "time", 365 * _DAY / 12, "calendar"
    ),
    "yr year jahr(?:en?)? jährig* an année a[ñn]o ann[io] jaar jaren roku? lat[a]? latach letni*": Unit(
        "time", 365 * _DAY, "calendar"
    ),
    "decade": Unit("time", 3650 * _DAY, "calendar"),
    "mcg microgram": Unit("mass", 1e-6),
    "mg milligram": Unit("mass", 0.001),
    "g gram gramm[eio]? gram[ao] gramów": Unit("mass", 1),
    "kg kilo chil[io] (?:k|ch|qu)ilogram* quilo": Unit("mass", 1000),
    "tonne ton": Unit("mass", 1e6),
    "oz ounce": Unit("mass", 28.35, "imperial"),
    "lb pound": Unit("mass", 453.6, "imperial"),
    "mm mill?[ií]m[eè]t*": Unit("length", 0.001),
    "cm [cz]ent[iíy]m[eè]t*": Unit("length", 0.01),
    "m m[eè]tre metern? metr[ioy] metrów": Unit("length", 1),
    "km (?:k|ch|qu)il[oóô]m[eè]t*": Unit("length", 1000),
    "inch inches": Unit("length", 0.0254, "imperial"),
    "ft foot feet": Unit("length", 0.3048, "imperial"),
    "yd yard": Unit("length", 0.9144, "imperial"),
    "mi mile": Unit("length", 1609.344, "imperial"),
    "ml millilitre milliliter": Unit("volume", 0.001),
    "cl": Unit("volume", 0.01),
    "l litr[eioy] litern? litrów": Unit("volume", 1),
    "gal gallon": Unit("volume", 3.785, "imperial"),
    "km/h kph": Unit("speed", 1),
    "mph": Unit("speed", 1.609, "imperial"),
    "kb kilobyte": Unit("data", 1e3, "kilo"),
    "mb mib (?-i:Mo) megabyte": Unit("data", 1e6, "mega"),
    "gb gib (?-i:Go) giga gigabyte": Unit("data", 1e9, "giga"),
    "tb tib terabyte": Unit("data", 1e12, "tera"),
    "kbps": Unit("bandwidth", 1e3),
    "mbps mbit/s mb/s mbit megabit": Unit("bandwidth", 1e6),
    "gbps gbit/s gb/s gbit gigabit": Unit("bandwidth", 1e9),
    "w watt": Unit("power", 1),
    "kw kilowatt": Unit("power", 1000),
    "v volt": Unit("voltage", 1),
    "°\\s?c celsius centigrade ° degree grad[io]? degré grau graden stopni": Unit("temperature", 1),
    "°\\s?f fahrenheit ° degree": Unit("temperature", 5 / 9, "imperial", zero=32),
    "% per\\s?cent pro[cz]ent pour\\scent por\\sci?ento per\\s?cento": Unit("share", 1),
    "[$] us[$] usd d[oó]ll?ar[ei]? dolarów buck": Unit("money USD", 1),
    "[$] cad dollar": Unit("money CAD", 1),
    "[$] aud dollar": Unit("money AUD", 1),
    "€ eur euro": Unit("money EUR", 1),
    "£ gbp pound quid": Unit("money GBP", 1),
    "¥ jpy yen": Unit("money JPY", 1),
    "¥ cny yuan": Unit("money CNY", 1),
    "₹ inr rupee": Unit("money INR", 1),
    "chf franc franken franchi": Unit("money CHF", 1),
    "zł pln złot* zlot[yi]": Unit("money PLN", 1),
    "groszy": Unit("money PLN", 0.01),
    "r[$] brl reais": Unit("money BRL", 1),
    "[$] mxn peso": Unit("money MXN", 1),
    "cent": Unit("money USD", 0.01),
    "cent eurocent centime c[éê]ntimo centesimi": Unit("money EUR", 0.01),
    "pence": Unit("money GBP", 0.01),
}

_PATTERNS = {
    "|".join(name.replace("*", r"\w*") + "s?" * (len(name) > 1) for name in names.split()): unit
    for names, unit in _TABLE.items()
}
# "An" is a year only in French.
_NOT_AN_ARTICLE = r"(?!(?<!\b1 )(?<!\bun )(?<!\bpar )an\b)"
# A name that is the start of another, as "km" is of "km/h", does not match there.
UNIT_NAME = rf"{_NOT_AN_ARTICLE}(?:{'|'.join(_PATTERNS)})(?![^\W\d]|(?<=km)/h|(?<=[bt])/s\b|(?<=°) ?[cf]\b)"
TIME_UNIT_NAME = "|".join(pattern for pattern, unit in _PATTERNS.items() if unit.dimension == "time")


@lru_cache(maxsize=1024)
def units_named(name: str) -> tuple[Unit, ...]:
    """A name may have several meanings: a pound is a weight or money."""
    return tuple(unit for pattern, unit in _PATTERNS.items() if re.fullmatch(pattern, name, re.IGNORECASE))
