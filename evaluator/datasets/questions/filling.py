"""Sharing out the questions among the sections, and keeping those that pass the filters."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from evaluator.core.errors import ScorerError
from evaluator.core.secrets import Redactor
from evaluator.datasets.questions.author import Author
from evaluator.datasets.questions.book import HEADINGS, Book
from evaluator.datasets.questions.filters import located, stands_alone, supports
from evaluator.datasets.questions.headings import from_heading
from evaluator.datasets.questions.sections import Draft, Section, spread
from evaluator.llm.config import JudgeConfig
from evaluator.log.events import JudgeUsage
from evaluator.suites.fixtures.names import WRITTEN_BY

# Further sections make up for rejected questions, but a poor model is not tried on all the docs.
ROUNDS = 3


@dataclass(frozen=True)
class Counts:
    # The most answerable questions in the file.
    total: int | None
    per_section: int
    unanswerable: int


class Filling:
    def __init__(self, book: Book, sections: Sequence[Section], counts: Counts) -> None:
        self._book, self._sections, self._counts = book, sections, counts
        self._earlier = book.earlier()
        self._model: str | None = None
        # How many questions were left out, for each reason.
        self.rejected: Counter[str] = Counter()
        self.failed: dict[Section, str] = {}
        self.usage = JudgeUsage()

    def from_headings(self) -> None:
        pending, room = self._wanted(unanswerable=False)
        for draft in (draft for section in pending for draft in from_heading(section)):
            if room > 0:
                room -= self._add(draft)

    def from_judge(self, config: JudgeConfig, redact: Redactor) -> None:
        """What has been paid for is kept, even after an interruption."""
        self._model = config.model
        try:
            asyncio.run(self._write(config, redact))
        except KeyboardInterrupt:
            if not self.failed:
                raise
        self._book.spare({section.place for section in self.failed})

    async def _write(self, config: JudgeConfig, redact: Redactor) -> None:
        author = Author(config, self._sections, redact)
        self.usage = author.usage

        async def answerable(section: Section, most: int) -> list[Draft]:
            drafts = await author.answerable(section, most, self._earlier.get(section.place, ()))
            return [*filter(None, map(self._grounded, drafts))]

        async def unanswerable(section: Section, most: int) -> list[Draft]:
            drafts = await author.unanswerable(section, most)
            kept = [draft for draft in drafts if not await author.is_answered(draft)]
            self.rejected["answered by the docs after all"] += len(drafts) - len(kept)
            return kept

        try:
            await self._rounds(answerable, *self._wanted(unanswerable=False), self._counts.per_section)
            await self._rounds(unanswerable, *self._wanted(unanswerable=True), self._counts.unanswerable)
        finally:
            await author.close()

    def _wanted(self, *, unanswerable: bool) -> tuple[list[Section], int]:
        """The sections without such a question, changed ones first, and how many more the file may get."""
        rows = [row for row in self._book.kept if row.unanswerable == unanswerable]
        covered = {row.section for row in rows if not self._model or row.cells[WRITTEN_BY] != HEADINGS}
        pending = spread([section for section in self._sections if section not in covered])
        pending.sort(key=lambda section: section.place not in self._earlier)
        limit = self._counts.unanswerable if unanswerable else self._counts.total
        return pending, len(pending) * self._counts.per_section if limit is None else limit - len(rows)

    async def _rounds(
        self,
        write: Callable[[Section, int], Awaitable[list[Draft]]],
        pending: list[Section],
        room: int,
        most: int,
    ) -> None:
        """No section gets a second question while another has none."""
        written: dict[Section, list[Draft]] = {}

        async def ask(section: Section, share: int) -> None:
            try:
                written[section] = await write(section, share)
            except ScorerError as error:
                self.failed[section] = str(error)

        for _ in range(ROUNDS):
            batch, pending = pending[: max(room, 0)], pending[max(room, 0) :]
            shares = {one: min(most, len(range(at, room, len(batch)))) for at, one in enumerate(batch)}
            try:
                await asyncio.gather(*(ask(section, share) for section, share in shares.items()))
            finally:
                # In a fixed order, so that the judge's speed does not decide which duplicate stays.
                for section, share in shares.items():
                    if section in written:
                        room -= self._take(written[section], share)
                    else:
                        self.failed.setdefault(section, "Interrupted.")
                        room -= share

    def _take(self, drafts: list[Draft], most: int) -> int:
        taken = 0
        for draft in drafts:
            if not stands_alone(draft.question):
                self.rejected["not clear without the section"] += 1
            elif taken < most:
                taken += self._add(draft)
        return taken

    def _grounded(self, draft: Draft) -> Draft | None:
        passage = located(draft.passage, draft.section.text)
        if passage and supports(passage, draft.question, draft.reference):
            return replace(draft, passage=passage)
        self.rejected["not supported by the passage" if passage else "with a passage not in the docs"] += 1
        return None

    def _add(self, draft: Draft) -> bool:
        added = self._book.add(draft, self._model)
        self.rejected["too like another"] += not added
        return added
