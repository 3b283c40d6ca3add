"""`similarity` and `relevancy`: whether the answer is about the right thing."""

import asyncio
import math
import re

from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine, Vector
from evaluator.checks.local.claims import is_echo, opening_yes_or_no
from evaluator.checks.local.kinds import claims
from evaluator.text.sentences import chunks, quoted, sentences
from evaluator.text.visible import plain
from evaluator.text.words import as_statement, asks, is_personal

# Only this many chunks of an answer are read, which is about 900 words.
MAX_CHUNKS = 6
# The cosine from which an answer is on the topic of the question.
ON_TOPIC = 0.3
# The ranking model's logit from which a passage answers a factual question.
ANSWERS = -1
# The model rates a chat's answers too low: those between "I" and "you", those of several sentences, and
# those of at most this many words.
SHORT_WORDS = 10

_FOLLOW_UP = re.compile(r"¿?(?:and|what about|how about|und|et|[yei]|en)\b", re.IGNORECASE)


async def similarity(engine: Engine, sample: Sample) -> Finding:
    texts = (sample.answer, *sample.references)
    answer, *references = await asyncio.gather(*(embed_whole_text(engine, text) for text in texts))
    cosines = [float(answer @ reference) for reference in references]
    cosine, reference = max(zip(cosines, sample.references, strict=True))
    return Finding(min(1.0, max(0.0, cosine)), f"The cosine with {quoted(reference)} is {cosine:.2f}.")


async def embed_whole_text(engine: Engine, text: str) -> Vector:
    """A unit vector for a text of any length. The model itself reads only the start."""
    pieces = chunks(text)
    total = [len(piece) or 1 for piece in pieces] @ await engine.embed(pieces)
    return total / math.sqrt(total @ total)


async def relevancy(engine: Engine, sample: Sample) -> Finding:
    question, answer = plain(sample.question), sample.answer
    stated = [claim for claim in await claims(engine, answer) if not is_echo(claim, question)]
    if as_statement(question) and opening_yes_or_no(answer) is not None:
        return Finding(1, "The answer says yes or no, as the question asks.")
    if not stated:
        return Finding(0, f"The answer states nothing: {quoted(answer)}")
    if sample.history and _FOLLOW_UP.match(question):
        question = f"{plain(sample.history[-1][0])} {question}"
    pieces = chunks("\n\n".join(stated))[:MAX_CHUNKS]
    logits, cosines = await asyncio.gather(engine.rank(question, pieces), engine.cosines(question, pieces))
    ranked = zip(pieces, logits, cosines, strict=True)
    odds, best = max(
        (_relevance_logit(question, piece, logit - ANSWERS, cosine), piece) for piece, logit, cosine in ranked
    )
    score = (1 + math.tanh(odds / 4)) / 2
    if score >= 0.5:
        return Finding(score, f"The answer addresses the question: {quoted(best)}")
    return Finding(score, f"Nothing in the answer addresses {quoted(question)}")


def _relevance_logit(question: str, piece: str, logit: float, cosine: float) -> float:
    """The ranking model was trained on factual questions, so for other messages the topic counts too."""
    if not asks(question):
        return max(logit, 20 * (cosine - ON_TOPIC))
    if is_personal(f"{question} {piece}") or len(piece.split()) <= SHORT_WORDS or sentences(piece)[1:]:
        return logit + 10 * max(0, cosine)
    return logit
