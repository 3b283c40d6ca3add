"""Sharing out the questions among the sections, and adding those that pass the filters to the file."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from evaluator.core.errors import ScorerError
from evaluator.core.secrets import Redactor
from evaluator.datasets.questions.filters import (
    find_passage,
    is_fact_of,
    prose_sentence_ends,
    stands_alone,
    supports,
)
from evaluator.datasets.questions.question_file import GENERIC_START, HEADINGS, QuestionFile
from evaluator.datasets.questions.sections import Draft, Section, spread_evenly
from evaluator.datasets.questions.writer import MAX_FACTS, QuestionWriter
from evaluator.llm.endpoint import JudgeConfig
from evaluator.log.events import JudgeUsage
from evaluator.suites.columns import WRITTEN_BY
from evaluator.suites.tables.table import is_question

# Each round asks further sections, to make up for rejected questions. The limit caps a poor model's cost.
MAX_ROUNDS = 3
# A reference from a section's opening ends with the first statement or paragraph that makes it this long.
MIN_REFERENCE_CHARS = 40

_HEADING_NUMBER = re.compile(r"^\d+(?:\.\d+)*[.)] +")
# Not after a colon or before a list item, where the thought goes on.
_PARAGRAPH_END = re.compile(r"(?<!:)\n\n(?!- |\d+\. )")


class Limits(NamedTuple):
    # The most answerable questions in the file.
    answerable: int | None
    per_section: int
    unanswerable: int


class QuestionGenerator:
    def __init__(self, file: QuestionFile, sections: Sequence[Section], limits: Limits) -> None:
        self._file, self._sections, self._limits = file, sections, limits
        self._stale_questions = file.stale_questions()
        self._model: str | None = None
        # How many questions were left out, for each reason.
        self.rejected: Counter[str] = Counter()
        self.unsupported_facts = 0
        # The sections on which the judge failed, each with the reason.
        self.failed: dict[Section, str] = {}
        self.usage = JudgeUsage()

    def add_from_headings(self) -> None:
        pending, remaining = self._needs(unanswerable=False)
        for section in pending:
            if remaining > 0 and section.number == 1:
                remaining -= self._add(_from_heading(section))

    def add_from_judge(self, config: JudgeConfig, redact: Redactor) -> None:
        """After an interruption, the questions that were already paid for are kept."""
        self._model = config.model
        try:
            asyncio.run(self._ask_judge(config, redact))
        except KeyboardInterrupt:
            if not self.failed:
                raise
        self._file.keep_stale({section.location for section in self.failed})

    async def _ask_judge(self, config: JudgeConfig, redact: Redactor) -> None:
        writer = QuestionWriter(config, self._sections, redact)
        self.usage = writer.usage
        try:
            await self._write_in_rounds(writer, unanswerable=False)
            await self._write_in_rounds(writer, unanswerable=True)
        finally:
            await writer.close()

    def _needs(self, *, unanswerable: bool) -> tuple[list[Section], int]:
        """The sections without such a question, changed ones first, and how many more the file may get."""
        rows = [row for row in self._file.kept if row.unanswerable == unanswerable]
        covered = {row.section for row in rows if not self._model or row.cells[WRITTEN_BY] != HEADINGS}
        pending = spread_evenly([section for section in self._sections if section not in covered])
        pending.sort(key=lambda section: section.location not in self._stale_questions)
        limit = self._limits.unanswerable if unanswerable else self._limits.answerable
        return pending, len(pending) * self._limits.per_section if limit is None else limit - len(rows)

    async def _write_in_rounds(self, writer: QuestionWriter, *, unanswerable: bool) -> None:
        pending, remaining = self._needs(unanswerable=unanswerable)
        per_section = self._limits.unanswerable if unanswerable else self._limits.per_section
        write = self._unanswerable if unanswerable else self._answerable
        written: dict[Section, list[Draft]] = {}

        async def ask(section: Section, quota: int) -> None:
            try:
                written[section] = await write(writer, section, quota)
            except ScorerError as error:
                self.failed[section] = str(error)

        for _ in range(MAX_ROUNDS):
            batch, pending = pending[: max(remaining, 0)], pending[max(remaining, 0) :]
            # Dealt out in turn, so that no section gets a second question while another has none.
            quotas = {
                section: min(per_section, len(range(at, remaining, len(batch))))
                for at, section in enumerate(batch)
            }
            try:
                await asyncio.gather(*(ask(section, quota) for section, quota in quotas.items()))
            finally:
                # In a fixed order, so that the judge's speed does not decide which duplicate stays.
                for section, quota in quotas.items():
                    if section in written:
                        remaining -= self._add_up_to(quota, written[section])
                    else:
                        self.failed.setdefault(section, "Interrupted.")
                        remaining -= quota

    def _add_up_to(self, quota: int, drafts: list[Draft]) -> int:
        added = 0
        for draft in drafts:
            if not stands_alone(draft.question):
                self.rejected["not clear without the section"] += 1
            elif added < quota:
                added += self._add(draft)
        return added

    async def _answerable(self, writer: QuestionWriter, section: Section, quota: int) -> list[Draft]:
        kept = []
        for draft in await writer.answerable(section, quota, self._stale_questions.get(section.location, ())):
            if not (passage := find_passage(draft.passage, section.text)):
                self.rejected["with a passage not in the docs"] += 1
            elif not supports(passage, draft.question, draft.reference):
                self.rejected["not supported by the passage"] += 1
            else:
                facts = [fact for fact in draft.facts if is_fact_of(passage, draft.question, fact)]
                self.unsupported_facts += len(draft.facts) - len(facts)
                kept.append(replace(draft, passage=passage, facts=tuple(facts[:MAX_FACTS])))
        return kept

    async def _unanswerable(self, writer: QuestionWriter, section: Section, quota: int) -> list[Draft]:
        drafts = await writer.unanswerable(section, quota)
        kept = [draft for draft in drafts if not await writer.is_answered(draft)]
        self.rejected["answered by the docs after all"] += len(drafts) - len(kept)
        return kept

    def _add(self, draft: Draft) -> bool:
        added = self._file.add(draft, self._model)
        self.rejected["too like another"] += not added
        return added


def _from_heading(section: Section) -> Draft:
    """A question that needs no judge. Its reference is the section's opening."""
    page, text = _page_title(section), section.text
    heading = _HEADING_NUMBER.sub("", section.headings[-1]).rstrip(":.") if section.headings else page
    if is_question(heading):
        question = heading
    elif task := re.fullmatch("how to (.+)", heading, re.IGNORECASE):
        question = f"How do I {task[1]}?"
    else:
        # Alone, a heading such as "Options" could be on any page.
        parent = section.headings[-2] if section.headings[1:] else page
        question = f"{GENERIC_START} {heading}{'' if parent in heading else f' ({parent})'}?"
    ends = [at for at in prose_sentence_ends(text) if not is_question(text[:at])]
    ends += [match.start() for match in _PARAGRAPH_END.finditer(text)]
    end = min((at for at in ends if at >= MIN_REFERENCE_CHARS), default=None)
    return Draft(section, question, text[:end], text)


def _page_title(section: Section) -> str:
    path, first_heading = PurePosixPath(section.file), "".join(section.headings[:1])
    if path.stem.lower() in {"index", "readme"}:
        return path.parent.name or first_heading or path.stem
    name = re.sub(r"^\d+[-_]", "", path.stem).replace("_", " ").replace("-", " ")
    return first_heading if name.lower() in first_heading.lower() else name
