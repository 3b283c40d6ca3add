"""Reading a folder of Markdown as sections of plain text, each short enough for one prompt."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html.parser import HTMLParser
from itertools import chain, zip_longest
from pathlib import Path
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.files import display_path, read_text
from evaluator.core.text import digest, one_line, printable
from evaluator.suites.tables.table import is_question

SUFFIXES = (".md", ".markdown", ".mdx")
# With the instructions and the reply, this fits a context of 2,000 tokens in English.
MAX_SECTION_CHARS = 3000
# A shorter section has nothing to ask about, unless it answers an FAQ entry.
MIN_SECTION_CHARS = 15

_ONLY_LINKS = re.compile(r"(?:table of )?contents|see also|related (?:links|pages)|further reading", re.I)

_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
# The first line must set a key, or prose between two horizontal rules would be dropped.
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?:[ \t]*(?:#.*)?\n)*+[\w\"'.-]+ ?[:=](?s:.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
# Markup for a site generator: MDX's imports and comments, template tags, admonitions' fences, and anchors.
_DIRECTIVE = re.compile(
    r"^(?:import .* from ['\"].*|export const .*|:::.*|!!! .*)$|\{/\*.*?\*/\}|\{%.*?%\}|\{:? ?#[\w-]+ ?\}$"
)
# The body of a MkDocs tab or admonition is indented, but it is not a code block.
_INDENTED = re.compile(r"^(?:===|!!!|\?\?\?\+?) +\S.*\n((?:(?: {4}.*)?\n)*)", re.MULTILINE)
_HIDDEN = re.compile(r"<(script|style|template|svg|video|audio|iframe|object|nav)\b.*?</\1>", re.S | re.I)
_TAG_SEPARATORS = {"br": "\n", "tr": "\n", "li": "\n", "td": " | ", "th": " | "} | dict.fromkeys(
    ("p", "div", "table", "summary", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6"), "\n\n"
)
_QUESTION_LABEL = re.compile(r"^(?:Q|Question)\d*[:.] +")
_ANSWER_LABEL = re.compile(r"^(?:A|Answer)\d*[:.] +")
# An FAQ entry counts as a heading below the six levels of real ones.
_FAQ_LEVEL = 7


@dataclass(frozen=True)
class Section:
    # Relative to the folder.
    file: str
    role: str
    headings: tuple[str, ...]
    text: str
    # Counts the pieces of a long section.
    number: int = 1

    @cached_property
    def location(self) -> str:
        part = f" (part {self.number})" if self.number > 1 else ""
        return " > ".join([one_line(self.file), *self.headings]) + part

    @cached_property
    def content_hash(self) -> str:
        """It stays the same when the section is moved, or its lines are wrapped differently."""
        return digest([self.headings[-1:], self.text.split()], 10)


@dataclass(frozen=True)
class Draft:
    """A question. One that the docs cannot answer has no reference and no passage."""

    section: Section
    question: str
    reference: str = ""
    passage: str = ""
    facts: tuple[str, ...] = ()


def read_sections(docs: Path, encoding: str, *, roles: bool) -> list[Section]:
    """In the order of the docs. A section that is repeated within a role counts once."""
    sections: dict[tuple[str, str], Section] = {}
    problems: list[Problem] = []
    for path in _markdown_files(docs):
        name = path.relative_to(docs) if docs.is_dir() else Path(path.name)
        role = one_line(name.parts[0]) if roles and name.parts[1:] else ""
        try:
            for section in _sections(read_text(path, encoding), name.as_posix(), role):
                sections.setdefault((role, section.content_hash), section)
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


def spread_evenly(sections: Sequence[Section]) -> list[Section]:
    """Reorder so that the first N sections, for any N, cover the roles and each role's docs evenly."""
    by_role: dict[str, list[Section]] = {}
    for section in sections:
        by_role.setdefault(section.role, []).append(section)
    # Sorting by reversed bits turns 0 to 7 into 0, 4, 2, 6, 1, 5, 3, 7.
    spaced = [
        [group[index] for index in sorted(range(len(group)), key=lambda index: f"{index:032b}"[::-1])]
        for group in by_role.values()
    ]
    return [*filter(None, chain.from_iterable(zip_longest(*spaced)))]


