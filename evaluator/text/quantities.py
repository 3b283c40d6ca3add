"""Finding the quantities in a text: numbers, amounts, times, dates, weekdays, codes and addresses.

The words of all supported languages are looked for at once, so "zwei Wochen" equals "14 days".
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

from evaluator.text.dates import (
    MONTH,
    MONTH_NAME,
    PERIODIC,
    WEEKDAY,
    month_number,
    period_named,
    weekday_numbers,
)
from evaluator.text.numbers import CARDINAL, ORDINAL, SPELT, parse_number
from evaluator.text.units import TIME_UNIT_NAME, UNIT_NAME, units_named

# How far a conversion between systems of units, or an approximate number, may be off.
ROUNDING = 0.025


class Amount(NamedTuple):
    dimension: str
    size: float
    system: str = ""


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    # As it is written in the text.
    spelling: str
    # A dimension, or "number" (it has no unit), "clock", "date", "weekdays", "rate", "code" or "address".
    kind: str
    # Each way to read it: 5:00 is in the morning or the afternoon.
    amounts: tuple[Amount, ...] = ()
    # The number as written, which a number without a unit can match.
    number: float | None = None
    # The days of "weekdays", the fields of a "date", or the characters of a "code" or an "address".
    parts: frozenset[tuple[str, object]] = frozenset()
    # Words such as "one", "first" and "daily" often state no quantity, so an answer need not repeat them.
    is_definite: bool = True
    # Whether it follows a word such as "about".
    is_approximate: bool = False

    def implies(self, other: "Quantity") -> bool:
        """Whether this includes the other: 1 May 2026 implies May 2026, and "weekdays" implies Monday."""
        if "number" in {self.kind, other.kind}:
            mine, theirs = self.number, other.number
            if mine is None or theirs is None:
                return False
            exact = not (self.is_approximate or other.is_approximate) or self.kind != other.kind
            half_a_day = "clock" in {self.kind, other.kind} and abs(mine - theirs) == 12
            return half_a_day or _close(mine, theirs, exact)
        if other.parts:
            return other.parts <= self.parts
        if {_kind_of_days(self.spelling), _kind_of_days(other.spelling)} == {"working", "calendar"}:
            return False
        loose = (self.is_approximate or other.is_approximate) and self.kind != "clock"
        return any(
            first.dimension == second.dimension
            and _close(first.size, second.size, first.system == second.system and not loose)
            for first in self.amounts
            for second in other.amounts
        )

    def is_comparable(self, other: "Quantity") -> bool:
        """Whether both measure the same kind of thing, so that one could stand in the other's place."""
        if self.kind == other.kind == "date":
            return bool(dict(self.parts).keys() & dict(other.parts).keys())
        mine, theirs = ({amount.dimension.split()[0] for amount in side.amounts} for side in (self, other))
        return self.kind == other.kind or bool(mine & theirs)


def _close(first: float, second: float, exact: bool) -> bool:
    return math.isclose(first, second, rel_tol=1e-13 if exact else ROUNDING)


@lru_cache(maxsize=4096)
def _kind_of_days(spelling: str) -> str:
    kinds = {"working": _WORKING, "calendar": _CALENDAR}
    return next((kind for kind, words in kinds.items() if re.search(words, spelling.lower())), "")


