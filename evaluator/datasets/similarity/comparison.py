"""Comparing the models' columns of a sheet, which hold answers or their vectors."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import combinations
from operator import mul
from statistics import fmean

from pydantic import Field

from evaluator.analysis.stats import t_critical, variance
from evaluator.analysis.verdict import RunVerdict
from evaluator.checks.inference.engine import Engine, LocalConfig
from evaluator.checks.local.topic import embed_whole_text
from evaluator.checks.meaning import Contrast, contradiction, stated_difference
from evaluator.core.cases import Record
from evaluator.core.errors import InputError, ScorerError, UnfinishedError, suggest
from evaluator.core.extras import missing_extra
from evaluator.core.files import display_path
from evaluator.core.settings import yes_or_no
from evaluator.core.text import plural
from evaluator.datasets.sheet import can_name_model
from evaluator.log.events import FORMAT
from evaluator.suites.tables.table import Table

# The rows whose answers go to the inference model together.
BATCH_ROWS = 64
# No bot answers with a list of this many numbers, so it must be a vector.
MIN_CERTAIN_VECTOR = 64
# Student's t for 95%, by degrees of freedom. For so few, the approximation is not close enough.
_EXACT_T = {1: 12.706, 2: 4.303, 3: 3.182}

# Of length 1.
Vector = list[float]
# By model, the reference first, and then by row. A row without an answer is left out.
Answers = Mapping[str, Mapping[int, str | Vector]]
Vectors = Mapping[str, Mapping[int, Vector]]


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
    """The content of similarity.json."""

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


def read_answers(sheet: Table, reference: str, chosen: Sequence[str]) -> Answers:
    """Without `chosen`, every column that can be a model's is read."""
    candidates = [name for name in sheet.header if name and can_name_model(name)]
    remedy = "Add one with `chatbot-eval collect --model NAME`."
    for name in (reference, *chosen):
        if not name or name not in sheet.header:
            hint = suggest(name, candidates) if candidates else remedy
            raise InputError.at(sheet.place(), f"has no column `{name}`. {hint}")
    names = [*dict.fromkeys([reference, *(chosen or candidates)])]
    if len(names) < 2:
        raise InputError.at(sheet.place(), f"has no other model to compare with `{reference}`. {remedy}")
    return {name: _read_column(sheet, name) for name in names}


def _question_rows(sheet: Table) -> list[int]:
    rows = enumerate(zip(sheet.part("question"), sheet.part("skip"), strict=True))
    return [row for row, (text, skip) in rows if text.strip() and not yes_or_no(skip)]


def _read_column(sheet: Table, name: str) -> Mapping[int, str | Vector]:
    """A bot may answer `[1, 2]`. Lists are taken for vectors only if one is long, or most cells are lists."""
    column = sheet.column(name)
    cells = {row: cell for row in _question_rows(sheet) if (cell := column[row].strip())}
    parsed = {row: numbers for row, cell in cells.items() if (numbers := _parse_numbers(cell))}
    if 2 * len(parsed) < len(cells) and all(len(numbers) < MIN_CERTAIN_VECTOR for numbers in parsed.values()):
        return cells
    answers: dict[int, str | Vector] = {}
    for row, cell in cells.items():
        if not cell.startswith("["):
            answers[row] = cell
        elif row in parsed and 0 < (length := math.hypot(*parsed[row])) < math.inf:
            answers[row] = [number / length for number in parsed[row]]
        else:
            problem = f"the vector under `{name}` is incomplete, all zeros or not numbers."
            raise InputError.at(sheet.place(row), f"{problem} Empty the cell, or collect the answer again.")
    return answers


def _parse_numbers(cell: str) -> list[float] | None:
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    try:
        return [*map(float, cell[1:-1].replace(",", " ").split())]
    except ValueError:
        return None


