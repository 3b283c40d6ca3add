"""`report.html`: one offline page. The document is markup; the cases are data, which its script draws."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from html import escape
from importlib.resources import files
from string import Template
from xml.etree.ElementTree import Element, tostring

from evaluator.analysis.summary import Analysis
from evaluator.analysis.verdict import Summary
from evaluator.core.text import one_line, printable
from evaluator.reports.blocks import (
    Block,
    Document,
    Entries,
    Line,
    Names,
    Quotation,
    Sentences,
    Table,
    names_text,
    text_and_tone,
)
from evaluator.reports.page_data import cases_data, run_data
from evaluator.reports.summary import run_document
from evaluator.reports.wording import headline

_SCRIPTS = "diff.js", "text.js", "markdown.js", "review.js", "case.js", "list.js"
_MARKS = {"same": "span", "old": "del", "new": "ins"}
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def render_html(
    analysis: Analysis, screenshot: Callable[[str], bytes | None] = lambda name: None
) -> Iterator[str]:
    """Case by case. `screenshot` returns the image for a path that the log names."""
    template, style, *scripts = (
        files("evaluator.reports").joinpath("page", name).read_text(encoding="utf-8")
        for name in ("report.html", "report.css", *_SCRIPTS)
    )
    document, branding, script = run_document(analysis, "page"), analysis.run.start.branding, "".join(scripts)
    elements = _summary(document, analysis.summary)
    head, tail = map(Template, template.split("$data"))
    page = head.substitute(
        title=escape(branding.title or document.name),
        status=analysis.summary.verdict,
        facts=escape(" · ".join(document.facts[1:])),
        color=escape(branding.color),
        logo=f'<img src="data:image/png;base64,{escape(branding.logo)}" alt="">' if branding.logo else "",
        summary="\n".join(tostring(element, "unicode", method="html") for element in elements),
        style=style,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    yield printable(page) + f'{{"run":{_json(run_data(analysis))},"cases":['
    for index, case in enumerate(cases_data(analysis, screenshot)):
        yield ("," if index else "") + _json(case)
    yield "]}" + tail.substitute(script=script)


def _tag(name: str, text: str = "", css_class: str = "", children: Iterable[Element] = ()) -> Element:
    element = Element(name, {"class": css_class} if css_class else {})
    element.text = text
    element.extend(children)
    return element


def _summary(document: Document, summary: Summary) -> Iterator[Element]:
    verdict = _tag("b", f"{summary.verdict.capitalize()}: "), _tag("span", one_line(headline(summary), 400))
    yield _tag("p", "", f"verdict {document.verdict[1]}", verdict)
    for section in document.sections_for("page"):
        blocks = [element for block in section.blocks for element in _block(block, section.title)]
        if section.folded:
            yield _tag("details", children=[_tag("summary", section.title), *blocks])
        else:
            yield from [_tag("h2", section.title), *blocks] if section.show_title else blocks
    yield from (_tag("p", footnote, "quiet") for footnote in document.footnotes)


def _block(block: Block, label: str) -> Iterator[Element]:
    match block:
        case Table():
            header = _tag("tr", children=[_tag("th", column.title) for column in block.columns])
            rows = (
                _tag("tr", children=[_tag("td", *text_and_tone(cell)) for cell in row]) for row in block.rows
            )
            region = _tag("div", "", "scroll", [_tag("table", children=[header, *rows])])
            region.attrib |= {"tabindex": "0", "role": "region", "aria-label": label}
            yield region
        case Entries():
            for entry in map(block.build, block.rows):
                title = _tag("a" if entry.link else "b", entry.title)
                title.attrib, title.tail = {"href": entry.link} if entry.link else {}, f" {entry.note}"
                heading = _tag("p", children=[_tag("span", entry.badge[0], f"badge {entry.badge[1]}"), title])
                lines = _definitions([*entry.lines, *(Line(*side) for side in entry.sides)])
                yield _tag("div", "", "entry", [heading, lines])
        case Sentences():
            css_class = "note" if block.note else "quiet" if block.aside else ""
            yield from (_tag("p", sentence, css_class) for sentence in block.rows)
        case Names() if block.rows:
            yield _tag("p", names_text(block))
        case Quotation():
            yield _tag("p", block.markdown, "note")


def _definitions(lines: Iterable[Line]) -> Element:
    definitions = _tag("dl")
    for line in lines:
        definitions.append(_tag("dt", *text_and_tone(line.label)))
        children = [_tag(_MARKS[mark], text.rstrip()) for text, mark in line.pieces]
        for child, (text, _) in zip(children, line.pieces, strict=True):
            child.tail = text[len(text.rstrip()) :]
        children += [_definitions(line.details)] if line.details else []
        definitions.append(_tag("dd", "" if line.pieces else line.text, children=children))
    return definitions


def _json(data: object) -> str:
    """Nothing but `<` can end a script element."""
    return printable(_ENCODER.encode(data).replace("<", "\\u003c"))
