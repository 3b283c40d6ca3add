"""`correctness`: whether the answer says what a reference says.

Cosine similarity rates a negation above a right paraphrase, and word overlap passes it. So rules compare
the quantities and a yes or no, and a model of entailment and contradiction compares the rest.
"""

import asyncio
import math
import re
from statistics import fmean
from typing import NamedTuple

from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine
from evaluator.checks.local.claims import claims, gives_no_answer, is_echo, opening_yes_or_no, stated_part
from evaluator.checks.local.grounding import LIKELY, nearest_sentences, support_finding, verify_all
from evaluator.core.cases import Reply
from evaluator.text.comparison import (
    Conflict,
    find_misstatement,
    find_omission,
    missing_quantities,
    replaced_words,
    respell,
)
from evaluator.text.keywords import mentioned
from evaluator.text.sentences import MARKER, quoted, sentences
from evaluator.text.visible import fold, plain
from evaluator.text.words import as_statement, clauses, coverage, negates, split_yes_or_no, stems

# The characters of an answer, and of a question, that the model reads with one sentence of the reference.
EXCERPT_LENGTH = 250
# After a score this high, no further reference is tried.
CERTAIN = 0.9
# The most references that go to the model; the closest come first.
MAX_REFERENCES = 3
# The highest score for an answer that agrees with the reference, but does not entail it.
MAX_INDIRECT_SCORE = 0.8
# A reference of at most this many words is mostly its quantities, so an answer with them is not vague.
SHORT_REFERENCE_WORDS = 8
# The cosine with the question below which a text is about something else.
RELATED = 0.3


class _SentenceScore(NamedTuple):
    """How well the answer states one sentence of the reference."""

    score: float
    reason: str
    contradicted: bool = False


class Position(NamedTuple):
    # The yes or no that the text opens with.
    says_yes: bool | None
    # What else it states.
    sentences: list[str]


class YesNoScores(NamedTuple):
    yes: float
    no: float

    @property
    def word(self) -> str:
        return "yes" if self.yes >= LIKELY else "no" if self.no >= LIKELY else "neither yes nor no"


async def correctness(engine: Engine, sample: Sample) -> Finding:
    if not sample.references:
        return await _against_context(engine, sample)
    question, answer = plain(sample.question), sample.answer
    findings = []
    for reference in await _closest_references(engine, plain(answer), sample.references):
        findings.append(await _against_reference(engine, question, answer, reference))
        if findings[-1].score >= CERTAIN:
            break
    return max(findings, key=lambda finding: finding.score)


async def _closest_references(engine: Engine, answer: str, references: tuple[str, ...]) -> list[str]:
    if len(references) == 1:
        return [*references]
    distinct = {fold(reference): reference for reference in references}
    cosines = await engine.cosines(answer, [*distinct])
    closeness = {
        reference: coverage(stems(reference), stems(respell(answer, plain(reference)))) + cosine
        for reference, cosine in zip(distinct.values(), cosines, strict=True)
    }
    return sorted(closeness, key=closeness.__getitem__, reverse=True)[:MAX_REFERENCES]


async def _against_context(engine: Engine, sample: Sample) -> Finding:
    supports = await verify_all(engine, claims(sample.answer), sample.context, sample.question)
    if not supports:
        return Finding(0, f"The bot gives no answer: {quoted(sample.answer)}")
    # A claim is supported from 0.7 on; this check passes from 0.5 on.
    score = fmean(0 if support.contradicted else support.score**2 for support in supports)
    return support_finding(score, supports, "the context")


