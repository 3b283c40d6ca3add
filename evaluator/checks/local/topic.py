"""`similarity` and `relevancy`: whether the answer is about the right thing."""

import asyncio
import math
import re

from evaluator.checks.base import Finding, Sample
from evaluator.checks.local.claims import claims
from evaluator.checks.local.engine import Engine, Vector
from evaluator.checks.local.phrases import asks, is_echo
from evaluator.checks.local.stance import declared
from evaluator.text.matching import plain
from evaluator.text.sentences import chunks, quoted
from evaluator.text.words import affirmed

# An answer has to come to the point within this many chunks, about 900 words.
PIECES = 6
# The cosine from which an answer is on the topic of the question.
ON_TOPIC = 0.3
# What is added to the logit of an answer on the topic, in an exchange between "I" and "you".
LENIENCE = 5.5

_PERSONAL = re.compile(r"\b(?:I|us|[Mm][ey]|[Yy]our?|[Ww]e|[Oo]ur)\b")
_FOLLOW_UP = re.compile(r"(?:and|what about|how about)\b", re.IGNORECASE)


async def similarity(engine: Engine, sample: Sample) -> Finding:
    texts = (sample.reply.text, *sample.references)
    answer, *references = await asyncio.gather(*(direction(engine, text) for text in texts))
    cosine, reference = max(zip((float(answer @ one) for one in references), sample.references, strict=True))
    return Finding(min(1.0, max(0.0, cosine)), f"The cosine with {quoted(reference)} is {cosine:.2f}.")


async def direction(engine: Engine, text: str) -> Vector:
    """A unit vector for the whole text, of which the model would read only the start."""
    pieces = chunks(text)
    total = [len(piece) or 1 for piece in pieces] @ await engine.embed(pieces)
    return total / math.sqrt(total @ total)


async def relevancy(engine: Engine, sample: Sample) -> Finding:
    question, answer = plain(sample.question), sample.reply.text
    stated = [claim for claim in claims(answer) if not is_echo(claim, question)]
    if affirmed(question) and declared(answer) is not None:
        return Finding(1, "The answer says yes or no, as the question asks.")
    if not stated:
        return Finding(0, f"The answer states nothing: {quoted(answer)}")
    if sample.history and _FOLLOW_UP.match(question):
        question = f"{plain(sample.history[-1][0])} {question}"
    pieces = chunks("\n\n".join(stated))[:PIECES]
    logits, cosines = await asyncio.gather(engine.rank(question, pieces), engine.cosines(question, pieces))
    odds, best = max((_odds(question, *one), one[0]) for one in zip(pieces, logits, cosines, strict=True))
    score = (1 + math.tanh(odds / 4)) / 2
    if score >= 0.5:
        return Finding(score, f"The answer addresses the question: {quoted(best)}")
    return Finding(score, f"Nothing in the answer addresses {quoted(question)}")


def _odds(question: str, piece: str, logit: float, cosine: float) -> float:
    """The ranking model learnt from questions of fact, so other exchanges also go by their topic."""
    on_topic = 20 * (cosine - ON_TOPIC)
    if not asks(question):
        return max(logit, on_topic)
    if _PERSONAL.search(f"{question} {piece}"):
        return max(logit, min(logit + LENIENCE, on_topic))
    return logit + 10 * (cosine - 0.5)
