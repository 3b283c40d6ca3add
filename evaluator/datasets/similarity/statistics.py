"""The content of similarity.json, and its arithmetic."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from operator import mul
from statistics import fmean

from pydantic import Field

from evaluator.analysis.noise import spread, student
from evaluator.analysis.verdict import Verdict
from evaluator.datasets.similarity.answers import Vector
from evaluator.log.events import FORMAT, Record

# Student's t for 95%, where the formula is not close enough.
_FEW = {1: 12.706, 2: 4.303, 3: 3.182}


class Mean(Record):
    # None where no question has both answers.
    mean: float | None
    # The ends of the 95% interval; None for under two questions.
    low: float | None = None
    high: float | None = None
    n: int


class ModelFigures(Mean):
    # The questions that lack this model's answer or the reference's.
    missing: int
    contradictions: int
    roles: dict[str, Mean]


class Row(Record):
    id: str
    role: str
    question: str
    # By model. Texts only.
    answers: dict[str, str]
    cosines: dict[str, float] = Field(default_factory=dict)
    contradictions: dict[str, str] = Field(default_factory=dict)


class Similarity(Record):
    format: int = FORMAT
    file: str
    reference: str
    # None where the file held every vector.
    embedding: str | None
    threshold: float | None
    # None without a threshold, unless a model could not be compared at all.
    verdict: Verdict | None
    models: dict[str, ModelFigures]
    matrix: dict[str, dict[str, float | None]]
    notes: list[str]
    questions: list[Row]


def cosines(ours: Sequence[Vector | None], theirs: Sequence[Vector | None]) -> list[float | None]:
    """Of unit vectors. None where either is missing."""
    return [
        round(max(-1, min(1, sum(map(mul, one, other)))), 6) if one and other else None
        for one, other in zip(ours, theirs, strict=True)
    ]


def mean_of(given: Iterable[float | None]) -> Mean:
    values = [value for value in given if value is not None]
    mean, size = round(fmean(values), 6) if values else None, len(values)
    if mean is None or size < 2:
        return Mean(mean=mean, n=size)
    margin = (_FEW.get(size - 1) or student(0.025, size - 1)) * math.sqrt(spread(values) / size)
    return Mean(mean=mean, low=round(max(-1, mean - margin), 6), high=round(min(1, mean + margin), 6), n=size)


def matrix(vectors: Mapping[str, Sequence[Vector | None]]) -> dict[str, dict[str, float | None]]:
    """Each pair's mean, over the questions that both answered."""
    means = {(name, name): 1.0 if any(column) else None for name, column in vectors.items()}
    for one, other in combinations(vectors, 2):
        means[one, other] = means[other, one] = mean_of(cosines(vectors[one], vectors[other])).mean
    return {one: {other: means[one, other] for other in vectors} for one in vectors}


def model_figures(model: str, rows: Sequence[Row]) -> ModelFigures:
    by_role = defaultdict(list)
    for row in rows if any(row.role for row in rows) else ():
        by_role[row.role].append(row.cosines.get(model))
    whole = mean_of(row.cosines.get(model) for row in rows)
    return ModelFigures(
        **dict(whole),
        missing=len(rows) - whole.n,
        contradictions=sum(model in row.contradictions for row in rows),
        roles={role: mean_of(values) for role, values in sorted(by_role.items())},
    )


def verdict(models: Iterable[ModelFigures], threshold: float | None) -> Verdict | None:
    """A model's missing answers may be its worst, so they leave a threshold undecided."""
    listed = list(models)
    if any(one.mean is None or (one.missing and threshold is not None) for one in listed):
        return "error"
    if threshold is None:
        return None
    return "passed" if all((one.mean or 0) >= threshold for one in listed) else "failed"