_WORKING = r"business|working|werk|arbeits|ouvr\w+|hábil\w*|labora\w+|lavorativ\w|útei?[ls]|útil|robocz\w+"
_CALENDAR = r"calend\w+|kalend\w+|naturales|corridos|solari"
_DAY = rf"(?:{ORDINAL}|\b1er\b|\b(?:[0-2]?\d|3[01])(?:[o°]|\b)(?![:.,]\d))"
_YEAR = r"\b(?:1\d|20)\d\d\b"
_UNTIL = (
    r"(?: ?[-—] ?| (?:to|through|thru|until|till|bis|[aà]|au|al|até|às|alle|a las|tot(?: en met)?|t/m|do) )"
)
_AND = r"(?:and|or|&|und|oder|et|ou|[yeoi]|en|of|lub|oraz)"
_MIDNIGHT = r"(?:midnight|mitternacht|minuit|medianoche|mezzanotte|meia-noite|middernacht|północy)\b"
_HALF_DAY = r" ?[ap](?:\.m\b\.?|m\b)"
_UNIT = (
    r"[ '-]?(?:(?:business|working|calendar|full|whole|more|US|Canadian|Australian) )?"
    rf"(?:degrees? (?=[cf](?:elsius|entigrade|ahrenheit)))?(?P<unit>{UNIT_NAME})"
    rf"(?: (?!business|work|werk|arbeits|calendar\b)(?:{_WORKING}|{_CALENDAR})\b)?"
)
_CURRENCY = r"(?P<currency>(?:US|R)?\$|[€£¥₹]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|JPY|INR|PLN|BRL)) ?"
_PERIOD = "(?P<period>second|minute|hour|day|night|week|month|quarter|year|annum)"
_PER = r"(?:\b(?:per|every|each|pro|im|par|chaque|por|a[lo]|cada|ogni|elke?|co|na) |(?<=[\w€])(?<!km) ?/ ?)"
# Before such a time, 9:00 is on the 24-hour clock too.
_LATE = re.compile(r"\b(?:1[3-9]|2[0-3])[:h.][0-5]\d")
_ABOUT = re.compile(
    r"(?:\b(?:about|around|approximately|roughly|nearly|almost|etwa|rund|ca\.|circa|environ|unos|unas"
    r"|aproximadamente|cerca de|ongeveer|około|ok\.) |~ ?)$",
    re.IGNORECASE,
)
# Numbers in one language that are other words in another, and articles.
_ALSO_A_WORD = re.compile(
    r"due|once|sei|elf|neuf|sept|seize|quince|cent|mil|otto|dos|medi[ao]|ein\w*|u[nm]\w?|een"
)


def _from_match(match: re.Match[str], kind: str) -> Quantity:
    return Quantity(match.start(), match.end(), match[0], kind)


def _address(match: re.Match[str]) -> Iterator[Quantity]:
    address = re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", match[0].lower())
    yield replace(_from_match(match, "address"), parts=frozenset({("address", address)}))


def _code(match: re.Match[str]) -> Iterator[Quantity]:
    code = re.sub(r"[-+() ]", "", match[0].lower())
    number = float(code) if code.isdigit() else None
    yield replace(_from_match(match, "code"), parts=frozenset({("code", code)}), number=number)


def _idiom(match: re.Match[str]) -> Iterator[Quantity]:
    yield replace(_from_match(match, "time"), amounts=(Amount("time", 86_400),), is_definite=False)


def _date(match: re.Match[str]) -> Iterator[Quantity]:
    fields = {name: text for name, text in match.groupdict().items() if text}
    parts = {
        name: month_number(text) if name == "month" and text[0].isalpha() else parse_number(text)
        for name, text in fields.items()
    }
    number = parts.get("day", parts.get("year"))
    yield replace(_from_match(match, "date"), parts=frozenset(parts.items()), number=number)


def _slashed_date(match: re.Match[str]) -> Iterator[Quantity]:
    """3/4/2026 is in March or in April, so it holds both."""
    first, second, year = map(int, re.findall(r"\d+", match[0]))
    orders = [(day, month) for day, month in ((first, second), (second, first)) if month <= 12]
    parts = {part for day, month in orders for part in (("day", day), ("month", month))}
    quantity = replace(_from_match(match, "date"), parts=frozenset({*parts, ("year", year)}))
    yield replace(quantity, is_definite=len(orders) == 1)


def _weekdays(match: re.Match[str]) -> Iterator[Quantity]:
    days: list[int] = []
    for found in re.finditer(rf"({_UNTIL})?({WEEKDAY})", match[0], re.IGNORECASE):
        named = weekday_numbers(match[0][found.start(2) :])
        days += [(days[-1] + step) % 7 for step in range((named[0] - days[-1]) % 7)] if found[1] else []
        days += named
    yield replace(_from_match(match, "weekdays"), parts=frozenset(("weekday", day) for day in days))


def _clock(match: re.Match[str]) -> Iterator[Quantity]:
    fields, text = match.groupdict(), match[0].lower()
    hour = parse_number(fields["hour"]) if "hour" in fields else 0 if re.search(_MIDNIGHT, text) else 12
    minute = int(fields.get("minute") or 0)
    if half := fields.get("half"):
        hours = [hour % 12 + 12 * ("p" in half.lower())]
    elif "hour" not in fields or text[0] == "0" or _LATE.search(match.string, match.end(), match.end() + 40):
        hours = [hour % 24]
    else:
        hours = [hour % 12, hour % 12 + 12] if hour <= 12 else [hour % 24]
    amounts = tuple(Amount("clock", 60 * option + minute) for option in hours)
    yield replace(_from_match(match, "clock"), amounts=amounts, number=None if minute else hour % 12 or 12)


