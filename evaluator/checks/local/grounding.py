"""`faithfulness`, `fact_check` and `citations`: whether passages support each claim of the answer."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine, Inference
from evaluator.checks.local.citations import Citation, CitedClaim, claims_to_verify
from evaluator.checks.local.claims import claims, gives_no_answer
from evaluator.core.text import plural
from evaluator.log.events import Claim
from evaluator.text.comparison import (
    Conflict,
    find_conflict,
    is_given,
    missing_quantities,
    respell,
    with_days_of,
    without_quantities,
)
from evaluator.text.quantities import quantities
from evaluator.text.sentences import quoted, sentences
from evaluator.text.visible import fold, plain
from evaluator.text.words import as_statement, coverage, split_yes_or_no, stems

# A claim is compared with at most this many sentences.
MAX_EVIDENCE_SENTENCES = 3
# Passages of up to this many characters are read whole.
SHORT_PASSAGE = 250
# The probability above which an entailment or a contradiction is believed.
LIKELY = 0.5
# The score from which a claim counts as supported.
SUPPORTED = 0.7
# The share of its words that a claim has in common with a sentence on the very same point.
SAME_POINT = 0.5
# The share of a claim's words that a source must have to count as one of several that support it.
MIN_CONTRIBUTION = 0.25

# Opening words that link a sentence to its source or its neighbours. No passage would entail them.
_PREAMBLE = re.compile(
    r"^(?:(?:according to|based on|as (?:stated|mentioned|described) in) [^,\d]{1,60}, "
    r"|(?:please )?note that "
    r"|(?:however|additionally|also|furthermore|moreover|in addition|overall|finally|unfortunately), "
    r"|the (?:\w+ )?(?:text|document|passage|context|source)s? (?:states?|says?|mentions?) that )",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class ClaimSupport:
    claim: str
    passage: str
    # The share of the claim's words that the passages have, and that their nearest sentence has.
    covered: float
    near: float
    inference: Inference
    # A quantity of the claim that the passage contradicts.
    conflict: Conflict | None = None
    # A quantity of the claim that the passages do not give.
    invented: str = ""

    @property
    def contradicted(self) -> bool:
        """The model also calls it a contradiction when two texts are merely about different things."""
        return bool(self.conflict) or (self.inference.contradiction > LIKELY and self.near >= 0.3)

    @property
    def score(self) -> float:
        entailment, contradiction = self.inference
        # Squared, because the one new word of a claim is often what is invented.
        support = (max(self.covered**2, entailment) + (1 + entailment - contradiction) / 2) / 2
        return 0 if self.conflict else min(support, 0.25) if self.invented else support

    @property
    def supported(self) -> bool:
        """Words that are gathered from several sentences count only with entailment."""
        stated = self.inference.entailment > LIKELY or self.near > SAME_POINT
        return stated and self.score >= SUPPORTED and not self.contradicted

    def as_claim(self) -> Claim:
        if self.supported:
            return Claim(text=self.claim, status="supported", passage=self.passage)
        if self.contradicted:
            return Claim(text=self.claim, status="contradicted", passage=self.passage)
        return Claim(text=self.claim, status="unsupported", passage=self.passage if self.near else "")

    def explain(self, source: str) -> str:
        if self.conflict:
            claimed, actual = self.conflict
            return f"The answer says {claimed.spelling}; {source} says {actual.spelling}."
        if self.contradicted:
            return f"The answer says {quoted(self.claim)}; {source} says {quoted(self.passage)}"
        if self.invented:
            return f"Nothing in {source} gives {self.invented}: {quoted(self.claim)}"
        return f"Nothing in {source} supports {quoted(self.claim)}"


async def faithfulness(engine: Engine, sample: Sample) -> Finding:
    text = sample.answer
    supports = await verify_all(engine, claims(text), sample.passages, sample.question)
    if not supports and gives_no_answer(text):
        return Finding(1, f"The bot gives no answer, and so invents nothing: {quoted(text)}")
    if not supports:
        return _no_claim(sample)
    score = fmean(support.score for support in supports)
    return support_finding(score, supports, _source(sample))


async def fact_check(engine: Engine, sample: Sample) -> Finding:
    supports = await verify_all(engine, claims(sample.answer), sample.passages, sample.question)
    if not supports:
        return _no_claim(sample)
    return support_finding(fmean(support.supported for support in supports), supports, _source(sample))


async def citations(engine: Engine, sample: Sample) -> Finding:
    if isinstance(cited := claims_to_verify(sample.reply), Finding):
        return cited
    pairs = [(claim, citation) for claim in cited for citation in claim.citations]
    supports = await asyncio.gather(*(_verify_citation(engine, *pair, sample.question) for pair in pairs))
    worst = supports.index(_worst(supports))
    source = "the cited sources" if supports[worst].supported else f"source {pairs[worst][1].marker}"
    return support_finding(fmean(support.supported for support in supports), supports, source, "citation")


async def verify_all(
    engine: Engine, stated: Sequence[str], passages: tuple[str, ...], question: str
) -> list[ClaimSupport]:
    return await asyncio.gather(*(verify(engine, claim, passages, question) for claim in stated))


async def verify(engine: Engine, claim: str, passages: tuple[str, ...], question: str) -> ClaimSupport:
    facts, known = _facts(passages)
    question = plain(question)
    says_yes, rest = split_yes_or_no(claim)
    statement = _PREAMBLE.sub("", rest) or as_statement(question) or claim
    if same := [fact for fact in facts if rest and fold(fact).rstrip(".") == fold(statement).rstrip(".")]:
        return ClaimSupport(claim, same[0], 1, 1, Inference(1, 0))
    closest = await nearest_sentences(engine, statement, facts, stems(statement))
    whole, passage = " ".join(facts), " ".join(fact for fact in facts if fact in closest)
    premise = whole if len(whole) <= SHORT_PASSAGE else passage
    spelled = respell(statement, premise)
    [inference] = await engine.infer([(with_days_of(premise, spelled), spelled)])
    if says_yes is False and not rest:
        inference = Inference(inference.contradiction, inference.entailment)
    definite = [quantity for quantity in quantities(statement) if quantity.is_definite]
    given = [quantity for text in (*facts, question) for quantity in quantities(text)] if definite else []
    absent = [quantity.spelling for quantity in definite if not is_given(quantity, given)]
    return ClaimSupport(
        claim,
        passage,
        covered=coverage(stems(spelled), known),
        near=coverage(stems(spelled), stems(closest[0])),
        inference=inference,
        conflict=_conflicting_quantity(statement, closest, inference, question),
        invented=absent[0] if absent and inference.entailment < 0.9 else "",
    )


@lru_cache(maxsize=64)
def _facts(passages: tuple[str, ...]) -> tuple[list[str], frozenset[str]]:
    facts = list(dict.fromkeys(sentence for passage in passages for sentence in sentences(passage)))
    return facts, frozenset().union(*map(stems, facts))


async def nearest_sentences(engine: Engine, claim: str, facts: list[str], own: frozenset[str]) -> list[str]:
    """The sentence closest to the claim and its `own` words, then those that add most of these words."""
    if len(facts) == 1:
        return facts
    cosines = dict(zip(facts, await engine.cosines(claim, facts), strict=True))
    # A quantity counts as one of the claim's words however it is spelled.
    held = {fact: stems(respell(fact, claim) if quantities(claim) else fact) for fact in facts}
    unmet = own
    chosen: list[str] = []
    while cosines and len(chosen) < MAX_EVIDENCE_SENTENCES:
        gains = {fact: len(unmet & held[fact]) / max(1, len(own)) for fact in cosines}
        useful = [fact for fact in cosines if not chosen or gains[fact] >= 0.1]
        if not useful:
            break
        chosen.append(max(useful, key=lambda fact: gains[fact] + cosines[fact] / (1 + len(chosen))))
        unmet -= held[chosen[-1]]
        del cosines[chosen[-1]]
    return chosen


def _conflicting_quantity(
    claim: str, closest: list[str], inference: Inference, question: str
) -> Conflict | None:
    """A different quantity contradicts the claim only in a sentence on the same point."""
    for fact in closest:
        if not (found := find_conflict(claim, fact)):
            continue
        wanted, actual = found
        same_point = coverage(stems(without_quantities(claim)), stems(fact)) >= SAME_POINT
        nowhere = wanted in missing_quantities(claim, " ".join(closest))
        if inference.contradiction > LIKELY and (same_point or nowhere):
            return found
        # The model knows few units, and takes little notice of a changed amount.
        other_unit = wanted.number is not None and wanted.number == actual.number
        other_amount = wanted.amounts and inference.entailment < LIKELY
        in_question = is_given(wanted, quantities(question))
        if same_point and nowhere and (other_unit or other_amount) and not in_question:
            return found
    return None


async def _verify_citation(
    engine: Engine, cited: CitedClaim, citation: Citation, question: str
) -> ClaimSupport:
    """A sentence may draw on several sources, but each cited source must support a part of it."""
    alone = await verify(engine, cited.claim, citation.passages, question)
    share = coverage(stems(cited.claim), stems(" ".join(citation.passages)))
    if alone.supported or len(cited.citations) == 1 or share < MIN_CONTRIBUTION:
        return alone
    return await verify(engine, cited.claim, cited.passages, question)


def support_finding(score: float, supports: list[ClaimSupport], source: str, noun: str = "claim") -> Finding:
    """One wrong quantity makes the score 0, because a mean would hide it."""
    records = tuple(support.as_claim() for support in supports)
    worst = _worst(supports)
    if worst.conflict:
        return Finding(0, worst.explain(source), records)
    if worst.supported:
        return Finding(score, f"Every claim is supported by {source}.", records)
    tally = f"Supported: {sum(support.supported for support in supports)} of {plural(len(supports), noun)}."
    return Finding(score, f"{tally} {worst.explain(source)}", records)


def _worst(supports: list[ClaimSupport]) -> ClaimSupport:
    return min(supports, key=lambda support: (not support.conflict, not support.contradicted, support.score))


def _source(sample: Sample) -> str:
    return "the context" if sample.context else "the retrieved text"


def _no_claim(sample: Sample) -> Finding:
    return Finding(0, f"The answer makes no claim that could be checked: {quoted(sample.answer)}")
