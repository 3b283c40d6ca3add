"""Replacing personal details by made-up ones of the same form."""

import random
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from evaluator.checks.personal_data import Known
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
_SIGN_OF_A_DETAIL = re.compile(r"@|%40|at[\])]| dot |\d(?:\D{0,3}\d){6}|[\w-]{20}|BEGIN")
_MAILBOX_OF_A_COMPANY = re.compile(r"(?:support|help|service|sales|billing|returns|privacy)@", re.IGNORECASE)


class MadeUp:
    """For one conversation. The new values come from `seed`, so they tell nothing about the old ones."""

    def __init__(self, seed: str, counts: Counter[str], kept: Known) -> None:
        """`counts` receives the number of details of each kind."""
        self._seed, self._counts, self._kept = seed, counts, kept
        self._new: dict[str, str] = {}

    def replaced(self, text: str) -> str:
        return self._with_new(text, self._details(text))

    def expected(self, value: Any) -> Any:
        """An expectation with the details replaced that have been replaced before."""
        if isinstance(value, dict):
            return {self.expected(key): self.expected(item) for key, item in value.items()}
        if isinstance(value, list):
            return [*map(self.expected, value)]
        if not isinstance(value, str):
            return value
        return self._with_new(value, [own for own in self._details(value) if _identity(own) in self._new])

    def strangers(self, value: Any) -> Iterator[Detail]:
        """The details in an expectation that `expected` would leave, and that may be a person's."""
        if isinstance(value, dict | list):
            for item in (*value, *value.values()) if isinstance(value, dict) else value:
                yield from self.strangers(item)
            return
        for own in self._details(str(value)):
            is_replaced = isinstance(value, str) and _identity(own) in self._new
            if not (is_replaced or _MAILBOX_OF_A_COMPANY.match(own.text)):
                yield own

    def _details(self, text: str) -> list[Detail]:
        details = personal_details(text, mistyped=True) if _SIGN_OF_A_DETAIL.search(text) else []
        return [own for own in details if own not in self._kept]

    def _with_new(self, text: str, details: list[Detail]) -> str:
        due = {own.text: own for own in details}
        if not due:
            return text
        pattern = "|".join(map(re.escape, sorted(due, key=len, reverse=True)))
        return re.sub(pattern, lambda found: self._instead_of(due[found[0]]), text)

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