def _rate(match: re.Match[str]) -> Iterator[Quantity]:
    period = period_named(match["period"])
    size = next((unit.size for unit in units_named(period) if unit.dimension == "time"), period)
    yield replace(_from_match(match, "rate"), parts=frozenset({("rate", size)}), is_definite=False)


def _with_unit(quantity: Quantity, number: float, name: str) -> Quantity:
    amounts = tuple(
        Amount(unit.dimension, (number - unit.zero) * unit.size, unit.system) for unit in units_named(name)
    )
    return replace(
        quantity, kind=amounts[0].dimension if amounts else "number", amounts=amounts, number=number
    )


def _number(match: re.Match[str]) -> Iterator[Quantity]:
    """Both ends of a range take its unit."""
    unit = match["unit"] or match["currency"] or ""
    if match["currency"] and not units_named(unit)[0].dimension.startswith("money"):
        unit = match["currency"]
    # After a currency, "m" is a million.
    scale = 1e6 if match["currency"] and (match["unit"] or "").lower() == "m" else 1
    quantity = _from_match(match, "number")
    if match["high"]:
        yield _with_unit(replace(quantity, end=match.end("low")), parse_number(match["low"]) * scale, unit)
        yield _with_unit(
            replace(quantity, start=match.start("high")), parse_number(match["high"]) * scale, unit
        )
    else:
        number = parse_number(match["low"]) * scale * (-1 if match["minus"] else 1)
        yield _with_unit(replace(quantity, is_definite=match[0].lower() != "one"), number, unit)


def _spelt(match: re.Match[str]) -> Iterator[Quantity]:
    """Without a unit, such a word may give a number that another text has, but need not be repeated."""
    low, unit = match["low"].lower(), match["unit"] or ""
    if unit or not _ALSO_A_WORD.fullmatch(low):
        for number in map(parse_number, filter(None, (low, match["high"]))):
            quantity = replace(_from_match(match, "number"), is_definite=bool(unit) and number != 1)
            yield _with_unit(quantity, number, unit)


def _article(match: re.Match[str]) -> Iterator[Quantity]:
    number = 0.5 if match["half"] else 1.5 if match["more"] else 1
    yield _with_unit(replace(_from_match(match, "number"), is_definite=number != 1), number, match["unit"])


def _word(match: re.Match[str]) -> Iterator[Quantity]:
    word = match[0].lower()
    quantity = replace(_from_match(match, "number"), is_definite=word[0].isdigit() or word == "twice")
    if word == "half":
        yield _with_unit(quantity, 50, "%")
    else:
        yield replace(quantity, number={"once": 1, "twice": 2}.get(word) or parse_number(word))


