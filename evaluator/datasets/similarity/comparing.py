"""From a sheet to its figures, by way of the local models."""

import asyncio
from collections.abc import Callable, Mapping, Sequence

from evaluator.checks.local import models
from evaluator.checks.local.config import LocalConfig
from evaluator.checks.local.contradiction import contradiction
from evaluator.checks.local.engine import Engine
from evaluator.checks.local.meaning import Contrast, stated_difference
from evaluator.checks.local.topic import direction
from evaluator.core.errors import InputError, ScorerError, UnfinishedError
from evaluator.core.extras import missing_extra
from evaluator.core.files import display_path
from evaluator.core.text import plural
from evaluator.datasets.similarity import statistics as figures
from evaluator.datasets.similarity.answers import Answer, Vector
from evaluator.datasets.similarity.statistics import Row, Similarity
from evaluator.suites.tables.table import Table
from evaluator.text.language import is_foreign

# Rows whose answers go to the models together.
BATCH = 64
_YES = {"true", "yes", "1"}

Answers = Mapping[str, Sequence[Answer]]


class Comparer:
    def __init__(self, sheet: Table, answers: Answers, config: LocalConfig, *, named_embedding: bool) -> None:
        """The first of `answers` is the reference."""
        self._sheet, self._answers, self._engine = sheet, answers, Engine(config)
        self._reference, *self._others = answers
        rows = enumerate(zip(sheet.part("question"), sheet.part("skip"), strict=True))
        self._asked = [row for row, (text, skip) in rows if text.strip() and skip.strip().lower() not in _YES]
        self._notes: dict[str, None] = {}
        kinds = {(name, isinstance(one, str)) for name, column in answers.items() for one in column if one}
        texts = sorted(name for name, is_text in kinds if is_text)
        self.has_text = bool(texts)
        vectors = sorted(name for name, is_text in kinds if not is_text)
        if self.has_text and vectors and not named_embedding:
            problem = f"has texts under `{texts[0]}` and vectors under `{vectors[0]}`."
            remedy = "Choose columns with --model, or name the model that made the vectors with --embedding."
            raise InputError.at(sheet.place(), f"{problem} {remedy}")
        if self.has_text and (remedy := missing_extra("local") or ""):
            raise InputError.at(None, f"Comparing texts {remedy}")
        if vectors:
            self._notes[
                "Vectors hold no words, so their answers cannot be shown or checked for contradictions."
            ] = None

    def compare(self, threshold: float | None, redact: Callable[[str], str]) -> Similarity:
        try:
            vectors = asyncio.run(self._vectors())
        except ScorerError as error:
            raise UnfinishedError.at(None, str(error)) from None
        self._vet_sizes(vectors)
        ids, roles, questions = (self._sheet.part(part) for part in ("id", "role", "question"))
        rows = [
            Row(
                id=ids[at] or str(at + 1),
                role=roles[at].strip(),
                question=redact(questions[at]),
                answers={
                    name: redact(one)
                    for name, own in self._answers.items()
                    if isinstance(one := own[at], str)
                },
            )
            for at in self._asked
        ]
        for name in self._others:
            for row, cosine in zip(
                rows, figures.cosines(vectors[self._reference], vectors[name]), strict=True
            ):
                if cosine is not None:
                    row.cosines[name] = cosine
        asyncio.run(self._flag(rows))
        means = {name: figures.model_figures(name, rows) for name in self._others}
        gaps = [
            f"{name}: {plural(one.missing, 'question')} left out, for lack of its answer or the reference's."
            for name, one in means.items()
            if one.missing
        ]
        return Similarity(
            file=display_path(self._sheet.path),
            reference=self._reference,
            embedding=self._engine.config.embedding if self.has_text else None,
            threshold=threshold,
            verdict=figures.verdict(means.values(), threshold),
            models=means,
            matrix=figures.matrix(vectors),
            notes=[*gaps, *self._notes],
            questions=rows,
        )

    async def _vectors(self) -> dict[str, list[Vector | None]]:
        async def vector(answer: Answer) -> Vector | None:
            return (await direction(self._engine, answer)).tolist() if isinstance(answer, str) else answer

        if self.has_text:
            self._engine.load("embedding")
        return {
            name: await asyncio.gather(*(vector(column[row]) for row in self._asked))
            for name, column in self._answers.items()
        }

    def _vet_sizes(self, vectors: Mapping[str, Sequence[Vector | None]]) -> None:
        sizes = [
            (name, row, len(vector))
            for name, column in vectors.items()
            for row, vector in zip(self._asked, column, strict=True)
            if vector
        ]
        for name, row, size in sizes:
            first, _, wanted = sizes[0]
            if size != wanted:
                problem = f"the vector of `{name}` has {size} numbers, and one of `{first}` has {wanted}."
                raise InputError.at(self._sheet.place(row), f"{problem} Use one embedding model for all.")

    async def _flag(self, rows: Sequence[Row]) -> None:
        for start in range(0, len(rows), BATCH):
            self._engine.trim()
            await asyncio.gather(
                *(
                    self._flag_one(row, name)
                    for row in rows[start : start + BATCH]
                    for name in self._others
                    if {name, self._reference} <= row.answers.keys()
                )
            )

    async def _flag_one(self, row: Row, name: str) -> None:
        found = await self._contrast(row.question, row.answers[self._reference], row.answers[name])
        if found and found.first and found.second:
            row.contradictions[name] = f"{self._reference} says {found.first}; {name} says {found.second}"

    async def _contrast(self, question: str, ours: str, theirs: str) -> Contrast | None:
        config = self._engine.config
        if is_foreign(ours) or is_foreign(theirs):
            if config.model("embedding") in models.ALL:
                remedy = "Name a multilingual model with --embedding."
                self._notes[f"Some answers are not in English, so their cosines mean little. {remedy}"] = None
            if config.model("inference") in models.ALL:
                self._notes[
                    "Answers that are not in English were checked for other figures and names only."
                ] = None
                return stated_difference(question, ours, theirs)
        try:
            return await contradiction(self._engine, question, ours, theirs)
        except ScorerError as error:
            self._notes[f"Only rules looked for contradictions. {error}"] = None
            return stated_difference(question, ours, theirs)
