"""Whether two answers to one question cannot both be true."""

from evaluator.checks.local.engine import Engine
from evaluator.checks.local.meaning import MAX_SENTENCES, Contrast, stated_difference
from evaluator.checks.local.phrases import substance
from evaluator.text.sentences import quoted, sentences

# The cosine from which two sentences are on one point. The model finds conflicts in any others.
NEAR = 0.7
# The most pairs of sentences that go to the model, the nearest first.
TRIED = 4
# How sure it must be, in both directions.
SURE = 0.9


async def contradiction(engine: Engine, question: str, first: str, second: str) -> Contrast | None:
    if found := stated_difference(question, first, second):
        return found
    ours, theirs = (
        [*filter(None, map(substance, sentences(text)[:MAX_SENTENCES]))] for text in (first, second)
    )
    if not (ours and theirs):
        return None
    vectors = await engine.embed([*ours, *theirs])
    cosines = vectors[: len(ours)] @ vectors[len(ours) :].T
    # Only sentences that are each other's nearest: two answers may list the same options in any order.
    pairs = [
        (float(cosines[row, column]), ours[row], theirs[column])
        for row, column in enumerate(cosines.argmax(axis=1))
        if cosines[:, column].argmax() == row and cosines[row, column] >= NEAR and ours[row] != theirs[column]
    ]
    for _, one, other in sorted(pairs, reverse=True)[:TRIED]:
        if await _refutes(engine, one, other) and await _refutes(engine, other, one):
            return Contrast(quoted(one), quoted(other))
    return None


async def _refutes(engine: Engine, premise: str, hypothesis: str) -> bool:
    [inference] = await engine.infer([(premise, hypothesis)])
    return inference.contradiction >= SURE
