"""The document as a pull request comment, within GitHub's size limit and one phone screen until unfolded."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from evaluator.analysis.summary import Analysis
from evaluator.core.errors import Problem
from evaluator.core.text import one_line
from evaluator.reports.blocks import (
    Block,
    Cell,
    Charts,
    Commands,
    Entries,
    Entry,
    Flagged,
    Line,
    Names,
    Quotation,
    Section,
    Sentences,
    Table,
    names_text,
    text_and_tone,
)
from evaluator.reports.summary import run_document
from evaluator.reports.wording import counts_text, headline

# GitHub refuses more than 65,536 characters; the Action adds a marker.
MAX_BYTES = 60_000
# What each section keeps for its title and an item or two, however long the more important ones are.
RESERVED_BYTES = 1500
# A phone's screen, in lines and characters.
SCREEN_LINES, SCREEN_WIDTH = 36, 50
MAX_NOTES = 10
MAX_PROBLEMS = 15

_MARKS = {"same": "", "old": "~~", "new": "**"}
_ICONS = {"good": "✅", "bad": "❌", "warn": "⚠️"}


def escape(text: str, limit: int = 300) -> str:
    """Text as one line of Markdown that cannot format, link, mention or break a table."""
    text = re.sub(r"[\\`*_\[\]|~$!]", r"\\\g<0>", one_line(text, limit))
    # At the start of a line, these would begin a list or a rule.
    text = re.sub(r"\A(\d+(?=[.)](?: |\Z))|(?=[-+](?:[- ]|\Z)))", r"\1\\", text)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # GitHub finds mentions, issue numbers, addresses and emoji after rendering; a zero-width space stops it.
    return re.sub(r"(?i)(@|#|\bGH-|\bwww|:(?=[/a-z+]))", "\\1\u200b", text)


def code(text: str, limit: int = 200) -> str:
    text = one_line(text, limit)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def render_refusal(spec: str, problems: Sequence[Problem]) -> str:
    lines = [f"- {code(str(problem), 600)}" for problem in problems[:MAX_PROBLEMS]]
    if len(problems) > MAX_PROBLEMS:
        lines.append(f"- … and {len(problems) - MAX_PROBLEMS:,} more, in the job's log")
    return "\n".join([f"### ⚠️ {code(spec)} could not be run", "", *lines]) + "\n"


def render_comment(analysis: Analysis, links: Mapping[str, str] | None = None) -> str:
    summary, commit = analysis.summary, analysis.run.start.origin.commit
    document = run_document(analysis, "comment")
    icon = "🧩" if summary.shard and summary.verdict == "passed" else _ICONS[document.verdict[1]]
    heading = f"### {icon} {escape(document.name, 60)}: {escape(_headline(analysis), 400)}"
    facts = [counts_text(summary), *(f"[{title}]({url})" for title, url in (links or {}).items())]
    facts += [f"Commit {code(commit[:7])}"] if commit else []
    footer = f"<sub>{' · '.join([*facts, *map(escape, document.footnotes)])}</sub>"
    sections = _fit(document.sections_for("comment"), heading + footer)
    parts = [heading]
    parts += [_titled(section, text, section.show_title) for section, text in sections if not section.folded]
    if folded := [(section, text) for section, text in sections if section.folded]:
        titles = " · ".join(escape(section.title) for section, _ in folded)
        bodies = (_titled(section, text, len(folded) > 1) for section, text in folded)
        parts += [f"<details><summary>{titles}</summary>", *bodies, "</details>"]
    return "\n\n".join([*parts, footer]) + "\n"


def _headline(analysis: Analysis) -> str:
    news = [group for group in analysis.groups if group.cause.is_news]
    is_one = len(news) == 1 and len(analysis.summary.regressions) > 1 and not news[0].is_varied
    return headline(analysis.summary).replace(" broke", " broke, all for one reason", is_one)


def _titled(section: Section, text: str, show_title: bool) -> str:
    return f"#### {escape(section.title)}\n\n{text}" if show_title else text


def _fit(sections: list[Section], frame: str) -> list[tuple[Section, str]]:
    """Each section with its Markdown. They take what room `frame` leaves, the essential ones first."""
    room, screen = MAX_BYTES - len(frame.encode()), SCREEN_LINES - _height(frame)
    fitted = {}
    ranked = sorted(enumerate(sections), key=lambda pair: not pair[1].essential)
    for rank, (index, section) in enumerate(ranked, 1):
        # The title stands above the section and in the line that unfolds it.
        room -= 2 * len(escape(section.title).encode()) + 50
        text = _section(section, room - RESERVED_BYTES * (len(ranked) - rank))
        room -= len(text.encode())
        folded = section.folded or (not section.essential and _height(text) > screen)
        screen -= 0 if folded else _height(text)
        if text:
            fitted[index] = section._replace(folded=folded), text
    return [fitted[index] for index in sorted(fitted)]


def _height(markdown: str) -> float:
    """In lines. The gap between paragraphs is less than one, and a row of a table often wraps."""
    lines = re.sub(r"\]\(\S+\)|\\|<sub>", "", markdown).splitlines()
    return sum(2 if line[:1] == "|" else -(-len(line) // SCREEN_WIDTH) or 0.6 for line in lines) + 0.6


def _section(section: Section, room: int) -> str:
    """As many whole items as fit in this many bytes, and a count of the rest."""
    blocks = [*map(_block, section.blocks)]
    parts: list[str] = []
    for item in chain.from_iterable(items for items, _ in blocks):
        room -= len(item.encode())
        if room < 100:
            rest = sum(size for _, size in blocks) - len(parts)
            parts.append(f"\n\n… and {rest:,} more, left out for length. The report has them all.")
            break
        parts.append(item)
    return "".join(parts).lstrip()


def _block(block: Block) -> tuple[Iterable[str], int]:
    """Its items, each with the line breaks before it, and their number."""
    match block:
        case Table():
            header = _row(escape(column.title, 60) for column in block.columns)
            rule = _row("---" if column.align == "L" else "---:" for column in block.columns)
            return _under(f"\n{header}{rule}", (_row(map(_cell, row)) for row in block.rows)), len(block.rows)
        case Entries():
            return map(_entry, map(block.build, block.rows)), len(block.rows)
        case Names(limit=None):
            lead = f"\n\n{escape(block.label)}" if block.label else "\n"
            return _under(lead, (f"\n- {code(name)}" for name in block.rows)), len(block.rows)
        case Names():
            quoted = block._replace(label=escape(block.label), rows=[code(name, 80) for name in block.rows])
            items = [f"\n\n{names_text(quoted)}"] if block.rows else []
        case Sentences(note=True):
            items = [f"\n\n> {escape(note)}" for note in block.rows[:MAX_NOTES]]
            if len(block.rows) > MAX_NOTES:
                items.append(f"\n\n> … and {len(block.rows) - MAX_NOTES:,} more, in the report.")
        case Sentences():
            items = [f"\n\n{escape(sentence)}" for sentence in block.rows]
        case Commands():
            items = [f"\n\n{escape(words)} {code(command, 1000)}" for words, command in block.rows]
        case Quotation():
            items = [f"\n\n> {escape(block.markdown, 2000)}"]
        case Charts():
            items = []
    return items, len(items)


def _under(lead: str, items: Iterable[str]) -> Iterator[str]:
    return (item if index else lead + item for index, item in enumerate(items))


def _row(cells: Iterable[str]) -> str:
    return f"\n| {' | '.join(cells)} |"


def _cell(cell: Cell) -> str:
    return (
        f"{cell.icon} {escape(cell.text)}"
        if isinstance(cell, Flagged)
        else escape(text_and_tone(cell)[0], 60)
    )


def _entry(entry: Entry) -> str:
    heading = f"{escape(entry.badge[0])} **{escape(entry.title, 200)}** {escape(entry.note)}".strip()
    lines = [*entry.lines, *(Line(title, text, "quote") for title, text in entry.sides)]
    return f"\n\n{heading}" + "".join(f"\n- {_line(line)}" for line in lines)


def _line(line: Line) -> str:
    label, tone = text_and_tone(line.label)
    if line.style == "result":
        icon = _ICONS.get(tone, "⚠️")
        return f"{icon} {escape(line.text)}" + "".join(f"\n  - {_line(claim)}" for claim in line.details)
    if line.style == "claim":
        source = "".join(f" by {code(passage.text, 160)}" for passage in line.details)
        return f"{code(line.text, 160)} is {escape(label.lower())}{source}"
    text = escape(line.text) if line.style in {"text", "aside"} else code(line.text)
    if line.style == "excerpt":
        shown = ((_MARKS[mark], escape(words)) for words, mark in line.pieces)
        text = " ".join(f"{sign}{words}{sign}" for sign, words in shown if words)
    return f"{escape(label)}: {text}" if label else text
