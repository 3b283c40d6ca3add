"""Holding the figures of one text against those of another."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from evaluator.text.quantities import figures
from evaluator.text.values import Figure
from evaluator.text.words import content


class Clash(NamedTuple):
    # A figure that the other text lacks, and the one that it has instead.
    wanted: Figure
    instead: Figure


def is_given(figure: Figure, others: Iterable[Figure]) -> bool:
    others = list(others)
    if figure.kind == "weekdays":
        return figure.parts <= {day for other in others for day in other.parts}
    return any(other.implies(figure) for other in others)


def lacking(statement: str, text: str) -> list[Figure]:
    """The figures of the statement that the text does not give."""
    return [figure for figure in figures(statement) if not is_given(figure, figures(text))]


def clash(
    statement: str, text: str, known: Sequence[Figure] = (), granted: Sequence[Figure] = ()
) -> Clash | None:
    """A figure of the statement in whose place the text has another.

    `known` figures are no rivals, and the text need not give the `granted` ones.
    """
    known = [*figures(statement), *known]
    rivals = [figure for figure in figures(text) if figure.kind == "weekdays" or not is_given(figure, known)]
    clashes = [
        Clash(figure, rival)
        for figure in lacking(statement, text)
        if not is_given(figure, granted)
        for rival in rivals
        if (figure.firm or rival.firm or figure.kind == rival.kind == "rate")
        and _compete(figure, statement, rival, text)
    ]
    return max(clashes, key=lambda one: one.wanted.number == one.instead.number, default=None)


def misstated(wanted: str, answer: str, question: str, reference: str) -> Clash | None:
    """A figure of one sentence of the reference that the answer replaces, widens or hedges."""
    known = [*figures(question), *figures(reference)]
    extra = [figure for figure in figures(answer) if not is_given(figure, known)]
    adjacent = [pair for pair in pairwise(figures(answer)) if _are_alternatives(*pair, answer)]
    alternatives = [*adjacent, *((second, first) for first, second in adjacent)]
    for figure in figures(wanted):
        # Monday to Saturday includes Monday to Friday, and is wrong all the same.
        wider = [one for one in extra if figure.kind == "weekdays" and figure.parts < one.parts]
        beside = [one for same, one in alternatives if same.implies(figure) and not is_given(one, known)]
        if wider or beside:
            return Clash(figure, [*wider, *beside][0])
    return clash(wanted, answer, known, figures(question))


def _are_alternatives(first: Figure, second: Figure, text: str) -> bool:
    """As in "14 or 30 days", but not in "30 days, or 60 days for members"."""
    qualified = text[second.end : second.end + 2].strip().isalpha()
    return first.kind == second.kind and text[first.end : second.start] == " or " and not qualified


def omitted(reference: str, answer: str, question: str) -> Figure | None:
    """A figure of the reference, if the answer gives none of them. A date may lack its year or its day."""
    needed = [one for one in figures(reference) if one.firm and not is_given(one, figures(question))]
    dates = [one for one in figures(answer) if one.kind == "date" and len(one.parts) > 1]
    given = any(is_given(one, figures(answer)) or any(map(one.implies, dates)) for one in needed)
    return needed[0] if needed and not given else None


def _compete(figure: Figure, statement: str, rival: Figure, text: str) -> bool:
    if figure.kind == rival.kind == "date":
        mine, theirs = dict(figure.parts), dict(rival.parts)
        return any(mine[field] != theirs[field] for field in mine.keys() & theirs.keys())
    if figure.kind == rival.kind == "number":
        alone = figure.spelling == statement.rstrip(".")
        return alone or bool(_neighbours(figure, statement) & _neighbours(rival, text))
    return figure.is_like(rival)


def _neighbours(figure: Figure, text: str) -> frozenset[str]:
    """What a number counts or labels: the word before it and the two after."""
    before, after = text[max(0, figure.start - 40) : figure.start], text[figure.end : figure.end + 80]
    around = [*before.split()[-1:], *after.split()[:2]]
    return content(" ".join(around))


def respelled(text: str, other: str) -> str:
    """The text with its figures spelled as in `other`, because a model cannot tell that 7 days are a week."""
    pieces, end = [], 0
    for figure in figures(text):
        same = [one for one in figures(other) if one.implies(figure) and figure.implies(one)]
        same = [
            one
            for one in same
            if _is_whole(one) and (one.is_like(figure) or "clock" in {one.kind, figure.kind})
        ]
        if same and _is_whole(figure):
            pieces += [text[end : figure.start], same[0].spelling]
            end = figure.end
    return "".join(pieces) + text[end:]


def with_days_of(text: str, claim: str) -> str:
    """The text with the claim's weekdays in place of a range that holds them, which a model cannot see."""
    days = [figure for figure in figures(claim) if figure.kind == "weekdays"]
    for figure in reversed(figures(text) if days else ()):
        if figure.kind == "weekdays" and figure.implies(days[0]):
            text = text[: figure.start] + days[0].spelling + text[figure.end :]
    return text


def _is_whole(figure: Figure) -> bool:
    """Not one end of a range."""
    return figure.end - figure.start == len(figure.spelling)


def without_figures(text: str) -> str:
    for figure in reversed(figures(text)):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    return text


def swapped(statement: str, text: str, question: str) -> tuple[str, str] | None:
    """Words of the statement, and the others that a near-copy of it has in their place."""
    ours, theirs = (re.findall(r"[^\W_]+", one) for one in (statement, text))
    matcher = SequenceMatcher(None, [*map(str.lower, ours)], [*map(str.lower, theirs)], autojunk=False)
    if 2 * sum(block.size for block in matcher.get_matching_blocks()) < len(ours):
        return None
    for change, start, end, other_start, other_end in matcher.get_opcodes():
        # At either end of the statement, the text may run on.
        other = theirs[other_start:other_end]
        old, new = " ".join(ours[start:end]), " ".join(other[-3:] if start == 0 else other[:3])
        lost = content(old) - content(text) - content(question)
        if (
            change == "replace"
            and end - start <= 4
            and lost
            and content(new) - content(statement) - content(question)
        ):
            return old, new
    return None
