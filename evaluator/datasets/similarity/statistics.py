"""The content of similarity.json, and its arithmetic."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from operator import mul
from statistics import fmean

from pydantic import Field

from evaluator.analysis.stats import t_critical, variance
from evaluator.analysis.verdict import RunVerdict
from evaluator.log.events import FORMAT, Record

Vector = Sequence[float]
# By model, one for each question. None where the model has no answer.
Vectors = Mapping[str, Sequence[Vector | None]]

# Student's t for 95%, by degrees of freedom. For so few, the approximation is not close enough.
_EXACT_T = {1: 12.706, 2: 4.303, 3: 3.182}


class Mean(Record):
    # None where no question has both answers.
    mean: float | None
    # The ends of the 95% interval; None for under two questions.
    low: float | None = None
    high: float | None = None
    n: int


class ModelResult(Mean):
    # The questions that lack this model's answer or the reference's.
    missing: int
    contradictions: int
    roles: dict[str, Mean]


class QuestionResult(Record):
    id: str
    role: str
    question: str
    # By model. Texts only.
    answers: dict[str, str]
    # With the reference.
    cosines: dict[str, float]
    contradictions: dict[str, str] = Field(default_factory=dict)


class SimilarityReport(Record):
    format: int = FORMAT
    file: str
    reference: str
    # None where the file held every vector.
    embedding: str | None
    threshold: float | None
    # None without a threshold, unless a model could not be compared at all.
    verdict: RunVerdict | None
    models: dict[str, ModelResult]
    matrix: dict[str, dict[str, float | None]]
    notes: list[str]
    questions: list[QuestionResult]


def cosines(first: Sequence[Vector | None], second: Sequence[Vector | None]) -> list[float | None]:
    """Of unit vectors. None where either is missing."""
    return [
        round(max(-1, min(1, sum(map(mul, a, b)))), 6) if a and b else None
        for a, b in zip(first, second, strict=True)
    ]


def mean_of(given: Iterable[float | None]) -> Mean:
    values = [value for value in given if value is not None]
    mean, size = round(fmean(values), 6) if values else None, len(values)
    if mean is None or size < 2:
        return Mean(mean=mean, n=size)
    margin = (_EXACT_T.get(size - 1) or t_critical(0.025, size - 1)) * math.sqrt(variance(values) / size)
    return Mean(mean=mean, low=round(max(-1, mean - margin), 6), high=round(min(1, mean + margin), 6), n=size)


def matrix(vectors: Vectors) -> dict[str, dict[str, float | None]]:
    """Each pair's mean, over the questions that both answered."""
    means = {(name, name): 1.0 if any(column) else None for name, column in vectors.items()}
    for name, other in combinations(vectors, 2):
        means[name, other] = means[other, name] = mean_of(cosines(vectors[name], vectors[other])).mean
    return {name: {other: means[name, other] for other in vectors} for name in vectors}


def model_result(model: str, rows: Sequence[QuestionResult]) -> ModelResult:
    by_role = defaultdict(list)
    for row in rows if any(row.role for row in rows) else ():
        by_role[row.role].append(row.cosines.get(model))
    overall = mean_of(row.cosines.get(model) for row in rows)
    return ModelResult(
        **dict(overall),
        missing=len(rows) - overall.n,
        contradictions=sum(model in row.contradictions for row in rows),
        roles={role: mean_of(values) for role, values in sorted(by_role.items())},
    )


def verdict(models: Collection[ModelResult], threshold: float | None) -> RunVerdict | None:
    """A model's missing answers may be its worst, so they leave a threshold undecided."""
    if any(model.mean is None or (model.missing and threshold is not None) for model in models):
        return "error"
    if threshold is None:
        return None
    return "passed" if all((model.mean or 0) >= threshold for model in models) else "failed"