async def _against_reference(engine: Engine, question: str, answer: str, reference: str) -> Finding:
    agrees = f"The answer agrees with the reference {quoted(reference)}"
    if fold(answer).rstrip(".") == fold(reference).rstrip("."):
        return Finding(1, agrees)
    if "://" in reference or "www." in reference:
        answer = MARKER.sub(lambda link: f"{link['label'] or ''} {link['url'] or ''} ", answer)
    stated = [part for part in map(stated_part, sentences(answer)) if part and not is_echo(part, question)]
    wanted = [part for part in map(stated_part, sentences(reference)) if part and split_yes_or_no(part)[1]]
    said, expected = opening_yes_or_no(answer), opening_yes_or_no(reference)
    if gives_no_answer(sentences(reference)[0]) and gives_no_answer(answer) and not wanted:
        return Finding(1, agrees)
    if not wanted and expected is None:
        # The right reply is a greeting, a question or "I don't know".
        stated, wanted = sentences(answer), sentences(reference)
    stated = [part for part in dict.fromkeys(stated) if split_yes_or_no(part)[1]]
    if not stated and said is None:
        return Finding(0, f"The bot gives no answer; the reference says {quoted(reference)}")
    given, accepted = Position(said, stated), Position(expected, wanted)
    if not wanted or not stated or {said, expected} == {True, False}:
        return await _yes_or_no(engine, question, given, accepted, reference)
    results = await asyncio.gather(
        *(_score_sentence(engine, question, stated, part, wanted) for part in wanted)
    )
    # A reference leads with what was asked, so its first sentence counts twice.
    score = fmean(result.score for result in [results[0], *results])
    worst = min(results, key=lambda result: (not result.contradicted, result.score))
    if worst.contradicted:
        return Finding(worst.score, worst.reason)
    if score < LIKELY and (as_statement(question) or expected is not None):
        # The reference's further words only explain its yes or no.
        finding = await _yes_or_no(engine, question, given, accepted, reference)
        if MAX_INDIRECT_SCORE * finding.score >= LIKELY:
            return Finding(MAX_INDIRECT_SCORE * finding.score, finding.reason)
    return Finding(score, agrees if worst.score >= LIKELY else worst.reason)


async def _yes_or_no(
    engine: Engine, question: str, given: Position, wanted: Position, reference: str
) -> Finding:
    """For an answer or a reference that is only a yes or a no, or two that open with opposite ones."""
    said, expected = await asyncio.gather(
        _yes_no_scores(engine, question, given), _yes_no_scores(engine, question, wanted)
    )
    score = said.yes * expected.yes + said.no * expected.no
    if score < LIKELY:
        return Finding(score, f"The answer says {said.word}; the reference says {quoted(reference)}")
    # A quantity after a no explains it; after a yes, it is a condition.
    needed = find_omission(" ".join(wanted.sentences), " ".join(given.sentences), question)
    if needed and expected.yes > expected.no:
        return Finding(0, f"The answer does not give {needed.spelling}, which the reference does.")
    return Finding(score, f"The answer says {said.word}, as the reference does.")


async def _yes_no_scores(engine: Engine, question: str, text: Position) -> YesNoScores:
    if not text.sentences:
        return YesNoScores(text.says_yes is True, text.says_yes is False)
    statement = as_statement(question) or f"{question} Yes."
    facts = [split_yes_or_no(sentence)[1] for sentence in text.sentences]
    closest = await nearest_sentences(engine, statement, facts, stems(statement))
    premise = respell(" ".join(fact for fact in facts if fact in closest or len(facts) < 3), statement)
    [(yes, no)] = await engine.infer([(premise, statement)])
    if text.says_yes is not None:
        # "Yes. We do not ship to Norway." contradicts its own yes.
        opposed = no if text.says_yes else yes
        restated = coverage(stems(statement), stems(closest[0])) == 1 and negates(closest[0]) == text.says_yes
        kept = 1 - opposed * restated
        return YesNoScores(kept, 0) if text.says_yes else YesNoScores(0, kept)
    if max(yes, no) < LIKELY:
        # An answer may depend on the question: "It turns off by itself."
        [(yes, no)] = await engine.infer([(f"{question} {premise}", f"{question} Yes.")])
    # The model also calls it a contradiction when two texts are merely about different things.
    vectors = await engine.embed([question, premise])
    related = float(vectors[0] @ vectors[1]) >= RELATED or (negates(premise) and len(premise.split()) < 8)
    return YesNoScores(yes, no * related)


