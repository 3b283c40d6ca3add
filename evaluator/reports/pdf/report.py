"""A run's report for a stakeholder: the verdict, then what went wrong, then the rest."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from evaluator.analysis.summary import Analysis
from evaluator.core.text import plural
from evaluator.reports import content as story
from evaluator.reports.pdf.canvas import SMALL, Canvas
from evaluator.reports.pdf.document import begin, draw_section, draw_table, finish
from evaluator.reports.pdf.overview import breakdown, case_list, first_page
from evaluator.reports.pdf.transcripts import draw_case, draw_claim, draw_screenshot

# The report's length is bounded; results.jsonl, junit.xml and report.html hold everything.
MAX_FINDINGS, FINDING_PAGES = 25, 20
MAX_PASSED, PASSED_PAGES = 10, 4
MAX_CLAIMS = 15
MAX_LISTED = 200


def render_pdf(analysis: Analysis, screenshot: Callable[[str], bytes | None], font: Path | None) -> bytes:
    """`screenshot` returns the image for a path that the log names."""
    canvas = begin(first_page(analysis), analysis.run.start.branding, font, "report.html")
    _findings(canvas, analysis, screenshot)
    for section in breakdown(analysis):
        draw_section(canvas, section)
    _claims(canvas, analysis)
    if analysis.run.cases:
        canvas.heading("All cases")
        draw_table(canvas, case_list(analysis), MAX_LISTED)
    if passed := [case for case in analysis.run.cases if case.status == "passed"]:
        canvas.heading("Answers that passed", 60)
        for case in canvas.some(passed, "case", MAX_PASSED, PASSED_PAGES):
            draw_case(canvas, analysis.run.whole(case), "Passed")
    return finish(canvas)


def _findings(canvas: Canvas, analysis: Analysis, screenshot: Callable[[str], bytes | None]) -> None:
    if findings := story.findings(analysis):
        canvas.heading("What went wrong", 70)
    for finding in canvas.some(findings, "case", MAX_FINDINGS, FINDING_PAGES):
        case, old = analysis.whole(finding.case)
        alike = f" The same error hit {plural(len(finding.alike), 'more case')}." if finding.alike else ""
        history = "" if finding.history == "failed." else f"This case {finding.history}{alike}"
        draw_case(canvas, case, story.KINDS[finding.kind], history, old, case.all_tries[finding.shown])
        if case.screenshot:
            draw_screenshot(canvas, screenshot(case.screenshot))


def _claims(canvas: Canvas, analysis: Analysis) -> None:
    """A failure's claims stand beside its answer. Those of a case that passed would go unseen."""
    found = {
        (case.key, claim.text, claim.status): (case, claim)
        for case in analysis.run.cases
        for check in case.representative_try.checks
        for claim in check.claims
    }
    if not found:
        return
    counts = Counter(claim.status for _, claim in found.values())
    tally = ", ".join(
        f"{counts[status]:,} {status}" for status in ("supported", "unsupported", "contradicted")
    )
    canvas.heading("Claim checks")
    canvas.paragraph(f"{plural(len(found), 'claim')} in the answers, held against the sources: {tally}.")
    unseen = [
        (case, claim)
        for case, claim in found.values()
        if case.status == "passed" and claim.status != "supported"
    ]
    if unseen:
        canvas.paragraph("These are in cases that passed all the same:", after=2)
    unseen.sort(key=lambda one: one[1].status != "contradicted")
    for case, claim in canvas.some(unseen, "claim", MAX_CLAIMS):
        canvas.keep(20)
        canvas.rule()
        canvas.ln(1.5)
        canvas.label(case.heading, canvas.epw, SMALL)
        canvas.ln(SMALL.line)
        draw_claim(canvas, claim)
