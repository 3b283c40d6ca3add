"""The rows of the file: which of the old ones stay, and what the new ones hold."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from evaluator.core.lists import literal_list
from evaluator.core.text import digest, slug
from evaluator.datasets.questions.filters import Seen
from evaluator.datasets.questions.headings import OPENING
from evaluator.datasets.questions.sections import Draft, Section
from evaluator.datasets.sheet import CONTEXT, ID, QUESTION, REFERENCE, ROLE, TAGS
from evaluator.suites.fixtures.columns import Columns
from evaluator.suites.fixtures.names import SOURCE, WRITTEN_BY
from evaluator.suites.tables.table import Table
from evaluator.text.matching import fold

REFUSES = "refuses"
COLUMNS = (ID, ROLE, QUESTION, REFERENCE, CONTEXT, TAGS, SOURCE, WRITTEN_BY)
# In `written_by`, where there was no judge.
HEADINGS = "headings"

_SOURCE = re.compile(r"(?P<place>.*) @(?P<version>[0-9a-f]{10})", re.DOTALL)


@dataclass
class Row:
    # Under our names for the columns. The others go by their position, since they may have no name.
    cells: defaultdict[str | int, str]
    # None for the user's own, and where the section has changed or gone.
    section: Section | None = None
    # Where its section was, if that has changed or gone.
    former: str | None = None

    @property
    def unanswerable(self) -> bool:
        return self.cells[REFUSES].strip().lower() == "true"


class Book:
    def __init__(self, old: Table, sections: Sequence[Section], redact: Callable[[str], str]) -> None:
        self._old, self._redact = old, redact
        self._order = {section: number for number, section in enumerate(sections)}
        columns = Columns()
        ours = {columns.part(name) or name: name for name in (*COLUMNS, REFUSES)}
        parts = columns.parts(old.header)
        names = [ours.get(parts.get(name, name)) for name in old.header]
        self._keys = [name if name and name not in names[:at] else at for at, name in enumerate(names)]
        self.kept: list[Row] = []
        self.stale: list[Row] = []
        self.added: list[Row] = []
        self._seen = Seen()
        self._sort_out(sections)
        self._ids = {row.cells[ID] for row in self.kept}

    def _sort_out(self, sections: Sequence[Section]) -> None:
        current = {(section.role, section.version): section for section in sections}
        anywhere = {section.version: section for section in reversed(sections)}
        roles = {section.role for section in sections} - {""}
        for cells in self._old.rows:
            row = Row(defaultdict(str, zip(self._keys, cells, strict=True)))
            role = row.cells[ROLE].strip()
            if source := _SOURCE.fullmatch(row.cells[SOURCE].strip()):
                row.section = current.get((role, source["version"]))
                if not row.section and role not in roles and (moved := anywhere.get(source["version"])):
                    row.section, row.cells[ROLE] = moved, (role := moved.role or role)
                if not row.section:
                    row.former = source["place"]
                    self.stale.append(row)
                    continue
                row.cells[SOURCE] = self._source(row.section)
            self._seen.add(role, row.cells[QUESTION], row.cells[REFERENCE], row.cells[CONTEXT])
            self.kept.append(row)

    def earlier(self) -> dict[str, list[str]]:
        """The questions that each changed section had, by its place."""
        found = defaultdict(list)
        for row in self.stale:
            if row.former and not row.unanswerable:
                found[row.former].append(row.cells[QUESTION])
        return dict(found)

    def add(self, draft: Draft, model: str | None) -> bool:
        """False for a near-duplicate."""
        role, question = draft.section.role, self._redact(draft.question)
        start = " ".join(fold(question.removeprefix(OPENING)).split()[:6])
        name = f"{slug(start, 40) or 'question'}-{digest([role, fold(question)], 8)}"
        if name in self._ids or not self._seen.add(role, question, draft.reference, draft.passage):
            return False
        self._ids.add(name)
        tag = "model-written" if model else "from-headings"
        cells: dict[str | int, str] = {
            ID: name,
            ROLE: role,
            QUESTION: question,
            REFERENCE: _single(self._redact(draft.reference)),
            CONTEXT: _single(self._redact(draft.passage)),
            TAGS: tag if draft.reference else f"{tag}; unanswerable",
            SOURCE: self._source(draft.section),
            WRITTEN_BY: self._redact(f"model:{model}") if model else HEADINGS,
            REFUSES: "" if draft.reference else "true",
        }
        self.added.append(Row(defaultdict(str, cells), draft.section))
        return True

    def spare(self, places: Collection[str]) -> None:
        """Keep the old rows of sections that could not be written anew. The next run tries again."""
        spared = [row for row in self.stale if row.former in places and row.cells[ID] not in self._ids]
        self.kept += spared
        self.stale = [row for row in self.stale if row not in spared]

    def has(self, name: str) -> bool:
        return name in self._ids

    def has_other_cells(self, row: Row) -> bool:
        return any(cell for key, cell in row.cells.items() if isinstance(key, int))

    def sheet(self) -> Table:
        """Old rows stay in their order, and new ones follow in that of the docs."""
        added = sorted(
            self.added, key=lambda row: (row.unanswerable, row.section and self._order[row.section])
        )
        wanted = [*COLUMNS, *[REFUSES] * any(row.unanswerable for row in added)]
        more = [name for name in wanted if name not in self._keys]
        rows = [[row.cells[key] for key in (*self._keys, *more)] for row in (*self.kept, *added)]
        return replace(self._old, header=[*self._old.header, *more], rows=rows, lines=[])

    def _source(self, section: Section) -> str:
        return f"{self._redact(section.place)} @{section.version}"


def _single(text: str) -> str:
    """The fixture reader would take `["a", "b"]` for two accepted answers."""
    return json.dumps([text], ensure_ascii=False) if text == "[]" or literal_list(text) is not None else text
