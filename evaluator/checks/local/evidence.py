"""Measuring how far some sentences bear out a statement, and weighing the measurements.

`faithfulness` compares each claim with the context. `correctness` compares the reference with the claims.
"""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from evaluator.checks.inference.engine import Engine, Inference
from evaluator.text.comparison import respell, with_days_of
from evaluator.text.quantities import quantities
from evaluator.text.words import prefixes

# A statement is compared with at most this many sentences, and with further ones only up to this length.
MAX_SENTENCES, MAX_LENGTH = 3, 450
# A contradiction is clear if it is this likely in both directions, between sentences with this cosine.
# The model also calls it a contradiction when two sentences are merely about different things.
CLEAR, SAME_POINT = 0.85, 0.6
# The cosine below which two texts are about different things.
RELATED = 0.3
# A logistic regression for each question that `chance` answers. `benchmarks/fit.py` writes the file.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_bytes())

Features = Mapping[str, float]


class Evidence(NamedTuple):
    # The sentences that bear on the statement, the nearest first, and the same as one text in their order.
    closest: list[str]
    passage: str
    # Between the statement and the nearest sentence.
    cosine: float
    # What follows from the passage for the statement, and from the statement for the nearest sentence.
    forward: Inference
    backward: Inference
    # Whether every reading finds a clear contradiction.
    contradicts: bool

    @property
    def is_unrelated(self) -> bool:
        return self.cosine < RELATED and self.forward.entailment < 0.5


async def find_evidence(engine: Engine, statement: str, facts: Sequence[str], topic: str = "") -> Evidence:
    """The words of the `topic` do not help to choose the sentences."""

    async def choose() -> list[float]:
        cosines = dict(zip(facts, await engine.cosines(statement, facts), strict=True))
        chosen = _closest(statement, cosines, prefixes(statement) - prefixes(topic) or prefixes(statement))
        return [cosines[chosen[0]], *map(facts.index, chosen)]

    cosine, *positions = await engine.remembered([statement, facts, topic], choose)
    closest = [facts[int(position)] for position in positions]
    passage = " ".join(facts[int(position)] for position in sorted(positions))

    def read(text: str) -> str:
        return with_days_of(respell(text, statement), statement)

    [forward] = await engine.infer([(read(passage), statement)])
    alone, backward = forward, Inference(0, 0)
    if forward.entailment < 0.5:
        # Further sentences can distract the model from the one that says it.
        [alone] = await engine.infer([(read(closest[0]), statement)])
        forward = forward._replace(entailment=max(forward.entailment, alone.entailment))
    if forward.contradiction > 0.5:
        [backward] = await engine.infer([(statement, read(closest[0]))])
    clear = min(reading.contradiction for reading in (forward, alone, backward)) >= CLEAR
    return Evidence(closest, passage, cosine, forward, backward, clear and cosine >= SAME_POINT)


def chance(question: str, features: Features) -> float:
    weights = WEIGHTS[question]
    total = weights["bias"] + sum(weights[name] * value for name, value in features.items())
    return (1 + math.tanh(total / 2)) / 2


def logit(probability: float) -> float:
    bounded = min(0.999, max(0.001, probability))
    return math.log(bounded / (1 - bounded))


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
