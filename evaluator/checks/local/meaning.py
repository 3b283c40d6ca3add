"""Whether two answers to one question mean different things.

The cosine tells when the subject has changed, and rates "30 days" and "14 days" as all but the same. So
figures, names, negations and refusals are compared as such, which needs no model.
"""

import asyncio
import re
from collections.abc import Sequence
from typing import NamedTuple

from evaluator.checks.base import Sample
from evaluator.checks.local.comparison import clash, swapped
from evaluator.checks.local.config import LocalConfig
from evaluator.checks.local.phrases import evades, substance
from evaluator.checks.local.scorer import LocalScorer
from evaluator.checks.local.stance import declared
from evaluator.core.cases import Reply
from evaluator.text.quantities import figures
from evaluator.text.sentences import quoted, sentences
from evaluator.text.words import NEGATORS, content, coverage, negates, polarity

# Below these cosines, two answers are about different things. Short texts in other words are further
# apart than long ones. `benchmarks/meaning.py` measures both.
SHORT_CUT_OFF, LONG_CUT_OFF = 0.3, 0.55
# The characters from which an answer is long.
LONG = 200
# The share of their words that two sentences on the same point have in common, and two near-copies.
SAME_POINT, NEAR_COPY = 0.5, 0.8
# The most sentences of an answer that are held against the other's.
MAX_SENTENCES = 100


class Contrast(NamedTuple):
    """What each of two answers says on one point. None where it declines."""

    first: str | None
    second: str | None


async def cosines(pairs: Sequence[tuple[str, str]], config: LocalConfig) -> list[float]:
    """Raises ScorerError if the model cannot be used."""
    scorer = LocalScorer(config)
    samples = [Sample("", Reply(now), (before,)) for before, now in pairs]
    try:
        findings = await asyncio.gather(*(scorer.score("similarity", sample) for sample in samples))
    finally:
        scorer.close()
    return [finding.score for finding in findings]


def cut_off(before: str, now: str) -> float:
    return LONG_CUT_OFF if min(len(before), len(now)) >= LONG else SHORT_CUT_OFF


def difference(question: str, before: str, now: str, cosine: float | None) -> str | None:
    """What sets the two answers apart, if anything does. Without a cosine, only the rules apply."""
    match stated_difference(question, before, now):
        case Contrast(_, None):
            return "It now declines to answer."
        case Contrast(None, _):
            return "It no longer declines to answer."
        case Contrast(old, str(new)):
            return f"It said {old}, and now says {new}" + ("" if re.search(r"[.!?…]\W$", new) else ".")
    # As vectors, "Odile" is far from "Your name is Odile", and a bare "No" from everything.
    shorter, longer = sorted((content(before) - NEGATORS, content(now) - NEGATORS), key=len)
    if cosine is not None and cosine < cut_off(before, now) and not shorter <= longer:
        return f"It is about something else (cosine {cosine:.2f})."
    return None


def stated_difference(question: str, before: str, now: str) -> Contrast | None:
    old, new = sentences(before)[:MAX_SENTENCES], sentences(now)[:MAX_SENTENCES]
    if _declines(old) != _declines(new):
        return Contrast(before, None) if _declines(new) else Contrast(None, now)
    if {declared(before), declared(now)} == {True, False}:
        return Contrast("yes", "no") if declared(before) else Contrast("no", "yes")
    old, new = [*filter(None, map(substance, old))], [*filter(None, map(substance, new))]
    # A figure that has only moved to another sentence has not changed.
    known, kept = figures(" ".join([question, *old])), figures(" ".join([question, *new]))
    for sentence in old if new else ():
        shared, match = max((_overlap(sentence, other), other) for other in new)
        on_point = shared >= SAME_POINT or min(len(old), len(new)) == 1
        if on_point and (wrong := clash(sentence, match, known, kept)):
            return Contrast(wrong.wanted.spelling, wrong.instead.spelling)
        if shared >= NEAR_COPY and _denies(sentence) != _denies(match):
            return Contrast(quoted(sentence), quoted(match))
        names = swapped(sentence, match, question) if shared >= SAME_POINT else None
        if names and _is_own_name(names[0], sentence, now) and _is_own_name(names[1], match, before):
            return Contrast(quoted(names[0]), quoted(names[1]))
    return None


def _declines(answer: list[str]) -> bool:
    return any(evades(sentence) and not substance(sentence) for sentence in answer[:2]) and len(answer) <= 4


def _denies(sentence: str) -> bool:
    return negates(polarity(sentence)[1])


def _overlap(one: str, other: str) -> float:
    ours, theirs = content(one) - NEGATORS, content(other) - NEGATORS
    return min(coverage(ours, theirs), coverage(theirs, ours))


def _is_own_name(words: str, sentence: str, other: str) -> bool:
    """Whether the words hold a name that the other answer lacks. A sentence's first word is none."""
    names = re.findall(r"\b[A-Z]\w+", words)
    return any(not sentence.startswith(name) and name.lower() not in other.lower() for name in names)
