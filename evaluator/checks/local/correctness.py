"""`correctness`: whether the answer says what a reference says.

Cosine rates a negation above a right paraphrase, and word overlap passes it. So figures and a yes or
no are compared as such, and the rest is put to a model of entailment and contradiction.
"""

import asyncio
import math
import re
from statistics import fmean
from typing import NamedTuple

from evaluator.checks.base import Finding, Sample
from evaluator.checks.local.claims import claims
from evaluator.checks.local.comparison import Clash, is_given, lacking, misstated, omitted, respelled, swapped
from evaluator.checks.local.engine import Engine
from evaluator.checks.local.evidence import LIKELY, nearest, verify_all
from evaluator.checks.local.phrases import evades, is_echo, substance
from evaluator.checks.local.stance import Stance, declared, stance
from evaluator.core.cases import Reply
from evaluator.text.keywords import mentioned
from evaluator.text.matching import fold, plain
from evaluator.text.quantities import figures
from evaluator.text.sentences import MARKER, quoted, sentences
from evaluator.text.words import affirmed, clauses, coverage, negates, polarity, words

# The characters of an answer, and of a question, that the model reads with one sentence of the reference.
EXCERPT = 250
# A score beyond doubt: no further reference is tried.
CERTAIN = 0.9
# The most references that go to the model; the likeliest come first.
TRIED = 3
# The most that an answer gets which agrees with the reference, but does not entail it.
INDIRECT = 0.8
# A reference of at most this many words is little but its figures: an answer with them is not vague.
TERSE = 8


class _Point(NamedTuple):
    """How the answer fares against one sentence of the reference."""

    score: float
    reason: str
    contradicted: bool = False


async def correctness(engine: Engine, sample: Sample) -> Finding:
    if not sample.references:
        return await _against_context(engine, sample)
    question, answer = plain(sample.question), sample.reply.text
    findings = []
    for reference in await _likeliest(engine, plain(answer), sample.references):
        findings.append(await _against(engine, question, answer, reference))
        if findings[-1].score >= CERTAIN:
            break
    return max(findings, key=lambda finding: finding.score)


async def _likeliest(engine: Engine, answer: str, references: tuple[str, ...]) -> list[str]:
    if len(references) == 1:
        return [*references]
    distinct = {fold(reference): reference for reference in references}
    cosines = await engine.cosines(answer, [*distinct])
    likeness = {
        reference: coverage(words(reference), words(respelled(answer, plain(reference)))) + cosine
        for reference, cosine in zip(distinct.values(), cosines, strict=True)
    }
    return sorted(likeness, key=likeness.__getitem__, reverse=True)[:TRIED]


async def _against_context(engine: Engine, sample: Sample) -> Finding:
    verdicts = await verify_all(engine, claims(sample.reply.text), sample.context, sample.question)
    if not verdicts:
        return Finding(0, f"The bot gives no answer: {quoted(sample.reply.text)}")
    records = tuple(verdict.record() for verdict in verdicts)
    if wrong := [verdict for verdict in verdicts if verdict.wrong]:
        return Finding(0, wrong[0].fault("the context"), records)
    # A claim is supported from 0.7 on; this check passes from 0.5 on.
    score = fmean(0 if verdict.contradicted else verdict.support**2 for verdict in verdicts)
    worst = min(verdicts, key=lambda verdict: (not verdict.contradicted, verdict.support))
    reason = "The answer agrees with the context." if worst.supported else worst.fault("the context")
    return Finding(score, reason, records)


async def _against(engine: Engine, question: str, answer: str, reference: str) -> Finding:
    agrees = f"The answer agrees with the reference {quoted(reference)}"
    if fold(answer).rstrip(".") == fold(reference).rstrip("."):
        return Finding(1, agrees)
    if "://" in reference or "www." in reference:
        answer = MARKER.sub(lambda link: f"{link['label'] or ''} {link['url'] or ''} ", answer)
    stated = [one for one in map(substance, sentences(answer)) if one and not is_echo(one, question)]
    wanted = [one for one in map(substance, sentences(reference)) if one and polarity(one)[1]]
    said, expected = declared(answer), declared(reference)
    if evades(sentences(reference)[0]) and evades(answer) and not wanted:
        return Finding(1, agrees)
    if not wanted and expected is None:
        # The right reply is a greeting, a question or "I don't know".
        stated, wanted = sentences(answer), sentences(reference)
    stated = [one for one in dict.fromkeys(stated) if polarity(one)[1]]
    if not stated and said is None:
        return Finding(0, f"The bot gives no answer; the reference says {quoted(reference)}")
    given, accepted = Stance(said, stated), Stance(expected, wanted)
    if not wanted or not stated or {said, expected} == {True, False}:
        return await _yes_or_no(engine, question, given, accepted, reference)
    points = await asyncio.gather(*(_point(engine, question, stated, one, wanted) for one in wanted))
    # A reference leads with what was asked, so its first sentence counts twice.
    score = fmean(point.score for point in [points[0], *points])
    worst = min(points, key=lambda point: (not point.contradicted, point.score))
    if worst.contradicted:
        return Finding(worst.score, worst.reason)
    if score < LIKELY and (affirmed(question) or expected is not None):
        # The reference's further words only explain its yes or no.
        finding = await _yes_or_no(engine, question, given, accepted, reference)
        if INDIRECT * finding.score >= LIKELY:
            return Finding(INDIRECT * finding.score, finding.reason)
    return Finding(score, agrees if worst.score >= LIKELY else worst.reason)


