"""Measuring how far some sentences bear out a statement.

`faithfulness` compares each claim with the context. `correctness` compares the reference with the claims.
"""

from collections.abc import Sequence
from typing import NamedTuple

from evaluator.checks.inference.engine import Engine, Inference
from evaluator.text.comparison import respell, with_days_of
from evaluator.text.quantities import quantities
from evaluator.text.words import prefixes

# A statement is compared with at most this many sentences, and with further ones only up to this length.
MAX_SENTENCES, MAX_LENGTH = 3, 450
# After an entailment this likely, the model is asked no more.
CERTAIN = 0.9


class Evidence(NamedTuple):
    # The sentences that bear on the statement, the nearest first, and the same as one text in their order.
    closest: list[str]
    passage: str
    cosine: float
    # What follows for the statement from the passage, and from the nearest sentence alone.
    together: Inference
    alone: Inference
    # What follows from the statement for the nearest sentence. A contradiction shows in both directions.
    reverse: Inference


async def find_evidence(engine: Engine, statement: str, facts: Sequence[str], topic: str = "") -> Evidence:
    """The model reads the `topic` before each side. After a question, "30 days" is a whole statement."""
    cosines = dict(zip(facts, await engine.cosines(statement, facts), strict=True))
    closest = _closest(statement, cosines, prefixes(statement) - prefixes(topic) or prefixes(statement))
    passage = " ".join(fact for fact in cosines if fact in closest)

    def pair(premise: str) -> tuple[str, str]:
        premise = with_days_of(respell(premise, statement), statement)
        return f"{topic} {premise}".strip(), f"{topic} {statement}".strip()

    [together] = await engine.infer([pair(passage)])
    alone, reverse = together, Inference(0, together.contradiction)
    if together.entailment < CERTAIN:
        nearest = pair(closest[0])
        alone, reverse = await engine.infer([nearest, (nearest[1], nearest[0])])
    return Evidence(closest, passage, cosines[closest[0]], together, alone, reverse)


def _closest(statement: str, cosines: dict[str, float], words: frozenset[str]) -> list[str]:
    """The sentence that is nearest in meaning and words, then those that add most of the other words."""
    # A quantity counts as one of the words however it is spelled.
    held = {fact: prefixes(respell(fact, statement) if quantities(statement) else fact) for fact in cosines}
    unmet = words
    chosen: list[str] = []
    while held and len(chosen) < MAX_SENTENCES:
        gains = {fact: len(unmet & own) / max(1, len(words)) for fact, own in held.items()}
        best = max(gains, key=lambda fact: gains[fact] + cosines[fact] / (1 + len(chosen)))
        if chosen and len(best) + sum(map(len, chosen)) > MAX_LENGTH:
            break
        chosen.append(best)
        unmet -= held.pop(best)
    return chosen
