"""A figure as a value, and when two are the same."""

import math
from dataclasses import dataclass
from typing import NamedTuple

# How far a conversion between systems of units, or a rough figure, may be off.
ROUNDING = 0.025


class Amount(NamedTuple):
    dimension: str
    size: float
    system: str = ""


@dataclass(frozen=True, slots=True)
class Figure:
    start: int
    end: int
    # As the reasons quote it.
    spelling: str
    # A dimension, or "number" (it has no unit), "clock", "date", "weekdays", "rate", "code" or "address".
    kind: str
    # Each way to read it: 5:00 is in the morning or the afternoon.
    amounts: tuple[Amount, ...] = ()
    # The number as written, which a number without a unit can match.
    number: float | None = None
    # The days of "weekdays", the fields of a "date", or the characters of a "code" or an "address".
    parts: frozenset[tuple[str, object]] = frozenset()
    # Words such as "one", "first" and "daily" are often no figures, so nobody has to repeat them.
    firm: bool = True
    # Whether it follows a word such as "about".
    rough: bool = False

    def implies(self, other: "Figure") -> bool:
        """Whether who says this has said the other: 1 May 2026 gives May 2026, and weekdays give Monday."""
        if "number" in {self.kind, other.kind}:
            mine, theirs = self.number, other.number
            exact = not (self.rough or other.rough) or self.kind != other.kind
            return mine is not None and theirs is not None and _close(mine, theirs, exact)
        if other.parts:
            return other.parts <= self.parts
        if {_day_count(self), _day_count(other)} == {"working", "calendar"}:
            return False
        rough = (self.rough or other.rough) and self.kind != "clock"
        return any(
            one.dimension == two.dimension
            and _close(one.size, two.size, one.system == two.system and not rough)
            for one in self.amounts
            for two in other.amounts
        )

    def is_like(self, other: "Figure") -> bool:
        """Whether both measure the same kind of thing, so that one could stand in the other's place."""
        if self.kind == other.kind == "date":
            return bool(dict(self.parts).keys() & dict(other.parts).keys())
        mine, theirs = ({amount.dimension.split()[0] for amount in one.amounts} for one in (self, other))
        return self.kind == other.kind or bool(mine & theirs)


def _close(one: float, other: float, exact: bool) -> bool:
    return math.isclose(one, other, rel_tol=1e-13 if exact else ROUNDING)


def _day_count(figure: Figure) -> str:
    spelling = figure.spelling.lower().replace("business", "working")
    return next((word for word in ("working", "calendar") if word in spelling), "")
