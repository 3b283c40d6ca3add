"""Comparing the quantities of two texts."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from evaluator.text.quantities import Quantity, quantities
from evaluator.text.words import content_stems


class Conflict(NamedTuple):
    # A quantity that the other text lacks, and the one that it has instead.
    wanted: Quantity
    actual: Quantity


def is_given(quantity: Quantity, others: Iterable[Quantity]) -> bool:
    others = list(others)
    if quantity.kind == "weekdays":
        return quantity.parts <= {day for other in others for day in other.parts}
    return any(other.implies(quantity) for other in others)


def missing_quantities(statement: str, text: str) -> list[Quantity]:
    """The quantities of the statement that the text does not give."""
    return [quantity for quantity in quantities(statement) if not is_given(quantity, quantities(text))]


def find_conflict(
    statement: str, text: str, known: Sequence[Quantity] = (), granted: Sequence[Quantity] = ()
) -> Conflict | None:
    """A quantity of the statement for which the text gives a different one.

    The `known` quantities do not count as different ones, and the text need not give the `granted` ones.
    """
    known = [*quantities(statement), *known]
    candidates = [
        quantity
        for quantity in quantities(text)
        if quantity.kind == "weekdays" or not is_given(quantity, known)
    ]
    conflicts = [
        Conflict(quantity, candidate)
        for quantity in missing_quantities(statement, text)
        if not is_given(quantity, granted)
        for candidate in candidates
        if (quantity.is_definite or candidate.is_definite or quantity.kind == candidate.kind == "rate")
        and _describe_the_same(quantity, statement, candidate, text)
    ]
    return max(conflicts, key=lambda pair: pair.wanted.number == pair.actual.number, default=None)


def find_misstatement(wanted: str, answer: str, question: str, reference: str) -> Conflict | None:
    """A quantity in a sentence of the reference that the answer changes, widens, or gives as one option."""
    known = [*quantities(question), *quantities(reference)]
    extra = [quantity for quantity in quantities(answer) if not is_given(quantity, known)]
    adjacent = [pair for pair in pairwise(quantities(answer)) if _are_alternatives(*pair, answer)]
    alternatives = [*adjacent, *((second, first) for first, second in adjacent)]
    for quantity in quantities(wanted):
        # Monday to Saturday includes Monday to Friday, and is wrong all the same.
        wider = [days for days in extra if quantity.kind == "weekdays" and quantity.parts < days.parts]
        beside = [alt for same, alt in alternatives if same.implies(quantity) and not is_given(alt, known)]
        if wider or beside:
            return Conflict(quantity, [*wider, *beside][0])
    return find_conflict(wanted, answer, known, quantities(question))


def _are_alternatives(first: Quantity, second: Quantity, text: str) -> bool:
    """As in "14 or 30 days", but not in "30 days, or 60 days for members"."""
    qualified = text[second.end : second.end + 2].strip().isalpha()
    return first.kind == second.kind and text[first.end : second.start] == " or " and not qualified


def find_omission(reference: str, answer: str, question: str) -> Quantity | None:
    """A quantity of the reference, if the answer gives none of them. A date may lack its year or its day."""
    needed = [quantity for quantity in missing_quantities(reference, question) if quantity.is_definite]
    dates = [date for date in quantities(answer) if date.kind == "date" and len(date.parts) > 1]
    given = any(is_given(item, quantities(answer)) or any(map(item.implies, dates)) for item in needed)
    return needed[0] if needed and not given else None


def _describe_the_same(quantity: Quantity, statement: str, candidate: Quantity, text: str) -> bool:
    if quantity.kind == candidate.kind == "date":
        mine, theirs = dict(quantity.parts), dict(candidate.parts)
        return any(mine[field] != theirs[field] for field in mine.keys() & theirs.keys())
    if quantity.kind == candidate.kind == "number":
        alone = quantity.spelling == statement.rstrip(".")
        return alone or bool(_neighbours(quantity, statement) & _neighbours(candidate, text))
    return quantity.is_comparable(candidate)


def _neighbours(quantity: Quantity, text: str) -> frozenset[str]:
    """What a number counts or labels: the word before it and the two after."""
    before, after = text[max(0, quantity.start - 40) : quantity.start], text[quantity.end : quantity.end + 80]
    around = [*before.split()[-1:], *after.split()[:2]]
    return content_stems(" ".join(around))


def respell(text: str, other: str) -> str:
    """The text with its quantities spelled as in `other`. A model cannot tell that 7 days are a week."""
    pieces, end = [], 0
    for quantity in quantities(text):
        same = [
            form
            for form in quantities(other)
            if form.implies(quantity) and quantity.implies(form) and _is_whole(form)
            if form.is_comparable(quantity) or "clock" in {form.kind, quantity.kind}
        ]
        if same and _is_whole(quantity):
            pieces += [text[end : quantity.start], same[0].spelling]
            end = quantity.end
    return "".join(pieces) + text[end:]


def with_days_of(text: str, claim: str) -> str:
    """Put the claim's weekdays in place of a range that holds them. A model cannot tell that it does."""
    days = [quantity for quantity in quantities(claim) if quantity.kind == "weekdays"]
    for quantity in reversed(quantities(text) if days else ()):
        if quantity.kind == "weekdays" and quantity.implies(days[0]):
            text = text[: quantity.start] + days[0].spelling + text[quantity.end :]
    return text


def _is_whole(quantity: Quantity) -> bool:
    """False for one end of a range."""
    return quantity.end - quantity.start == len(quantity.spelling)


def replaced_words(statement: str, text: str, question: str) -> tuple[str, str] | None:
    """If the text is a near-copy of the statement: words that it replaces, and what it has instead."""
    ours, theirs = (re.findall(r"[^\W_]+", side) for side in (statement, text))
    matcher = SequenceMatcher(None, [*map(str.lower, ours)], [*map(str.lower, theirs)], autojunk=False)
    if 2 * sum(block.size for block in matcher.get_matching_blocks()) < len(ours):
        return None
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        # At either end of the statement, the text may run on.
        other = theirs[other_start:other_end]
        old, new = " ".join(ours[start:end]), " ".join(other[-3:] if start == 0 else other[:3])
        lost = content_stems(old) - content_stems(text) - content_stems(question)
        added = content_stems(new) - content_stems(statement) - content_stems(question)
        if change == "replace" and end - start <= 4 and lost and added:
            return old, new
    return None