class ModelComparison:
    def __init__(self, sheet: Table, answers: Answers, config: LocalConfig) -> None:
        self._sheet, self._answers, self._engine = sheet, answers, Engine(config)
        self._reference, *self._others = answers
        self._notes: list[str] = []
        texts = [name for name, column in answers.items() if str in map(type, column.values())]
        vectors = [name for name, column in answers.items() if list in map(type, column.values())]
        self.has_text = bool(texts)
        if texts and vectors and "embedding" not in config.model_fields_set:
            problem = f"has texts under `{texts[0]}` and vectors under `{vectors[0]}`."
            remedy = "Choose columns with --model, or name the model that made the vectors with --embedding."
            raise InputError.at(sheet.place(), f"{problem} {remedy}")
        if texts and (remedy := missing_extra("local") or ""):
            raise InputError.at(None, f"Comparing texts {remedy}")
        if vectors:
            self._notes.append(
                "Answers that are stored as vectors cannot be shown or checked for contradictions."
            )

    def report(self, threshold: float | None, redact: Callable[[str], str]) -> SimilarityReport:
        try:
            vectors = asyncio.run(self._embed())
        except ScorerError as error:
            raise UnfinishedError.at(None, str(error)) from None
        self._validate_sizes(vectors)
        questions = self._questions(vectors, redact)
        asyncio.run(self._find_contradictions(questions))
        results = {name: _model_result(name, questions) for name in self._others}
        gaps = [
            f"{name}: {plural(result.missing, 'question')} left out, as it or the reference has no answer."
            for name, result in results.items()
            if result.missing
        ]
        return SimilarityReport(
            file=display_path(self._sheet.path),
            reference=self._reference,
            embedding=self._engine.config.embedding if self.has_text else None,
            threshold=threshold,
            verdict=_verdict(results.values(), threshold),
            models=results,
            matrix=_matrix(vectors),
            notes=[*gaps, *dict.fromkeys(self._notes)],
            questions=questions,
        )

    async def _embed(self) -> Vectors:
        async def vector(answer: str | Vector) -> Vector:
            if isinstance(answer, list):
                return answer
            return list((await embed_whole_text(self._engine, answer)).tolist())

        if self.has_text:
            self._engine.load("embedding")
        return {
            name: dict(zip(column, await asyncio.gather(*map(vector, column.values())), strict=True))
            for name, column in self._answers.items()
        }

    def _validate_sizes(self, vectors: Vectors) -> None:
        sizes = [(name, row, len(vector)) for name in vectors for row, vector in vectors[name].items()]
        for name, row, size in sizes:
            first, _, expected = sizes[0]
            if size != expected:
                problem = f"the vector of `{name}` has {size} numbers, and one of `{first}` has {expected}."
                raise InputError.at(self._sheet.place(row), f"{problem} Use one embedding model for all.")

    def _questions(self, vectors: Vectors, redact: Callable[[str], str]) -> list[QuestionResult]:
        ids, roles, texts = (self._sheet.part(part) for part in ("id", "role", "question"))
        cosines = {name: _cosines(vectors[self._reference], vectors[name]) for name in self._others}
        questions = []
        for row in _question_rows(self._sheet):
            answers = {name: column.get(row) for name, column in self._answers.items()}
            question = QuestionResult(
                id=ids[row] or str(row + 1),
                role=roles[row].strip(),
                question=redact(texts[row]),
                answers={name: redact(answer) for name, answer in answers.items() if isinstance(answer, str)},
                cosines={name: column[row] for name, column in cosines.items() if row in column},
            )
            questions.append(question)
        return questions

    async def _find_contradictions(self, questions: Sequence[QuestionResult]) -> None:
        async def check(question: QuestionResult, name: str) -> None:
            reference, answers = self._reference, question.answers
            if reference in answers and name in answers:
                found = await self._contrast(question.question, answers[reference], answers[name])
                if found and found.first and found.second:
                    question.contradictions[name] = (
                        f"{reference} says {found.first}; {name} says {found.second}"
                    )

        for start in range(0, len(questions), BATCH_ROWS):
            self._engine.trim_caches()
            batch = questions[start : start + BATCH_ROWS]
            await asyncio.gather(*(check(question, name) for question in batch for name in self._others))

    async def _contrast(self, question: str, reference: str, answer: str) -> Contrast | None:
        config = self._engine.config
        if language := config.unknown_language(["embedding"], [reference, answer]):
            remedy = "Name a model that knows it with --embedding."
            self._notes.append(f"Some answers are in the language `{language}`, which is untested. {remedy}")
        if language := config.unknown_language(["inference"], [reference, answer]):
            self._notes.append(
                f"Answers in the language `{language}` were checked only for differing numbers and names."
            )
            return stated_difference(question, reference, answer)
        try:
            return await contradiction(self._engine, question, reference, answer)
        except ScorerError as error:
            self._notes.append(f"Contradictions were looked for without the inference model. {error}")
            return stated_difference(question, reference, answer)


def _cosines(first: Mapping[int, Vector], second: Mapping[int, Vector]) -> dict[int, float]:
    """For each row that both have."""
    shared = (row for row in first if row in second)
    return {row: round(max(-1, min(1, sum(map(mul, first[row], second[row])))), 6) for row in shared}


def _mean(given: Iterable[float | None]) -> Mean:
    values = [value for value in given if value is not None]
    mean, size = round(fmean(values), 6) if values else None, len(values)
    if mean is None or size < 2:
        return Mean(mean=mean, n=size)
    margin = (_EXACT_T.get(size - 1) or t_critical(0.025, size - 1)) * math.sqrt(variance(values) / size)
    return Mean(mean=mean, low=round(max(-1, mean - margin), 6), high=round(min(1, mean + margin), 6), n=size)


def _matrix(vectors: Vectors) -> dict[str, dict[str, float | None]]:
    """Each pair's mean, over the questions that both answered."""
    means = {(name, name): 1.0 if column else None for name, column in vectors.items()}
    for name, other in combinations(vectors, 2):
        means[name, other] = means[other, name] = _mean(_cosines(vectors[name], vectors[other]).values()).mean
    return {name: {other: means[name, other] for other in vectors} for name in vectors}


def _model_result(model: str, rows: Sequence[QuestionResult]) -> ModelResult:
    by_role = defaultdict(list)
    for row in rows if any(row.role for row in rows) else ():
        by_role[row.role].append(row.cosines.get(model))
    overall = _mean(row.cosines.get(model) for row in rows)
    return ModelResult(
        **dict(overall),
        missing=len(rows) - overall.n,
        contradictions=sum(model in row.contradictions for row in rows),
        roles={role: _mean(values) for role, values in sorted(by_role.items())},
    )


def _verdict(models: Collection[ModelResult], threshold: float | None) -> RunVerdict | None:
    """A model's missing answers may be its worst, so they leave a threshold undecided."""
    if any(model.mean is None or (model.missing and threshold is not None) for model in models):
        return "error"
    if threshold is None:
        return None
    return "passed" if all((model.mean or 0) >= threshold for model in models) else "failed"