# In order of precedence: a later pattern does not see what an earlier one matched.
_Reader = Callable[[re.Match[str]], Iterator[Quantity]]
_READERS: list[tuple[str, _Reader]] = [
    (r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\b(?:https?://|www\.)[^\s<>\"')\]]*[\w/]", _address),
    (r"\b24 ?h? ?(?:[/x]|sur?) ?(?:7|24)\b|\b7 ?j ?/ ?7\b|\ba?round[- ]the[- ]clock\b", _idiom),
    (rf"(?P<year>{_YEAR})-(?P<month>[01]\d)-(?P<day>[0-3]\d)\b", _date),
    (rf"\b[0-3]?\d[/.-][0-3]?\d[/.-]{_YEAR}", _slashed_date),
    (
        r"\b(?!\d{1,3}(?:\.\d{3})+\b(?!\.\d))v?\d+(?:\.\d+){2,5}\b"
        r"|(?<![\w.,])\+?\(?(?=(?:[-() ]{0,2}\d){8})\d+(?:[-() ]{1,2}\d+){2,6}\b",
        _code,
    ),
    (
        rf"(?P<day>{_DAY})(?:\.| of| de)? (?!(?-i:may) [a-z])(?P<month>{MONTH})"
        rf"(?:(?:,| de)? (?P<year>{_YEAR}))?",
        _date,
    ),
    (rf"(?P<month>{MONTH})(?: the)? (?P<day>{_DAY})(?: ?,? (?P<year>{_YEAR}))?", _date),
    (rf"(?P<month>{MONTH})(?:,| of| de)? (?P<year>{_YEAR})", _date),
    # "May", "march", "Mars" and "marca" are other words too.
    (rf"(?!(?-i:ma[iry])|^may |mars|marca)(?P<month>{MONTH_NAME})", _date),
    (rf"{WEEKDAY}(?:(?:{_UNTIL}|,? {_AND} |, |/){WEEKDAY}){{0,7}}", _weekdays),
    (rf"(?P<hour>\b[012]?\d|\b(?=[a-z]){CARDINAL})(?:[:.](?P<minute>[0-5]\d))?(?P<half>{_HALF_DAY})", _clock),
    (
        r"\b(?P<hour>[012]?\d)(?::| ?h ?|\.(?=\d\d(?: (?:bis|tot|en|und) [\d.]+)? (?:uhr|uur)))"
        r"(?P<minute>[0-5]\d)\b(?: ?(?:uhr|uur|h)\b)?",
        _clock,
    ),
    (r"\b(?:12 )?(?:noon|midday|midi|mediodía|mezzogiorno|meio-dia)\b|\b(?:12 )?" + _MIDNIGHT, _clock),
    (rf"{_PER}(?P<period>night|quarter|annum|{TIME_UNIT_NAME})\b", _rate),
    (rf"(?P<period>{PERIODIC})", _rate),
    (rf"(?<![\w$€£¥₹.,])(?P<year>{_YEAR})(?![.,]\d|{_UNIT})", _date),
    (r"\b\d{1,3}(?:st|nd|rd|th)\b", _word),
    (
        rf"(?P<minus>(?<![^ (])(?<!\d )-(?=\d))?(?:{_CURRENCY}|(?<![^\W_]))(?P<low>{CARDINAL})"
        rf"(?:(?:{_UNTIL}| {_AND} )(?P<high>{CARDINAL})(?(currency)|(?=[ -]?[a-z%°€])))?(?:,-)?(?:{_UNIT})?",
        _number,
    ),
    (
        rf"(?!once (?!d[ií]as|horas|meses|años))(?P<low>{SPELT})"
        rf"(?:(?:{_UNTIL}| {_AND} )(?P<high>{SPELT}))?(?:(?=[ '-]|\w{{5}}){_UNIT}|\b)",
        _spelt,
    ),
    (
        r"\b(?P<half>half )?an? (?:full |whole )?(?P<unit>minute|hour|day|week|fortnight|month|year|decade)\b"
        r"(?P<more> and a half)?",
        _article,
    ),
    (rf"{ORDINAL}|\b(?:once|twice|half)\b", _word),
]


@cache
def _patterns() -> list[tuple[re.Pattern[str], _Reader]]:
    """Compiling them takes 0.1 s, and many runs read no quantity."""
    return [(re.compile(pattern, re.IGNORECASE), read) for pattern, read in _READERS]


@lru_cache(maxsize=4096)
def quantities(text: str) -> tuple[Quantity, ...]:
    """The quantities of a plain text, in their order."""
    found: list[Quantity] = []
    rest = text
    for pattern, read in _patterns():
        found += [quantity for match in pattern.finditer(rest) for quantity in read(match)]
        rest = pattern.sub(lambda match: "\0" * len(match[0]), rest)
    found = [
        replace(
            quantity, is_approximate=bool(_ABOUT.search(text, max(0, quantity.start - 15), quantity.start))
        )
        for quantity in sorted(found, key=lambda quantity: quantity.start)
    ]
    return tuple(
        _as_rate(quantity, before, text) for before, quantity in zip([None, *found], found, strict=False)
    )


def _as_rate(quantity: Quantity, before: Quantity | None, text: str) -> Quantity:
    """In "$12 a month" and "three times a day", the last two words are no length of time."""
    period = re.fullmatch(rf"an? {_PERIOD}", quantity.spelling)
    if period and before and re.fullmatch(r" (?:\w+s )?", text[before.end : quantity.start]):
        return replace(next(_rate(period)), start=quantity.start, end=quantity.end)
    return quantity
