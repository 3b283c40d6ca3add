"""`report.html`: one offline page. The document is markup; the cases are data, which its script draws."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any
from xml.etree.ElementTree import Element, tostring

from evaluator.analysis.formatting import duration_text, metric_name
from evaluator.analysis.summary import Analysis
from evaluator.analysis.verdict import Summary
from evaluator.core.metrics import LATENCY, PASS_RATE
from evaluator.core.text import one_line, printable
from evaluator.log.events import CaseEnd, CaseHistory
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
from evaluator.reports.excerpts import answer_limit, limited_text
from evaluator.reports.findings import KINDS, case_location, find_findings
from evaluator.reports.summary import run_document
from evaluator.reports.transcript import transcript
from evaluator.reports.wording import column_names, headline

# Screenshots beyond this many bytes are linked, not embedded.
MAX_EMBEDDED = 10_000_000

_CASE_FIELDS = "suite", "id", "name", "title", "status", "order", "tags", "priority", "screenshot", "trace"
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))

Data = dict[str, Any]


def render_html(
    analysis: Analysis, screenshot: Callable[[str], bytes | None] = lambda name: None
) -> Iterator[str]:
    """Case by case. `screenshot` returns the image for a path that the log names."""
    template, style, diff, cases = (
        files("evaluator.reports").joinpath("page", name).read_text(encoding="utf-8")
        for name in ("report.html", "report.css", "diff.js", "cases.js")
    )
    document, branding, script = run_document(analysis, "page"), analysis.run.start.branding, diff + cases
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
    runs = [run.model_dump(mode="json", include={"started", "commit"}) for run in analysis.history.runs]
    yield printable(page) + f'{{"baseline":{_json(column_names(analysis)[0])},"runs":{_json(runs)},"cases":['
    for index, case in enumerate(_cases(analysis, screenshot)):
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


def _block(block: Block, title: str) -> Iterator[Element]:
    match block:
        case Table():
            header = _tag("tr", children=[_tag("th", column.title) for column in block.columns])
            rows = (
                _tag("tr", children=[_tag("td", *text_and_tone(cell)) for cell in row]) for row in block.rows
            )
            region = _tag("div", "", "scroll", [_tag("table", children=[header, *rows])])
            region.attrib |= {"tabindex": "0", "role": "region", "aria-label": title}
            yield region
        case Entries():
            for entry in map(block.build, block.rows):
                heading = Line(entry.badge, f"{entry.title} {entry.note}")
                yield _definitions([heading, *entry.lines, *(Line(*side) for side in entry.sides)])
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
        definitions.append(
            _tag("dd", line.text, children=[_definitions(line.details)] if line.details else [])
        )
    return definitions


def _json(data: object) -> str:
    """Nothing but `<` can end a script element."""
    return printable(_ENCODER.encode(data).replace("<", "\\u003c"))


def _cases(analysis: Analysis, screenshot: Callable[[str], bytes | None]) -> Iterator[Data]:
    """The most urgent first."""
    findings = {
        case.key: finding
        for finding in find_findings(analysis)
        for case in (finding.case, *finding.duplicates)
    }
    ranks = {key: rank for rank, key in enumerate(findings)}
    changes = {label: KINDS[kind].name for kind, labels in analysis.summary.changes or () for label in labels}
    room, limit = MAX_EMBEDDED, answer_limit(analysis.run)
    for case in sorted(
        analysis.run.cases,
        key=lambda case: (
            ranks.get(case.key, len(ranks)),
            case.label not in changes,
            case.status == "skipped",
        ),
    ):
        finding, image = findings.get(case.key), None
        if case.screenshot and room > 0 and (image := screenshot(case.screenshot)):
            room -= len(image)
        # The try that is shown unfolded, and compared with the baseline.
        lead = next(
            (index for index, attempt in enumerate(case.counted_tries) if attempt.status == case.status), 0
        )
        lead = finding.try_index if finding and finding.case is case else lead
        yield _without_blanks(
            **{name: getattr(case, name) for name in _CASE_FIELDS},
            place=case_location(case),
            ms=round(case.duration_ms),
            lead=lead,
            tries=[*_tries(*analysis.load_full(case), lead, limit)],
            change=changes.get(case.label),
            finding=finding and finding.what_happened,
            image=image and base64.b64encode(image).decode(),
            history=_history(analysis.case_histories[case.key]),
        )


def _tries(case: CaseEnd, old: CaseEnd | None, lead: int, limit: int) -> Iterator[Data]:
    kinds = ["", *(extra.kind.replace("_", "-") for extra in case.tries)]
    for index, (kind, attempt) in enumerate(zip(kinds, case.all_tries, strict=True)):
        baseline = old.representative_try if old and index == lead else None
        yield _without_blanks(
            status=attempt.status,
            kind=kind,
            lines=[_line(line, limit) for line in transcript(attempt, baseline)],
            steps=[(step.status, step.name, duration_text(step.duration_ms)) for step in attempt.steps],
        )


def _line(line: Line, limit: int) -> Data:
    label, tone = text_and_tone(line.label, "quiet")
    return _without_blanks(
        label=label,
        tone=tone != "quiet" and tone,
        text=limited_text(line, limit),
        style=line.style,
        details=[_line(detail, limit) for detail in line.details],
    )


def _history(past: CaseHistory) -> Data | None:
    """Every list ends with this run."""
    rates = next((series.values for series in past.series if series.metric == PASS_RATE), [])
    if len(rates) < 2:
        return None
    scores = {
        "Latency (s)" if series.metric == LATENCY else metric_name(series.metric): series.values
        for series in past.series
        if series.metric != PASS_RATE
    }
    tries = reversed(past.tries)
    tallies = [None if rate is None else next(tries, (rate, 1 - rate)) for rate in reversed(rates)]
    return {"tries": tallies[::-1], "scores": scores}


def _without_blanks(**fields: Any) -> Data:
    return {
        name: printable(value) if isinstance(value, str) else value for name, value in fields.items() if value
    }
