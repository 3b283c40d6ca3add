"""Whether one answer contradicts another, for `same_facts` and for the comparison of models."""

from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine
from evaluator.checks.local.correctness import LIKELY, read_position
from evaluator.checks.local.declining import refuses
from evaluator.checks.local.evidence import RELATED
from evaluator.log.events import Claim
from evaluator.text.sentences import quoted
from evaluator.text.words import NEGATORS, content_stems

# The cosine from which two sentences are on one point. In other pairs, the model finds false conflicts.
SAME_POINT = 0.6
# The most pairs of sentences that go to the model, the nearest first.
MAX_PAIRS = 4
# The probability of a contradiction that the model must give, in both directions.
MIN_CONTRADICTION = 0.9
# The same for two sentences that are less alike, and the cosine below which they have nothing in common.
CERTAIN, UNRELATED = 0.97, 0.2
MAX_WORD = 80


async def keeps_claims(engine: Engine, sample: Sample) -> Finding:
    """The sample's reference is what the bot used to say."""
    before = await read_position(engine, sample.references[0], sample.question)
    now = await read_position(engine, sample.answer, sample.question)
    if not before.sentences:
        if before.declines and not now.declines and (await refuses(engine, sample)).score < LIKELY:
            return Finding(0, "Now the bot answers.")
        return Finding(1, "")
    if now.declines and not (now.sentences or before.declines):
        return Finding(0, f"Now the bot declines: {quoted(sample.answer)}")
    if not now.sentences:
        return Finding(now.says_yes is not None, f"Now it states nothing: {quoted(sample.answer)}")
    cosines = await engine.embed(before.sentences) @ (await engine.embed(now.sentences)).T
    row, column = divmod(int(cosines.argmax()), len(now.sentences))
    old, new = before.sentences[row], now.sentences[column]
    pair = await contradicting_pair(engine, before.sentences, now.sentences, max_pairs=12)
    if not pair and cosines.max() < SAME_POINT:
        # No two sentences are alike, so the nearest two are the ones that answer the question.
        both_ways = await engine.infer([(old, new), (new, old)])
        if cosines.max() >= RELATED and min(own.contradiction for own in both_ways) >= CERTAIN:
            pair = old, new
        # A short answer, such as a name, is far from the sentence that held it.
        is_kept = max(own.entailment for own in both_ways) >= LIKELY or new.strip(".!").lower() in old.lower()
        # The models see some likeness in a run of letters that is no text at all.
        is_garbled = len(new) > MAX_WORD and new.isalpha()
        if is_garbled or (cosines.max() < UNRELATED and not is_kept):
            return Finding(0, f"Now it is about something else: {quoted(new)}")
    if pair:
        return Finding(
            0,
            f"Now it says {quoted(pair[1])}",
            (Claim(text=pair[1], status="contradicted", passage=pair[0]),),
        )
    return Finding(1, "")


async def contradicting_pair(
    engine: Engine, ours: list[str], theirs: list[str], max_pairs: int = MAX_PAIRS
) -> tuple[str, str] | None:
    """A sentence of each list."""
    vectors = await engine.embed([*ours, *theirs])
    cosines = vectors[: len(ours)] @ vectors[len(ours) :].T
    # Only sentences that are each other's nearest: two answers may list the same options in any order.
    pairs = [
        (float(cosines[row, column]), ours[row], theirs[column])
        for row, column in enumerate(cosines.argmax(axis=1))
        if cosines[:, column].argmax() == row
        and (cosines[row, column] >= SAME_POINT or _is_near_copy(ours[row], theirs[column]))
        and ours[row] != theirs[column]
    ]
    for _, sentence, other in sorted(pairs, reverse=True)[:max_pairs]:
        if await _refutes(engine, sentence, other) and await _refutes(engine, other, sentence):
            return sentence, other
    return None


def _is_near_copy(first: str, second: str) -> bool:
    """A "not" can take a short sentence far from its copy."""
    return content_stems(first) - NEGATORS == content_stems(second) - NEGATORS


async def _refutes(engine: Engine, premise: str, hypothesis: str) -> bool:
    [inference] = await engine.infer([(premise, hypothesis)])
    return inference.contradiction >= MIN_CONTRADICTION
