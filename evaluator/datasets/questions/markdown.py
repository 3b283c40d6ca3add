"""One Markdown text as its headings and the words under each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evaluator.suites.tables.table import asks

_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
# Its first line sets a key. Two rules with prose between them are no front matter.
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?:[ \t]*(?:#.*)?\n)*+[\w\"'.-]+ ?[:=](?s:.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
# For the site's generator: MDX's imports and comments, template tags, admonitions' fences, and anchors.
_DIRECTIVE = re.compile(
    r"^(?:import .* from ['\"].*|export const .*|:::.*|!!! .*)$|\{/\*.*?\*/\}|\{%.*?%\}|\{:? ?#[\w-]+ ?\}$"
)
# The body of a MkDocs tab or admonition is indented, but is no code.
_INDENTED = re.compile(r"^(?:===|!!!|\?\?\?\+?) +\S.*\n((?:(?: {4}.*)?\n)*)", re.MULTILINE)
_UNSEEN = re.compile(r"<(script|style|template|svg|video|audio|iframe|object|nav)\b.*?</\1>", re.S | re.I)
_BREAKS = {"br": "\n", "tr": "\n", "li": "\n", "td": " | ", "th": " | "} | dict.fromkeys(
    ("p", "div", "table", "summary", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6"), "\n\n"
)
_Q, _A = (re.compile(rf"^(?:{word})\d*[:.] +") for word in ("Q|Question", "A|Answer"))
# An FAQ entry that is no heading ranks below all that are.
_ENTRY = 7


@dataclass
class Part:
    # From the outermost to its own.
    headings: tuple[str, ...]
    blocks: list[str] = field(default_factory=list)


def parts(text: str) -> list[Part]:
    found, trail = [Part(())], dict[int, str]()
    text = _INDENTED.sub(lambda box: f"\n{dedent(box[1])}\n", _FRONT_MATTER.sub("", f"{text}\n"))
    for level, words in _blocks(_PARSER.parse(text)):
        if level and words:
            trail = {above: title for above, title in trail.items() if above < level}
            trail[level] = _Q.sub("", " ".join(words.split()))
            found.append(Part(tuple(trail.values())))
        elif any(map(str.isalnum, words)):
            opens_answer = not found[-1].blocks and any(map(asks, found[-1].headings[-1:]))
            found[-1].blocks.append(_A.sub("", words) if opens_answer else words)
    return [part for part in found if part.blocks]


def _blocks(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """Each heading with its level, and each paragraph, table, list item or piece of code with 0."""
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
            for words in _visible(token.content).split("\n\n"):
                yield from _paragraph(
                    words.strip(), "", set_off=bool(re.search("<summary|<dt", token.content))
                )
        elif token.type == "inline" and rows:
            rows[-1].append(" ".join(_inline(token).split()))
        elif token.type == "inline" and before.type == "heading_open":
            yield int(before.tag[1]), _inline(token)
        elif token.type == "inline":
            yield from _paragraph(_inline(token), bullet, set_off=token.content.startswith(("**", "__")))
            bullet = ""


def _paragraph(words: str, bullet: str, *, set_off: bool) -> Iterator[tuple[int, str]]:
    """Joins the lines, unless they are a table's. A question that is set off or follows `Q:` is a heading."""
    for piece in re.split(r"\n(?=Q\d*[:.] )", words):
        first, _, rest = piece.partition("\n")
        if asks(first) and (set_off or _Q.match(first)):
            yield _ENTRY, first
            piece, bullet = rest, ""
        yield 0, bullet + re.sub(r"(?m)^([^|\n]*)\n", r"\1 ", piece)


def _inline(token: Token) -> str:
    """Rendered first, so that inline HTML loses what a block of it does."""
    children = [
        child.copy(type="text") if _is_placeholder(child, token) else child for child in token.children or []
    ]
    shown = [
        child.copy(content=_DIRECTIVE.sub("", child.content)) if child.type == "text" else child
        for before, child in zip([token, *children], children, strict=False)
        if not (before.type == "link_open" and re.match(r"\w+://", child.content))
    ]
    return _visible(_PARSER.renderer.render(shown, _PARSER.options, {}))


def _is_placeholder(child: Token, parent: Token) -> bool:
    """Markdown takes `<token>` and `List<String>` for HTML, though nothing closes them."""
    tag = child.type == "html_inline" and re.fullmatch(r"<([\w-]+)>", child.content)
    return bool(
        tag and tag[1].lower() not in {*_BREAKS, "hr", "wbr"} and f"</{tag[1]}>" not in parent.content
    )


def _visible(html: str) -> str:
    reader = _Visible()
    reader.feed(re.sub(r">\s+(?=</?t[rdh]\b)", ">", _UNSEEN.sub("", html)))
    reader.close()
    lines = "".join(reader.pieces).split("\n")
    return "\n".join(re.sub(r"^\| ", "", " ".join(line.split())) for line in lines).strip()


class _Visible(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.pieces.append(_BREAKS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.pieces.append("\n\n" if _BREAKS.get(tag) == "\n\n" else "")

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)
