"""Whether two answers to one question differ in meaning, or contradict each other.

Cosine similarity shows when the subject has changed, but rates "30 days" and "14 days" as nearly the same.
So rules compare the quantities, names, negations and refusals.
"""

import asyncio
import re
from collections.abc import Sequence
from typing import NamedTuple

from evaluator.checks.base import Sample
from evaluator.checks.inference.engine import Engine, LocalConfig
from evaluator.checks.local.claims import opening_yes_or_no, statements
from evaluator.checks.local.contradiction import contradicting_pair
from evaluator.checks.local_scorer import LocalScorer
from evaluator.core.cases import Reply
from evaluator.text.comparison import find_conflict, replaced_words
from evaluator.text.declining import answering_part
from evaluator.text.quantities import quantities
from evaluator.text.sentences import quoted, sentences
from evaluator.text.words import NEGATORS, content_stems, coverage, negates, split_yes_or_no

# Below these cosines, two answers are about different things. Short texts in other words are further
# apart than long ones. `benchmarks/meaning.py` measures both.
MIN_COSINE_SHORT, MIN_COSINE_LONG = 0.3, 0.55
# The characters from which an answer is long.
LONG = 200
# The share of their words that two sentences on the same point have in common, and two near-copies.
SAME_POINT, NEAR_COPY = 0.5, 0.8
# The most sentences of an answer that are compared with the other's.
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


def min_cosine(before: str, now: str) -> float:
    return MIN_COSINE_LONG if min(len(before), len(now)) >= LONG else MIN_COSINE_SHORT


def difference(question: str, before: str, now: str, cosine: float | None) -> str | None:
    """How the two answers differ, if they do. Without a cosine, only the rules apply."""
    match stated_difference(question, before, now):
        case Contrast(_, None):
            return "It now declines to answer."
        case Contrast(None, _):
            return "It no longer declines to answer."
        case Contrast(old, str(new)):
            return f"It said {old}, and now says {new}" + ("" if re.search(r"[.!?…]\W$", new) else ".")
    # As vectors, "Odile" is far from "Your name is Odile", and a bare "No" from everything.
    shorter, longer = sorted((content_stems(before) - NEGATORS, content_stems(now) - NEGATORS), key=len)
    if cosine is not None and cosine < min_cosine(before, now) and not shorter <= longer:
        return f"It is about something else (cosine {cosine:.2f})."
    return None


def stated_difference(question: str, before: str, now: str) -> Contrast | None:
    old, new = sentences(before)[:MAX_SENTENCES], sentences(now)[:MAX_SENTENCES]
    if _declines(old) != _declines(new):
        return Contrast(before, None) if _declines(new) else Contrast(None, now)
    if {opening_yes_or_no(before), opening_yes_or_no(now)} == {True, False}:
        return Contrast("yes", "no") if opening_yes_or_no(before) else Contrast("no", "yes")
    old, new = _stated(before), _stated(now)
    # A quantity that has only moved to another sentence has not changed.
    known, kept = quantities(" ".join([question, *old])), quantities(" ".join([question, *new]))
    for sentence in old if new else ():
        shared, match = max((_overlap(sentence, other), other) for other in new)
        on_point = shared >= SAME_POINT or min(len(old), len(new)) == 1
        if on_point and (wrong := find_conflict(sentence, match, known, kept)):
            return Contrast(wrong.wanted.spelling, wrong.actual.spelling)
        if shared >= NEAR_COPY and _denies(sentence) != _denies(match):
            return Contrast(quoted(sentence), quoted(match))
        names = replaced_words(sentence, match, question) if shared >= SAME_POINT else None
        if names and _has_new_name(names[0], sentence, now) and _has_new_name(names[1], match, before):
            return Contrast(quoted(names[0]), quoted(names[1]))
    return None


def _declines(answer: list[str]) -> bool:
    opening = answer[:2] if len(answer) <= 4 else []
    return any(sentence and not answering_part(sentence) for sentence in opening)


def _stated(answer: str) -> list[str]:
    return [*filter(None, map(answering_part, statements(answer)[:MAX_SENTENCES]))]


def _denies(sentence: str) -> bool:
    return negates(split_yes_or_no(sentence)[1])


def _overlap(sentence: str, other: str) -> float:
    ours, theirs = content_stems(sentence) - NEGATORS, content_stems(other) - NEGATORS
    return min(coverage(ours, theirs), coverage(theirs, ours))


def _has_new_name(words: str, sentence: str, other: str) -> bool:
    """Whether the words hold a name that the other answer lacks. A sentence's first word does not count."""
    names = re.findall(r"\b[A-Z]\w+", words)
    return any(not sentence.startswith(name) and name.lower() not in other.lower() for name in names)


async def contradiction(engine: Engine, question: str, first: str, second: str) -> Contrast | None:
    if found := stated_difference(question, first, second):
        return found
    ours, theirs = _stated(first), _stated(second)
    if not (ours and theirs):
        return None
    pair = await contradicting_pair(engine.for_texts(first, second), ours, theirs)
    return pair and Contrast(*map(quoted, pair))
