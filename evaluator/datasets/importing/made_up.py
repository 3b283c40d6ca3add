"""Replacing personal details by made-up ones of the same form."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable
from typing import Any

from evaluator.text.personal_data import (
    CARD,
    EMAIL,
    IBAN,
    PHONE,
    Detail,
    card_remainder,
    comparable,
    iban_remainder,
    letters_and_digits,
    personal_details,
)

# The digits at the end of a phone number that are replaced. It may come with its country's code, or without.
PHONE_DIGITS = 7

# Without one of these, a text holds no detail. Most hold none, and looking takes long.
_SIGN_OF_A_DETAIL = re.compile(r"@|at[\])]|\d(?:\D{0,3}\d){6}|[\w-]{20}|BEGIN")


class MadeUp:
    """For one conversation. The new values come from `seed`, so they tell nothing about the old ones."""

    def __init__(self, seed: str, counts: Counter[str]) -> None:
        """`counts` receives the number of details of each kind."""
        self._seed, self._counts = seed, counts
        self._new: dict[str, str] = {}

    def replaced(self, text: str, *, only_known: bool = False) -> str:
        details = personal_details(text) if _SIGN_OF_A_DETAIL.search(text) else []
        due = {own.text: own for own in details if not only_known or _identity(own) in self._new}
        if not due:
            return text
        pattern = "|".join(map(re.escape, sorted(due, key=len, reverse=True)))
        return re.sub(pattern, lambda found: self._instead_of(due[found[0]]), text)

    def in_expectations(self, value: Any) -> Any:
        """A detail that the user did not give is likely the company's own, which the bot must give."""
        if isinstance(value, dict):
            return {key: self.in_expectations(item) for key, item in value.items()}
        if isinstance(value, list):
            return [*map(self.in_expectations, value)]
        return self.replaced(value, only_known=True) if isinstance(value, str) and self._new else value

    def _instead_of(self, detail: Detail) -> str:
        if (identity := _identity(detail)) not in self._new:
            self._counts[detail.kind] += 1
            chance = random.Random(f"{self._seed}/{len(self._new)}")
            self._new[identity] = _make_up(detail, chance)
        new = self._new[identity]
        if detail.kind == EMAIL:
            return new
        # The new signs go into the places of the last old ones, so that spaces and dashes stay.
        signs = [*new]
        return re.sub(r"[^\W_]", lambda old: signs.pop() if signs else old[0], detail.text[::-1])[::-1]


def _identity(detail: Detail) -> str:
    return comparable(detail)[-PHONE_DIGITS:] if detail.kind == PHONE else comparable(detail)


def _make_up(detail: Detail, chance: random.Random) -> str:
    """An address, or the letters and digits that replace the last ones of a number or a key."""
    old = letters_and_digits(detail.text).upper()

    def like(signs: str) -> str:
        kinds = (string.digits, string.ascii_uppercase, string.ascii_lowercase)
        return "".join(
            chance.choice(next((kind for kind in kinds if sign in kind), kinds[0])) for sign in signs
        )

    def valid(make: Callable[[], str], is_valid: Callable[[str], bool]) -> str:
        return next(new for new in iter(make, None) if is_valid(new))

    if detail.kind == EMAIL:
        return f"user{like('0000')}@example.com"
    if detail.kind == PHONE:
        return f"5550{like('000')}"
    if detail.kind == CARD:
        return valid(lambda: old[:2] + like(old[2:]), lambda new: not card_remainder(new))
    if detail.kind == IBAN:
        return valid(lambda: old[:2] + like(old[2:]), lambda new: iban_remainder(new) == 1)
    # A key keeps its prefix, such as `sk-` or `ghp_`.
    return like(re.sub(r"^[A-Za-z]{2,6}[-_]|[\W_]", "", detail.text))
