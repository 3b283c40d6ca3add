"""Holding one claim against passages."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from evaluator.checks.local.comparison import (
    Clash,
    clash,
    is_given,
    lacking,
    respelled,
    with_days_of,
    without_figures,
)
from evaluator.checks.local.engine import Engine, Inference
from evaluator.log.events import Claim
from evaluator.text.matching import fold, plain
from evaluator.text.quantities import figures
from evaluator.text.sentences import quoted, sentences
from evaluator.text.words import affirmed, coverage, polarity, words

# A claim is held against at most this many sentences.
NEAREST = 3
# Passages of up to this many characters are read whole.
SHORT = 250
LIKELY = 0.5
# The support from which a claim counts as supported.
SUPPORTED = 0.7
# The share of its words that a claim has in common with a sentence on the very same point.
SAME_POINT = 0.5

# What ties a sentence to its source or its neighbours, and which no passage would entail.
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
    # A figure of the claim that the passage contradicts.
    wrong: Clash | None = None
    # A figure of the claim that the passages do not give.
    invented: str = ""

    @property
    def contradicted(self) -> bool:
        """The model also calls it a contradiction when two texts are merely about different things."""
        return bool(self.wrong) or (self.inference.contradiction > LIKELY and self.near >= 0.3)

    @property
    def support(self) -> float:
        entailment, contradiction = self.inference
        # Squared, because the one new word of a claim is often what is invented.
        support = (max(self.covered**2, entailment) + (1 + entailment - contradiction) / 2) / 2
        return 0 if self.wrong else min(support, 0.25) if self.invented else support

    @property
    def supported(self) -> bool:
        """Words that are gathered from several sentences count only with entailment."""
        stated = self.inference.entailment > LIKELY or self.near > SAME_POINT
        return stated and self.support >= SUPPORTED and not self.contradicted

    def record(self) -> Claim:
        if self.supported:
            return Claim(text=self.claim, status="supported", passage=self.passage)
        if self.contradicted:
            return Claim(text=self.claim, status="contradicted", passage=self.passage)
        return Claim(text=self.claim, status="unsupported", passage=self.passage if self.near else "")

    def fault(self, source: str) -> str:
        if self.wrong:
            return (
                f"The answer says {self.wrong.wanted.spelling}; {source} says {self.wrong.instead.spelling}."
            )
        if self.contradicted:
            return f"The answer says {quoted(self.claim)}; {source} says {quoted(self.passage)}"
        if self.invented:
            return f"Nothing in {source} gives {self.invented}: {quoted(self.claim)}"
        return f"Nothing in {source} supports {quoted(self.claim)}"


async def verify_all(
    engine: Engine, stated: Sequence[str], passages: tuple[str, ...], question: str
) -> list[ClaimSupport]:
    return await asyncio.gather(*(verify(engine, claim, passages, question) for claim in stated))


async def verify(engine: Engine, claim: str, passages: tuple[str, ...], question: str) -> ClaimSupport:
    facts, known = _facts(passages)
    question = plain(question)
    says_yes, rest = polarity(claim)
    statement = _PREAMBLE.sub("", rest) or affirmed(question) or claim
    if same := [fact for fact in facts if rest and fold(fact).rstrip(".") == fold(statement).rstrip(".")]:
        return ClaimSupport(claim, same[0], 1, 1, Inference(1, 0))
    closest = await nearest(engine, statement, facts, words(statement))
    whole, passage = " ".join(facts), " ".join(fact for fact in facts if fact in closest)
    premise = whole if len(whole) <= SHORT else passage
    spelled = respelled(statement, premise)
    [inference] = await engine.infer([(with_days_of(premise, spelled), spelled)])
    if says_yes is False and not rest:
        inference = Inference(inference.contradiction, inference.entailment)
    given = [figure for text in (*facts, question) for figure in figures(text)] if figures(statement) else []
    absent = [one.spelling for one in figures(statement) if one.firm and not is_given(one, given)]
    return ClaimSupport(
        claim,
        passage,
        covered=coverage(words(spelled), known),
        near=coverage(words(spelled), words(closest[0])),
        inference=inference,
        wrong=_wrong_figure(statement, closest, inference, question),
        invented=absent[0] if absent and inference.entailment < 0.9 else "",
    )


@lru_cache(maxsize=64)
def _facts(passages: tuple[str, ...]) -> tuple[list[str], frozenset[str]]:
    facts = list(dict.fromkeys(sentence for passage in passages for sentence in sentences(passage)))
    return facts, frozenset().union(*map(words, facts))


async def nearest(engine: Engine, claim: str, facts: list[str], own: frozenset[str]) -> list[str]:
    """The sentence closest to the claim and its `own` words, then those that add most of these words."""
    if len(facts) == 1:
        return facts
    cosines = dict(zip(facts, await engine.cosines(claim, facts), strict=True))
    # A figure is the claim's own however it is spelled.
    held = {fact: words(respelled(fact, claim) if figures(claim) else fact) for fact in facts}
    unmet = own
    chosen: list[str] = []
    while cosines and len(chosen) < NEAREST:
        gains = {fact: len(unmet & held[fact]) / max(1, len(own)) for fact in cosines}
        useful = [fact for fact in cosines if not chosen or gains[fact] >= 0.1]
        if not useful:
            break
        chosen.append(max(useful, key=lambda fact: gains[fact] + cosines[fact] / (1 + len(chosen))))
        unmet -= held[chosen[-1]]
        del cosines[chosen[-1]]
    return chosen


def _wrong_figure(claim: str, closest: list[str], inference: Inference, question: str) -> Clash | None:
    """Another figure contradicts the claim only in a sentence on the same point."""
    for fact in closest:
        if not (found := clash(claim, fact)):
            continue
        wanted, instead = found
        same_point = coverage(words(without_figures(claim)), words(fact)) >= SAME_POINT
        nowhere = wanted in lacking(claim, " ".join(closest))
        if inference.contradiction > LIKELY and (same_point or nowhere):
            return found
        # The model knows few units, and takes little notice of a changed amount.
        other_unit = wanted.number is not None and wanted.number == instead.number
        other_amount = wanted.amounts and inference.entailment < LIKELY
        if (
            same_point
            and nowhere
            and (other_unit or other_amount)
            and not is_given(wanted, figures(question))
        ):
            return found
    return None