async def _score_sentence(
    engine: Engine, question: str, stated: list[str], wanted: str, reference: list[str]
) -> _SentenceScore:
    answer = " ".join(stated)
    excerpt = await _excerpt(engine, stated, wanted, question)
    spelled = respell(excerpt, wanted)
    # An answer that leaves out part of a long reference does not contradict that part.
    on_topic = wanted == reference[0] or coverage(stems(wanted), stems(spelled)) >= 0.4
    wrong = find_misstatement(wanted, answer, question, " ".join(reference))
    # "Closed on Sundays" and "open Monday to Saturday" name other days, and agree.
    if wrong and on_topic and (wrong.wanted.kind != "weekdays" or wrong.wanted.parts & wrong.actual.parts):
        return _score_conflict(wrong)
    whole = respell(answer, wanted)
    if _only_fills_in(whole, wanted, question):
        return _SentenceScore(1, "")
    asked = _question_prefix(question)
    [(entailment, contradiction)] = await engine.infer([(f"{asked} {spelled}", f"{asked} {wanted}")])
    if wrong and (entailment < LIKELY if on_topic else contradiction > LIKELY):
        return _score_conflict(wrong)
    if contradiction > LIKELY and on_topic:
        reason = f"The answer says {quoted(excerpt)}; the reference says {quoted(wanted)}"
        return _SentenceScore(entailment, reason, contradicted=True)
    if not (wrong and on_topic) and (needed := find_omission(wanted, answer, question)):
        return _SentenceScore(0, f"The answer does not give {needed.spelling}, which the reference does.")
    swap = replaced_words(wanted, spelled, question)
    # The model gives a whole sentence little entailment, so the root lets 0.25 pass.
    entailed = entailment if _is_phrase(wanted) else math.sqrt(entailment)
    agreement = entailment if swap else max(entailed, _recall(whole, wanted, question))
    score = agreement * (1 - contradiction)
    if score < LIKELY and on_topic and await _may_be_paraphrase(engine, spelled, wanted, question, swap):
        # The model often sees a paraphrase in only one direction.
        [reverse] = await engine.infer([(f"{asked} {wanted}", f"{asked} {spelled}")])
        score = max(score, MAX_INDIRECT_SCORE * reverse.entailment * (1 - contradiction))
    if swap:
        reason = f"The answer says {quoted(swap[1])}; the reference says {quoted(swap[0])}"
        return _SentenceScore(score, reason, contradicted=score < LIKELY and on_topic)
    return _SentenceScore(score, f"The answer does not state {quoted(wanted)}")


def _is_phrase(reference: str) -> bool:
    return len(reference.split()) <= 3


def _only_fills_in(answer: str, reference: str, question: str) -> bool:
    """Whether the answer is the question with the reference filled in, as in "Your name is Odile"."""
    key_words = stems(reference)
    return (
        _is_phrase(reference)
        and bool(mentioned([reference.rstrip(".")], Reply(answer)))
        and stems(answer) - stems(question) == key_words
        and not negates(question)
    )


def _recall(answer: str, reference: str, question: str) -> float:
    """The share of the reference's words in the answer, squared, so that a pass takes most of them.

    Words earn nothing if they are in the question, or if the answer only denies them.
    """
    affirming = [clause for clause in clauses(answer) if negates(reference) or not negates(clause)]
    return coverage(stems(reference) - stems(question), stems(" ".join(affirming))) ** 2


async def _may_be_paraphrase(
    engine: Engine, answer: str, reference: str, question: str, swap: tuple[str, str] | None
) -> bool:
    """A reference also entails what is vaguer than itself, and any part of a list."""
    # To a question that offers a choice, its own words are an answer.
    said = stems(answer) - (frozenset() if " or " in question and " or " not in answer else stems(question))
    names = stems(" ".join(re.findall(r"(?<= )[A-Z][a-z]\w*", reference))) - stems(question)
    if not said or names - said or (" and " in reference and said <= stems(reference)):
        return False
    is_short = len(reference.split()) <= SHORT_REFERENCE_WORDS
    gives_all = not missing_quantities(reference, f"{question} {answer}")
    if is_short and gives_all and missing_quantities(reference, question):
        return True
    vectors = await engine.embed(swap or (answer, reference))
    return float(vectors[0] @ vectors[1]) >= 0.5


def _score_conflict(conflict: Conflict) -> _SentenceScore:
    reason = f"The answer says {conflict.actual.spelling}; the reference says {conflict.wanted.spelling}."
    return _SentenceScore(0, reason, contradicted=True)


async def _excerpt(engine: Engine, stated: list[str], wanted: str, question: str) -> str:
    if sum(map(len, stated)) > EXCERPT_LENGTH:
        key_words = stems(wanted) - stems(question) or stems(wanted)
        chosen = await nearest_sentences(engine, f"{_question_prefix(question)} {wanted}", stated, key_words)
        stated = [sentence for sentence in stated if sentence in chosen]
    return " ".join(stated)


def _question_prefix(question: str) -> str:
    """Read after the question, a reference such as "30 days" is a whole statement."""
    return question[-EXCERPT_LENGTH:] + "?" * question[-1:].isalnum()
