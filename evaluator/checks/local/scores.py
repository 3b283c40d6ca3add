"""How each local score is worked out.

Cosine alone rates a negation above a right paraphrase, and word overlap alone passes it. So the
scores that decide right and wrong combine overlap with a model of entailment and contradiction.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from evaluator.checks.base import Finding, Sample
from evaluator.checks.local import models
from evaluator.checks.local.language import chunks, conflict, coverage, sentences, words

# A claim is judged against this many of the sentences that are nearest to it.
NEAREST = 3
LIKELY = 0.5
SUPPORTED = 0.7


def similarity(sample: Sample) -> Finding:
    answer = _direction(sample.reply.text)
    cosine, reference = max((float(answer @ _direction(text)), text) for text in sample.references)
    return Finding(min(1.0, max(0.0, cosine)), f"The cosine with “{reference}” is {cosine:.2f}.")


def _direction(text: str) -> models.Vector:
    pieces = chunks(text)
    total = [len(piece) or 1 for piece in pieces] @ models.embed(pieces)
    return total / math.sqrt(total @ total)


def relevancy(sample: Sample) -> Finding:
    best = max(models.rank(sample.question, chunks(sample.reply.text)))
    score = 1 / (1 + math.exp(-best))
    return Finding(
        score, f"The answer {'addresses' if score >= LIKELY else 'does not address'} the question."
    )


def correctness(sample: Sample) -> Finding:
    if not sample.references:
        return _overall(_claims(sample.reply.text, sample.context), lambda claim: claim.agreement, LIKELY)
    findings = (_against_reference(sample, reference) for reference in sample.references)
    return max(findings, key=lambda finding: finding.score)


def _against_reference(sample: Sample, reference: str) -> Finding:
    answer = sample.reply.text
    if figures := conflict(reference, answer):
        wanted, given = figures
        return Finding(0, f"The answer says {given.spelling}; the reference says {wanted.spelling}.")
    # Repeating the question earns nothing.
    key_words = words(reference) - words(sample.question) or words(reference)
    recall = coverage(key_words, words(answer))
    parts = _nearest([f"{sample.question} {reference}"], sentences(answer))[0]
    [inference] = models.infer([(" ".join(parts), " ".join(sentences(reference)))])
    score = _agreement(recall, inference)
    if inference.contradiction > LIKELY:
        return Finding(score, f"The answer contradicts the reference “{reference}”.")
    relation = "agrees with" if score >= LIKELY else "does not state"
    return Finding(score, f"The answer {relation} the reference “{reference}”.")


def _agreement(overlap: float, inference: models.Inference) -> float:
    return max(overlap, inference.entailment) * (1 - inference.contradiction)


def faithfulness(sample: Sample) -> Finding:
    return _overall(_claims(sample.reply.text, sample.passages), lambda claim: claim.support, SUPPORTED)


@dataclass(frozen=True)
class _Claim:
    """One sentence of an answer, held against the context."""

    text: str
    passage: str
    covered: float
    inference: models.Inference

    @property
    def support(self) -> float:
        entailment, contradiction = self.inference.entailment, self.inference.contradiction
        return (max(self.covered, entailment) + (1 + entailment - contradiction) / 2) / 2

    @property
    def agreement(self) -> float:
        return _agreement(self.covered, self.inference)


def _overall(claims: list[_Claim], rate: Callable[[_Claim], float], enough: float) -> Finding:
    """The mean over the claims, unless one has a wrong figure, which a mean would hide."""
    for claim in claims:
        if claim.inference.contradiction > LIKELY and (figures := conflict(claim.text, claim.passage)):
            given, wanted = figures
            return Finding(0, f"The answer says {given.spelling}; the context says {wanted.spelling}.")
    score, worst = fmean(map(rate, claims)), min(claims, key=rate)
    if worst.inference.contradiction > LIKELY:
        return Finding(score, f"The answer says “{worst.text}”; the context says “{worst.passage}”")
    if rate(worst) < enough:
        return Finding(score, f"The context does not support “{worst.text}”")
    return Finding(score, "The context supports the answer.")


def _claims(answer: str, passages: tuple[str, ...]) -> list[_Claim]:
    stated = sentences(answer)
    stated = [sentence for sentence in stated if not sentence.endswith("?")] or stated
    facts = [sentence for passage in passages for sentence in sentences(passage)]
    known = words(" ".join(facts))
    premises = [" ".join(nearest) for nearest in _nearest(stated, facts)]
    inferences = models.infer(list(zip(premises, stated, strict=True)))
    return [
        _Claim(claim, premise, coverage(words(claim), known), inference)
        for claim, premise, inference in zip(stated, premises, inferences, strict=True)
    ]


def _nearest(queries: list[str], candidates: list[str]) -> list[list[str]]:
    """For each query the candidates closest in meaning, in their own order."""
    if len(candidates) <= NEAREST:
        return [candidates] * len(queries)
    closeness = models.embed(queries) @ models.embed(candidates).T
    return [[candidates[index] for index in sorted(row.argsort()[-NEAREST:])] for row in closeness]