def _markdown_files(docs: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        place = Place(display_path(Path(error.filename)))
        raise InputError.at(place, f"cannot be read ({error.strerror}). Name the folder of your docs.")

    found = [docs] if docs.is_file() else []
    for folder, subfolders, names in () if found else os.walk(docs, onerror=refuse):
        subfolders[:] = [name for name in subfolders if not name.startswith(".") and name != "node_modules"]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    if files := sorted(path for path in found if path.suffix.lower() in SUFFIXES):
        return files
    problem = f"holds no Markdown ({', '.join(SUFFIXES)}). Name another folder, or convert the docs first."
    raise InputError.at(Place(display_path(docs)), problem)


def _sections(text: str, file: str, role: str) -> Iterator[Section]:
    # A no-break space after `#` is a common typo, and would hide the heading.
    for part in split_at_headings(unicodedata.normalize("NFC", printable(text)).replace("\xa0", " ")):
        headings = tuple(map(one_line, part.headings))
        title = "".join(headings[-1:])
        pieces = [
            piece for piece in _pack(part.blocks) if len(piece) >= MIN_SECTION_CHARS or is_question(title)
        ]
        if not _ONLY_LINKS.fullmatch(title):
            for number, piece in enumerate(pieces, 1):
                yield Section(file, role, headings, piece, number)


def _pack(blocks: list[str]) -> list[str]:
    """Join blocks up to the limit. A longer block is cut at a line's end, a full stop or a space."""
    fits = f".{{1,{MAX_SECTION_CHARS}}}"
    cut = re.compile(rf"{fits}\Z|{fits}\n|{fits}[.。]\s|{fits} |{fits}", re.DOTALL)
    packed: list[str] = []
    for piece in (piece.strip() for block in blocks for piece in cut.findall(block)):
        if packed and len(packed[-1]) + len(piece) + 2 <= MAX_SECTION_CHARS:
            packed[-1] += f"\n\n{piece}"
        else:
            packed.append(piece)
    return packed


@dataclass
class Part:
    # From the outermost to its own.
    headings: tuple[str, ...]
    blocks: list[str] = field(default_factory=list)


def split_at_headings(text: str) -> list[Part]:
    found, open_headings = [Part(())], dict[int, str]()
    text = _INDENTED.sub(lambda box: f"\n{dedent(box[1])}\n", _FRONT_MATTER.sub("", f"{text}\n"))
    for level, words in _blocks(_PARSER.parse(text)):
        if level and words:
            open_headings = {above: title for above, title in open_headings.items() if above < level}
            open_headings[level] = _QUESTION_LABEL.sub("", " ".join(words.split()))
            found.append(Part(tuple(open_headings.values())))
        elif any(map(str.isalnum, words)):
            opens_answer = not found[-1].blocks and any(map(is_question, found[-1].headings[-1:]))
            found[-1].blocks.append(_ANSWER_LABEL.sub("", words) if opens_answer else words)
    return [part for part in found if part.blocks]


def _blocks(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """The text of each heading with its level. A paragraph, table, list item or code block has level 0."""
    rows: list[list[str]] = []
    bullet = ""
    for before, token in zip([Token("", "", 0), *tokens], tokens, strict=False):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            yield 0, "\n".join(" | ".join(row) for row in rows)
            rows = []
        elif token.type == "list_item_open":
            bullet = f"{token.info}. " if token.info else "- "
        elif token.type in {"fence", "code_block"}:
            yield 0, f"```\n{token.content.rstrip()}\n```"
        elif token.type == "html_block":
            emphasised = bool(re.search("<summary|<dt", token.content))
            for words in _html_text(token.content).split("\n\n"):
                yield from _paragraph(words.strip(), "", emphasised=emphasised)
        elif token.type == "inline" and rows:
            rows[-1].append(" ".join(_inline(token).split()))
        elif token.type == "inline" and before.type == "heading_open":
            yield int(before.tag[1]), _inline(token)
        elif token.type == "inline":
            yield from _paragraph(_inline(token), bullet, emphasised=token.content.startswith(("**", "__")))
            bullet = ""


def _paragraph(words: str, bullet: str, *, emphasised: bool) -> Iterator[tuple[int, str]]:
    """Join the lines, except a table's. A question that is emphasised or follows `Q:` becomes a heading."""
    for piece in re.split(r"\n(?=Q\d*[:.] )", words):
        first, _, rest = piece.partition("\n")
        if is_question(first) and (emphasised or _QUESTION_LABEL.match(first)):
            yield _FAQ_LEVEL, first
            piece, bullet = rest, ""
        yield 0, bullet + re.sub(r"(?m)^([^|\n]*)\n", r"\1 ", piece)


def _inline(token: Token) -> str:
    """The Markdown is rendered first, so that inline HTML and blocks of HTML are read the same way."""
    children = [
        child.copy(type="text") if _is_placeholder(child, token) else child for child in token.children or []
    ]
    shown = [
        child.copy(content=_DIRECTIVE.sub("", child.content)) if child.type == "text" else child
        for before, child in zip([token, *children], children, strict=False)
        if not (before.type == "link_open" and re.match(r"\w+://", child.content))
    ]
    return _html_text(_PARSER.renderer.render(shown, _PARSER.options, {}))


def _is_placeholder(child: Token, parent: Token) -> bool:
    """Markdown takes `<token>` and `List<String>` for HTML, though nothing closes them."""
    tag = child.type == "html_inline" and re.fullmatch(r"<([\w-]+)>", child.content)
    if not tag or tag[1].lower() in {*_TAG_SEPARATORS, "hr", "wbr"}:
        return False
    return f"</{tag[1]}>" not in parent.content


def _html_text(html: str) -> str:
    reader = _TextExtractor()
    reader.feed(re.sub(r">\s+(?=</?t[rdh]\b)", ">", _HIDDEN.sub("", html)))
    reader.close()
    lines = "".join(reader.pieces).split("\n")
    return "\n".join(re.sub(r"^\| ", "", " ".join(line.split())) for line in lines).strip()


class _TextExtractor(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.pieces.append(_TAG_SEPARATORS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.pieces.append("\n\n" if _TAG_SEPARATORS.get(tag) == "\n\n" else "")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)