async def _yes_or_no(engine: Engine, question: str, given: Stance, wanted: Stance, reference: str) -> Finding:
    """Where the answer or the reference is no more than a yes or a no, or they open with opposite ones."""
    said, expected = await asyncio.gather(stance(engine, question, given), stance(engine, question, wanted))
    score = said.yes * expected.yes + said.no * expected.no
    if score < LIKELY:
        return Finding(score, f"The answer says {said.word}; the reference says {quoted(reference)}")
    # A figure after a no explains it; after a yes, it is a condition.
    needed = omitted(" ".join(wanted.sentences), " ".join(given.sentences), question)
    if needed and expected.yes > expected.no:
        return Finding(0, f"The answer does not give {needed.spelling}, which the reference does.")
    return Finding(score, f"The answer says {said.word}, as the reference does.")


async def _point(
    engine: Engine, question: str, stated: list[str], wanted: str, reference: list[str]
) -> _Point:
    answer = " ".join(stated)
    excerpt = await _excerpt(engine, stated, wanted, question)
    spelled = respelled(excerpt, wanted)
    # What the answer leaves out of a long reference, it does not contradict.
    on_topic = wanted == reference[0] or coverage(words(wanted), words(spelled)) >= 0.4
    wrong = misstated(wanted, answer, question, " ".join(reference))
    # "Closed on Sundays" and "open Monday to Saturday" name other days, and agree.
    if wrong and on_topic and (wrong.wanted.kind != "weekdays" or wrong.wanted.parts & wrong.instead.parts):
        return _wrong(wrong)
    whole = respelled(answer, wanted)
    if _only_fills_in(whole, wanted, question):
        return _Point(1, "")
    asked = _asked(question)
    [(entailment, contradiction)] = await engine.infer([(f"{asked} {spelled}", f"{asked} {wanted}")])
    if wrong and (entailment < LIKELY if on_topic else contradiction > LIKELY):
        return _wrong(wrong)
    if contradiction > LIKELY and on_topic:
        reason = f"The answer says {quoted(excerpt)}; the reference says {quoted(wanted)}"
        return _Point(entailment, reason, contradicted=True)
    if not (wrong and on_topic) and (needed := omitted(wanted, answer, question)):
        return _Point(0, f"The answer does not give {needed.spelling}, which the reference does.")
    swap = swapped(wanted, spelled, question)
    # The model is sparing with entailment of a whole sentence, so there a quarter suffices.
    entailed = entailment if _is_phrase(wanted) else math.sqrt(entailment)
    agreement = entailment if swap else max(entailed, _recall(whole, wanted, question))
    score = agreement * (1 - contradiction)
    if score < LIKELY and on_topic and await _could_reword(engine, spelled, wanted, question, swap):
        # The model misses many a paraphrase in one direction that it sees in the other.
        [reverse] = await engine.infer([(f"{asked} {wanted}", f"{asked} {spelled}")])
        score = max(score, INDIRECT * reverse.entailment * (1 - contradiction))
    if swap:
        reason = f"The answer says {quoted(swap[1])}; the reference says {quoted(swap[0])}"
        return _Point(score, reason, contradicted=score < LIKELY and on_topic)
    return _Point(score, f"The answer does not state {quoted(wanted)}")


def _is_phrase(reference: str) -> bool:
    return len(reference.split()) <= 3


def _only_fills_in(answer: str, reference: str, question: str) -> bool:
    """As "Your name is Odile" does with "What is my name?" and "Odile". That needs no model."""
    key_words = words(reference)
    return (
        _is_phrase(reference)
        and bool(mentioned([reference.rstrip(".")], Reply(answer)))
        and words(answer) - words(question) == key_words
        and not negates(question)
    )


def _recall(answer: str, reference: str, question: str) -> float:
    """The share of the reference's words in the answer, squared, so that a pass takes most of them.

    Words earn nothing if they are in the question, or if the answer only denies them.
    """
    affirming = [clause for clause in clauses(answer) if negates(reference) or not negates(clause)]
    return coverage(words(reference) - words(question), words(" ".join(affirming))) ** 2


async def _could_reword(
    engine: Engine, answer: str, reference: str, question: str, swap: tuple[str, str] | None
) -> bool:
    """A reference also entails what is vaguer than itself, and any part of a list."""
    # To a question that offers a choice, its own words are an answer.
    said = words(answer) - (frozenset() if " or " in question and " or " not in answer else words(question))
    names = words(" ".join(re.findall(r"(?<= )[A-Z][a-z]\w*", reference))) - words(question)
    if not said or names - said or (" and " in reference and said <= words(reference)):
        return False
    own = [figure for figure in figures(reference) if not is_given(figure, figures(question))]
    if own and len(reference.split()) <= TERSE and not lacking(reference, f"{question} {answer}"):
        return True
    vectors = await engine.embed(swap or (answer, reference))
    return float(vectors[0] @ vectors[1]) >= 0.5


def _wrong(clash: Clash) -> _Point:
    reason = f"The answer says {clash.instead.spelling}; the reference says {clash.wanted.spelling}."
    return _Point(0, reason, contradicted=True)


async def _excerpt(engine: Engine, stated: list[str], wanted: str, question: str) -> str:
    if sum(map(len, stated)) > EXCERPT:
        key_words = words(wanted) - words(question) or words(wanted)
        chosen = await nearest(engine, f"{_asked(question)} {wanted}", stated, key_words)
        stated = [sentence for sentence in stated if sentence in chosen]
    return " ".join(stated)


def _asked(question: str) -> str:
    """Read after the question, a reference such as "30 days" is a whole statement."""
    return question[-EXCERPT:] + "?" * question[-1:].isalnum()
