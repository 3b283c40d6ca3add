"""Which questions are worth keeping. These rules need no model."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from evaluator.checks.local.comparison import is_given
from evaluator.text.matching import fold, plain
from evaluator.text.quantities import figures
from evaluator.text.words import (
    NEGATORS,
    affirmed,
    clauses,
    coverage,
    negates,
    polarity,
    words,
)

# The share of a quotation's words that must stand in the section, in their order.
QUOTED = 0.8
# The share of what a reference adds to its question that the passage must hold.
SUPPORTED = 0.6
# The share of a clause's words that another on the same point holds.
SAME_POINT = 0.75
# The share of their words that two alike questions, or their answers, have in common.
ALIKE = 0.5

# In scripts without spaces, each character counts as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_CHARACTER = regex.compile(rf"[{_UNSPACED}]")
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_BOUNDARY = re.compile(r"(?<=[.!?])(?<!^\d\.) |(?<=[。！？])|\n|\A|\Z", re.MULTILINE)
# The list, code or table that a colon leads to.
_ANNOUNCED = re.compile(r"(?<=:)(?:\n\n```(?s:.*?)```|\n\n.+\|.*(?:\n.+)*|(?:\n\n(?:-|\d+\.) .*)+)")
_ASKING = re.compile(r"\b(?:who|when|where|why|how)\b")
_POINTING = re.compile(
    r"\b(?:this|the (?:above|given|provided|quoted)) (?:section|passage|text|document|excerpt)\b"
    r"|\b(?:in|to) the (?:passage|text|excerpt)[,?]|quoted-[0-9a-f]{12}",
    re.IGNORECASE,
)


def terms(text: str) -> frozenset[str]:
    return words(_CHARACTER.sub(r" \g<0> ", text))


def stands_alone(question: str) -> bool:
    """The bot is not shown the section, so a question must not point at it."""
    return any(map(str.isalnum, question)) and not _POINTING.search(question)


def located(quotation: str, text: str) -> str:
    """The text's own sentences in which the quotation stands, or nothing if it was made up."""
    found, wanted = [*_WORD.finditer(text)], [word.casefold() for word in _WORD.findall(quotation)]
    matcher = SequenceMatcher(None, [word[0].casefold() for word in found], wanted, autojunk=False)
    runs = [run for run in matcher.get_matching_blocks() if run.size >= min(2, len(wanted))]
    if not wanted or sum(run.size for run in runs) < QUOTED * len(wanted):
        return ""
    start, end = found[runs[0].a].start(), found[runs[-1].a + runs[-1].size - 1].end()
    bounds = [bound.start() for bound in _BOUNDARY.finditer(text)]
    start, end = max(at for at in bounds if at <= start), min(at for at in bounds if at >= end)
    announced = _ANNOUNCED.match(text, end)
    return text[start : announced.end() if announced else end].strip()


def supports(passage: str, question: str, reference: str) -> bool:
    """Whether the passage has the reference's figures and most of its words, and denies what it denies."""
    says_yes, statement = polarity(plain(reference))
    if not statement and says_yes is not None:
        statement = affirmed(plain(question)) or ""
        statement = statement if says_yes else f"not {statement}"
    given = figures(plain(passage))
    if any(figure.firm and not is_given(figure, given) for figure in figures(statement)):
        return False
    # Only where the question asks for a yes or a no may the reference add nothing to it.
    closed = says_yes is not None or affirmed(plain(question))
    added = _stems(statement) - _stems(question) or _stems(statement if closed else "")
    if coverage(added, _stems(passage)) < SUPPORTED:
        return False
    stated = [clause for sentence in _BOUNDARY.split(passage) for clause in clauses(sentence)]
    for claim in (clause for sentence in _BOUNDARY.split(statement) for clause in clauses(sentence)):
        on_point = [one for one in stated if coverage(_stems(claim), _stems(one)) >= SAME_POINT]
        if on_point and all(negates(one) != negates(claim) for one in on_point):
            return False
    return True


def _stems(text: str) -> frozenset[str]:
    """Cut short, so that the forms of a word match in other languages too."""
    return frozenset(term[:6] for term in terms(text) - NEGATORS)


class _Asked(NamedTuple):
    question: frozenset[str]
    answer: frozenset[str]
    passage: str


class Seen:
    """The questions so far, for each role."""

    def __init__(self) -> None:
        self._by_term: defaultdict[tuple[str, str], list[_Asked]] = defaultdict(list)

    def add(self, role: str, question: str, reference: str, passage: str) -> bool:
        """False for a near-duplicate, which is not added."""
        asked = terms(question) | {*_ASKING.findall(fold(question))}
        new = _Asked(asked, terms(reference) - asked, passage)
        # An alike question has one of any majority of the terms, so the rarest will do.
        lists = sorted((self._by_term[role, term] for term in asked), key=len)
        if any(_repeats(new, old) for olds in lists[: len(lists) // 2 + 1] for old in olds):
            return False
        for olds in lists:
            olds.append(new)
        return True


def _repeats(new: _Asked, old: _Asked) -> bool:
    """Questions that differ in one word, such as the name of a plan, may well have the same answer."""
    if new.question == old.question:
        return True
    one_point = new.passage == old.passage or new.question < old.question or new.question > old.question
    return one_point and _alike(new.question, old.question) and _alike(new.answer, old.answer)


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= ALIKE * len(one | other)
