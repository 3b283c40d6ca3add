"""The file that `questions` writes: which of its old rows stay, and what the new ones hold."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from evaluator.checks.criteria import split_facts
from evaluator.checks.library import FACTS
from evaluator.core.lists import literal_list
from evaluator.core.text import digest, slug
from evaluator.datasets.questions.filters import DuplicateIndex
from evaluator.datasets.questions.sections import Draft, Section
from evaluator.suites.columns import SOURCE, WRITTEN_BY, Columns
from evaluator.suites.tables.table import Table
from evaluator.text.visible import fold

ID, ROLE, QUESTION = "question_id", "user_role", "question_text"
REFERENCE, CONTEXT, TAGS, REFUSES = "reference", "context", "tags", "refuses"
COLUMNS = (ID, ROLE, QUESTION, FACTS, REFERENCE, CONTEXT, TAGS, SOURCE, WRITTEN_BY, REFUSES)
# These are added only if a new row fills them.
_OPTIONAL = (FACTS, REFUSES)
# The value of `written_by` when there was no judge.
HEADINGS = "headings"
# Most questions from headings start like this, so it is left out of their ids.
GENERIC_START = "What can you tell me about"

_SOURCE = re.compile(r"(?P<location>.*) @(?P<hash>[0-9a-f]{10})", re.DOTALL)


@dataclass
class Row:
    # Our columns by our name for them. The user's columns by position, since they may have no name.
    cells: defaultdict[str | int, str]
    # None if the user wrote the row, or if its section has changed or gone.
    section: Section | None = None
    # Where its section was, if that has changed or gone.
    old_location: str | None = None

    @property
    def unanswerable(self) -> bool:
        return self.cells[REFUSES].strip().lower() == "true"

    @property
    def has_user_cells(self) -> bool:
        return any(cell for key, cell in self.cells.items() if isinstance(key, int))


class QuestionFile:
    def __init__(self, old: Table, sections: Sequence[Section], redact: Callable[[str], str]) -> None:
        self._old, self._redact = old, redact
        self._order: dict[Section | None, int] = {section: at for at, section in enumerate(sections)}
        columns = Columns()
        ours = {columns.part(name) or name: name for name in COLUMNS}
        parts = columns.parts(old.header)
        names = [ours.get(parts.get(name, name)) for name in old.header]
        self._keys = [name if name and name not in names[:at] else at for at, name in enumerate(names)]
        self.kept: list[Row] = []
        # The old rows whose section has changed or gone.
        self.stale: list[Row] = []
        self.added: list[Row] = []
        self._duplicates = DuplicateIndex()
        self._match_old_rows(sections)
        self.ids = {row.cells[ID] for row in self.kept}

    def _match_old_rows(self, sections: Sequence[Section]) -> None:
        current = {(section.role, section.content_hash): section for section in sections}
        in_any_role = {section.content_hash: section for section in reversed(sections)}
        roles = {section.role for section in sections} - {""}
        for cells in self._old.rows:
            row = Row(defaultdict(str, zip(self._keys, cells, strict=True)))
            role = row.cells[ROLE].strip()
            if source := _SOURCE.fullmatch(row.cells[SOURCE].strip()):
                row.section = current.get((role, source["hash"]))
                if not row.section and role not in roles and (moved := in_any_role.get(source["hash"])):
                    row.section, row.cells[ROLE] = moved, (role := moved.role or role)
                if not row.section:
                    row.old_location = source["location"]
                    self.stale.append(row)
                    continue
                row.cells[SOURCE] = self._source(row.section)
            self._duplicates.add(role, row.cells[QUESTION], row.cells[REFERENCE], row.cells[CONTEXT])
            self.kept.append(row)

    def stale_questions(self) -> dict[str, list[str]]:
        """The questions that each changed section had, by its location."""
        found = defaultdict(list)
        for row in self.stale:
            if row.old_location and not row.unanswerable:
                found[row.old_location].append(row.cells[QUESTION])
        return dict(found)

    def add(self, draft: Draft, model: str | None) -> bool:
        """False for a near-duplicate, which is not added."""
        role, question = draft.section.role, self._redact(draft.question)
        start = " ".join(fold(question.removeprefix(GENERIC_START)).split()[:6])
        row_id = f"{slug(start, 40) or 'question'}-{digest([role, fold(question)], 8)}"
        if row_id in self.ids or not self._duplicates.add(role, question, draft.reference, draft.passage):
            return False
        self.ids.add(row_id)
        tag = "model-written" if model else "from-headings"
        cells: dict[str | int, str] = {
            ID: row_id,
            ROLE: role,
            QUESTION: question,
            FACTS: _facts_cell([*map(self._redact, draft.facts)]),
            REFERENCE: _escape_list(self._redact(draft.reference)),
            CONTEXT: _escape_list(self._redact(draft.passage)),
            TAGS: tag if draft.reference else f"{tag}; unanswerable",
            SOURCE: self._source(draft.section),
            WRITTEN_BY: self._redact(f"model:{model}") if model else HEADINGS,
            REFUSES: "" if draft.reference else "true",
        }
        self.added.append(Row(defaultdict(str, cells), draft.section))
        return True

    def keep_stale(self, locations: Collection[str]) -> None:
        """Keep the old rows of sections on which the judge failed. The next run tries them again."""
        rows = [row for row in self.stale if row.old_location in locations and row.cells[ID] not in self.ids]
        self.kept += rows
        self.stale = [row for row in self.stale if row not in rows]

    def table(self) -> Table:
        """Old rows stay in their order, and new ones follow in that of the docs."""
        added = sorted(self.added, key=lambda row: (row.unanswerable, self._order[row.section]))
        wanted = [name for name in COLUMNS if name not in _OPTIONAL or any(row.cells[name] for row in added)]
        new_columns = [name for name in wanted if name not in self._keys]
        rows = [[row.cells[key] for key in (*self._keys, *new_columns)] for row in (*self.kept, *added)]
        return replace(self._old, header=[*self._old.header, *new_columns], rows=rows, lines=[])

    def _source(self, section: Section) -> str:
        return f"{self._redact(section.location)} @{section.content_hash}"


def _facts_cell(facts: list[str]) -> str:
    """One on each line, unless the fixture reader would split them elsewhere."""
    lines = "\n".join(facts)
    return lines if split_facts(lines) == facts else json.dumps(facts, ensure_ascii=False)


def _escape_list(text: str) -> str:
    """The fixture reader would take `["a", "b"]` for two accepted answers."""
    return json.dumps([text], ensure_ascii=False) if text == "[]" or literal_list(text) is not None else text
