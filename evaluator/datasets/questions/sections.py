"""A folder of Markdown as sections that each fit one prompt."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path

from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.files import display_path, read_text
from evaluator.core.text import digest, one_line, printable
from evaluator.datasets.questions.markdown import parts
from evaluator.suites.tables.table import asks

SUFFIXES = (".md", ".markdown", ".mdx")
# Characters. With the instructions and the reply, this fits a context of 2,000 tokens in English.
MAX_SECTION = 3000
# Less than this says nothing to ask about, unless it answers an FAQ entry.
MIN_SECTION = 15

_ONLY_LINKS = re.compile(r"(?:table of )?contents|see also|related (?:links|pages)|further reading", re.I)


@dataclass(frozen=True)
class Section:
    # Relative to the folder.
    file: str
    role: str
    headings: tuple[str, ...]
    text: str
    # A long section is cut into several.
    number: int = 1

    @cached_property
    def place(self) -> str:
        part = f" (part {self.number})" if self.number > 1 else ""
        return " > ".join([one_line(self.file), *self.headings]) + part

    @cached_property
    def version(self) -> str:
        """The same after the section is moved or its lines are wrapped anew."""
        return digest([self.headings[-1:], self.text.split()], 10)


@dataclass(frozen=True)
class Draft:
    """A question. One that the docs cannot answer has no reference and no passage."""

    section: Section
    question: str
    reference: str = ""
    passage: str = ""


def read_sections(docs: Path, encoding: str, *, roles: bool) -> list[Section]:
    """In the order of the docs. A section that one role has twice counts once."""
    sections: dict[tuple[str, str], Section] = {}
    problems: list[Problem] = []
    for path in _files(docs):
        name = path.relative_to(docs) if docs.is_dir() else Path(path.name)
        role = one_line(name.parts[0]) if roles and name.parts[1:] else ""
        try:
            for section in _sections(read_text(path, encoding), name.as_posix(), role):
                sections.setdefault((role, section.version), section)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    if not sections:
        raise InputError.at(
            Place(display_path(docs)), "has no text to ask about. Name the folder of your docs."
        )
    if roles and not any(role for role, _ in sections):
        remedy = "Give each role a sub-folder, or leave out --roles."
        raise InputError.at(Place(display_path(docs)), f"has no sub-folder with Markdown. {remedy}")
    return list(sections.values())


def spread(sections: Sequence[Section]) -> list[Section]:
    """An order whose every beginning takes the roles in turn, and is evenly spaced over each one's docs."""
    by_role: dict[str, list[Section]] = {}
    for section in sections:
        by_role.setdefault(section.role, []).append(section)
    # With its bits reversed, counting halves the widest gap at each step.
    spaced = [
        [group[index] for index in sorted(range(len(group)), key=lambda index: f"{index:032b}"[::-1])]
        for group in by_role.values()
    ]
    return [*filter(None, chain.from_iterable(zip_longest(*spaced)))]


def _files(docs: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        place = Place(display_path(Path(error.filename)))
        raise InputError.at(place, f"cannot be read ({error.strerror}). Name the folder of your docs.")

    found = [docs] if docs.is_file() else []
    for folder, inner, names in () if found else os.walk(docs, onerror=refuse):
        inner[:] = [name for name in inner if not name.startswith(".") and name != "node_modules"]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    if files := sorted(path for path in found if path.suffix.lower() in SUFFIXES):
        return files
    problem = f"holds no Markdown ({', '.join(SUFFIXES)}). Name another folder, or convert the docs first."
    raise InputError.at(Place(display_path(docs)), problem)


def _sections(text: str, file: str, role: str) -> Iterator[Section]:
    # A no-break space after `#` is a common slip.
    for part in parts(unicodedata.normalize("NFC", printable(text)).replace("\xa0", " ")):
        headings = tuple(map(one_line, part.headings))
        own = "".join(headings[-1:])
        pieces = [piece for piece in _packed(part.blocks) if len(piece) >= MIN_SECTION or asks(own)]
        if not _ONLY_LINKS.fullmatch(own):
            yield from (
                Section(file, role, headings, piece, number) for number, piece in enumerate(pieces, 1)
            )


def _packed(blocks: list[str]) -> list[str]:
    """Cut between blocks; inside one at a line's end, else at a sentence's, else at a space."""
    most = MAX_SECTION
    cut = re.compile(
        rf".{{1,{most}}}\Z|.{{1,{most}}}\n|.{{1,{most}}}[.。]\s|.{{1,{most}}} |.{{1,{most}}}", re.S
    )
    packed: list[str] = []
    for piece in (piece.strip() for block in blocks for piece in cut.findall(block)):
        if packed and len(packed[-1]) + len(piece) + 2 <= most:
            packed[-1] += f"\n\n{piece}"
        else:
            packed.append(piece)
    return packed
