"""The report for a stakeholder: the verdict and scores, then what went wrong, then every case."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from evaluator import __version__
from evaluator.analysis.figures import delta_text, duration_text, value_text
from evaluator.analysis.summary import Analysis
from evaluator.core.cases import source_label
from evaluator.core.events import CaseEnd, Claim, Turn
from evaluator.core.metrics import PASS_RATE
from evaluator.core.text import one_line, plural, shorten
from evaluator.reports import story
from evaluator.reports.pdf.canvas import (
    AMBER,
    BODY,
    GREEN,
    GREY,
    INK,
    RED,
    SMALL,
    WASH,
    Canvas,
    Cell,
    Column,
    Style,
    tint,
)
from evaluator.reports.pdf.markdown import draw_markdown

# The report's length is bounded; results.jsonl, junit.xml and report.html hold everything.
MAX_FINDINGS = 25
MAX_PASSED = 25
MAX_LISTED = 300
MAX_CLAIMS = 8
MAX_TURNS = 8
MAX_TEXT = 2500
MAX_PAGES = 40

_LABEL_WIDTH = 21
_COLOURS = {"passed": GREEN, "failed": RED, "errored": AMBER, "error": AMBER, "skipped": GREY}
_TRENDS = {"better": GREEN, "worse": RED, "same": GREY}
_CLAIMS = {"supported": GREEN, "unsupported": AMBER, "contradicted": RED}
_VERDICTS = {"passed": "Passed", "failed": "Failed", "error": "Could not be evaluated"}


def render_pdf(
    analysis: Analysis, screenshot: Callable[[str], bytes | None], font: Path | None = None
) -> bytes:
    """`screenshot` returns the image for a path that the log names."""
    name = one_line(analysis.summary.name, 80)
    canvas = Canvas(f"{name} · chatbot-evaluator {__version__}")
    canvas.set_title(f"{name}: evaluation report")
    _title(canvas, analysis)
    _verdict(canvas, analysis)
    _scores(canvas, analysis)
    _suites(canvas, analysis)
    _findings(canvas, analysis, screenshot)
    _all_cases(canvas, analysis)
    _passed(canvas, analysis)
    return bytes(canvas.output())


def _title(canvas: Canvas, analysis: Analysis) -> None:
    start, end = analysis.run.start, analysis.run.end
    facts = [
        "Evaluation report",
        start.started and f"{start.started.day} {start.started:%B %Y, %H:%M %Z}",
        start.origin.pull_request and f"pull request {start.origin.pull_request}",
        start.origin.branch,
        start.origin.commit and start.origin.commit[:7],
        end and duration_text(end.duration_ms),
    ]
    canvas.paragraph(one_line(start.name, 80), Style(22, weight="B"), after=0)
    canvas.paragraph(
        " · ".join(one_line(str(fact), 60) for fact in facts if fact), replace(BODY, colour=GREY), after=5
    )


def _verdict(canvas: Canvas, analysis: Analysis) -> None:
    summary = analysis.summary
    colour = AMBER if summary.doubtful else _COLOURS[summary.verdict]
    headline = one_line(story.headline(summary), 400)
    sentence, look = f"{headline[0].upper()}{headline[1:]}.", Style(11)
    top, height = canvas.y, canvas.height_of(sentence, canvas.epw - 10, look) + 16
    canvas.box(canvas.l_margin, canvas.epw, height, tint(colour))
    canvas.set_y(top + 3.5)
    with canvas.indented(5):
        canvas.paragraph(_VERDICTS[summary.verdict], Style(15, colour, "B"), after=0.5)
        canvas.multi_cell(canvas.epw - 5, look.line, canvas.styled(sentence, look), align="L")
    top += height + 3
    width = (canvas.epw - 9) / 4
    for index, (status, number) in enumerate(summary.counts):
        left = canvas.l_margin + index * (width + 3)
        canvas.set_y(top)
        canvas.box(left, width, 17, WASH)
        canvas.set_xy(left + 5, top + 2)
        canvas.label(f"{number:,}", width - 6, Style(16, _COLOURS[status] if number else GREY, "B"))
        canvas.set_xy(left + 5, top + 10)
        canvas.label(status, width - 6, replace(BODY, colour=GREY))
    canvas.set_y(top + 17)


def _scores(canvas: Canvas, analysis: Analysis) -> None:
    before, now = story.column_names(analysis)
    compared = bool(analysis.before)
    rows: list[list[Cell]] = []
    for row in story.score_rows(analysis.summary):
        figures: list[Cell] = (
            [row.baseline, row.value, (row.change, _TRENDS[row.trend])] if compared else [row.value]
        )
        outcome: Cell = "" if row.met is None else ("Met", GREEN) if row.met else ("Missed", RED)
        rows.append(
            [f"{row.name} ({row.caveat})" if row.caveat else row.name, *figures, row.threshold, outcome]
        )
    titles = [before, now, "Change", "Threshold"] if compared else [now, "Threshold"]
    canvas.heading("Scores")
    canvas.grid(
        [Column("Score", 5), *(Column(title, 2.2, "R") for title in titles), Column("", 1.6, "R")], rows
    )
    canvas.ln(2)
    for note in [*(f"{footnote}." for footnote in story.footnotes(analysis)), *story.notes(analysis)]:
        canvas.paragraph(one_line(note, 600), SMALL, after=0.5)


def _suites(canvas: Canvas, analysis: Analysis) -> None:
    compared = bool(analysis.before)
    rows: list[list[Cell]] = []
    for info in analysis.run.start.suites:
        suite = analysis.summary.suites[info.name]
        rate = suite.metrics[PASS_RATE]
        counts = [
            (f"{n:,}", _COLOURS[status] if n else GREY) for status, n in suite.counts if status != "skipped"
        ]
        trend = GREY if not rate.delta else GREEN if rate.delta > 0 else RED
        change = [(delta_text(PASS_RATE, rate.delta), trend)] if compared else []
        rows.append([info.name, (info.kind, GREY), *counts, value_text(PASS_RATE, rate.value), *change])
    titles = ["Passed", "Failed", "Errored", "Pass rate", *(["Change"] if compared else [])]
    canvas.heading("Suites")
    canvas.grid([Column("Suite", 4), Column("Kind", 3), *(Column(title, 1.8, "R") for title in titles)], rows)


def _findings(canvas: Canvas, analysis: Analysis, screenshot: Callable[[str], bytes | None]) -> None:
    findings = story.findings(analysis)
    if findings:
        canvas.keep(70)
        canvas.heading("What went wrong")
    for shown, finding in enumerate(findings):
        if shown == MAX_FINDINGS or canvas.page_no() > MAX_PAGES:
            _left_out(canvas, f"{len(findings) - shown:,} more")
            return
        case = finding.case
        alike = f" The same error hit {plural(len(finding.alike), 'more case')}." if finding.alike else ""
        _case(canvas, analysis, case, story.KINDS[finding.kind], f"This case {finding.history}{alike}")
        if image := case.screenshot and screenshot(case.screenshot):
            canvas.keep(72)
            with canvas.hanging("Screen", _LABEL_WIDTH, SMALL):
                canvas.image(io.BytesIO(image), w=100)
            canvas.ln(2)


def _passed(canvas: Canvas, analysis: Analysis) -> None:
    passed = [case for case in analysis.run.cases if case.status == "passed"]
    if passed:
        canvas.keep(60)
        canvas.heading("Answers that passed")
    for shown, case in enumerate(passed):
        if shown == MAX_PASSED or canvas.page_no() > MAX_PAGES:
            _left_out(canvas, plural(len(passed) - shown, "more case"))
            return
        _case(canvas, analysis, case, "Passed", "")


def _case(canvas: Canvas, analysis: Analysis, case: CaseEnd, badge: str, history: str) -> None:
    canvas.keep(42)
    canvas.rule()
    canvas.ln(2.5)
    canvas.label(case.name, canvas.epw - 42, Style(10.5, weight="B"))
    canvas.label(badge, 42, Style(9, _COLOURS[case.status], "B"), "R", height=5.25)
    canvas.ln(5.5)
    canvas.paragraph(one_line(f"{case.suite} · {case.file}:{case.line}"), SMALL, after=1.2)
    if history:
        canvas.paragraph(history, after=1.5)
    attempt = case.telling_try
    old = analysis.before.get(case.key) if case.status != "passed" else None
    earlier = old.telling_try.turns if old else []
    wrong = [
        index for index, turn in enumerate(attempt.turns) if any(c.status != "passed" for c in turn.checks)
    ]
    first = max(0, min(wrong, default=len(attempt.turns) - 1) + 1 - MAX_TURNS)
    for index, turn in list(enumerate(attempt.turns))[first : first + MAX_TURNS]:
        _turn(canvas, turn, earlier[index] if index < len(earlier) else None)
    if len(attempt.turns) > MAX_TURNS:
        _left_out(canvas, plural(len(attempt.turns) - MAX_TURNS, "more turn"))
    if attempt.fault:
        _field(canvas, case.status.capitalize(), attempt.fault.message, Style(8, _COLOURS[case.status], "B"))
    canvas.ln(2)


def _turn(canvas: Canvas, turn: Turn, before: Turn | None) -> None:
    changed = before is not None and before.answer not in {"", turn.answer}
    canvas.keep(4 * BODY.line)
    _field(canvas, "Asked", turn.question or "(an empty message)")
    if before and changed:
        _answer(canvas, "Before", before.answer, replace(BODY, colour=GREY))
    if turn.answer:
        _answer(canvas, "Now" if changed else "Answer", turn.answer, BODY)
    if turn.reference:
        _field(canvas, "Reference", " / ".join(turn.reference))
    if turn.sources:
        _field(
            canvas, "Sources", " · ".join(one_line(source_label(source), 80) for source in turn.sources[:10])
        )
    for check in turn.checks:
        _field(
            canvas, check.status.capitalize(), story.check_text(check), Style(8, _COLOURS[check.status], "B")
        )
        _claims(canvas, story.worst_first(check.claims))
    canvas.ln(1)


def _claims(canvas: Canvas, claims: list[Claim]) -> None:
    with canvas.indented(_LABEL_WIDTH):
        for claim in claims[:MAX_CLAIMS]:
            with canvas.hanging(
                claim.status.capitalize(), _LABEL_WIDTH + 3, Style(8, _CLAIMS[claim.status], "B")
            ):
                canvas.paragraph(one_line(claim.text, 400), Style(8))
                if claim.passage:
                    canvas.paragraph(f"“{one_line(claim.passage, 400)}”", SMALL)
        if len(claims) > MAX_CLAIMS:
            _left_out(canvas, plural(len(claims) - MAX_CLAIMS, "more claim"))


def _left_out(canvas: Canvas, what: str) -> None:
    canvas.paragraph(f"Left out: {what}. They are all in report.html.", SMALL)


def _field(canvas: Canvas, label: str, text: str, look: Style = SMALL) -> None:
    with canvas.hanging(label, _LABEL_WIDTH, look):
        canvas.paragraph(shorten(text.strip(), 800))


def _answer(canvas: Canvas, label: str, text: str, look: Style) -> None:
    part = "\n".join(text.strip()[:MAX_TEXT].split("\n")[:60])
    with canvas.hanging(label, _LABEL_WIDTH, SMALL):
        top = canvas.page_no(), canvas.y
        draw_markdown(canvas, part, look)
        if (canvas.page_no(), canvas.y) == top:  # Markdown that renders as nothing is still the answer.
            canvas.paragraph(part, look)
        if left := len(text.strip()) - len(part):
            _left_out(canvas, plural(left, "more character"))


def _all_cases(canvas: Canvas, analysis: Analysis) -> None:
    cases = sorted(analysis.run.cases, key=lambda case: case.status == "passed")
    if not cases:
        return
    fixed = set(analysis.summary.changes.fixed if analysis.summary.changes else ())
    rows: list[list[Cell]] = [
        [
            ("Fixed" if case.label in fixed else case.status.capitalize(), _COLOURS[case.status]),
            (case.suite, GREY),
            (case.name, INK),
            (duration_text(case.duration_ms), GREY),
        ]
        for case in cases[:MAX_LISTED]
    ]
    canvas.heading("All cases")
    canvas.grid(
        [Column("Result", 1.2), Column("Suite", 2), Column("Case", 8), Column("Time", 1.1, "R")],
        rows,
        Style(8.5),
    )
    if len(cases) > MAX_LISTED:
        canvas.ln(2)
        _left_out(canvas, plural(len(cases) - MAX_LISTED, "more case"))
