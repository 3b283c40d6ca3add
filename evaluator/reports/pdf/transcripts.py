"""One case on the page: what was asked and answered, before and now, and what the checks found."""

from dataclasses import replace

from evaluator.core.cases import source_label
from evaluator.core.text import one_line
from evaluator.log.events import CaseEnd, Claim, Try, Turn
from evaluator.reports import content as story
from evaluator.reports.blocks import toned
from evaluator.reports.excerpts import contrast
from evaluator.reports.pdf.canvas import BODY, COLOURS, GREY, LABEL, LINE, SMALL, Canvas, Style
from evaluator.reports.pdf.markdown import draw_markdown
from evaluator.reports.pdf.pictures import fitted

MAX_TURNS = 6
MAX_CHECKS = 10
MAX_CLAIMS = 5
MAX_SOURCES = 10
MAX_PAGE_FAULTS = 3
# Longer answers are held against the baseline's by the place where they first differ.
SHORT_ANSWER = 600

_EARLIER = replace(BODY, colour=GREY)
# The passage of an unsupported claim is only the nearest one, and must not read as evidence for it.
_PASSAGES = {
    "supported": "The source says",
    "contradicted": "But the source says",
    "unsupported": "No source says so. The nearest passage, which does not support it",
}


def draw_case(
    canvas: Canvas,
    case: CaseEnd,
    badge: str,
    history: str = "",
    old: CaseEnd | None = None,
    attempt: Try | None = None,
) -> None:
    attempt = attempt or case.representative_try
    canvas.keep(42)
    canvas.rule()
    canvas.ln(2.5)
    canvas.label(case.name or case.id, canvas.epw - 48, Style(10.5, weight="B"))
    canvas.label(badge, 48, Style(9, COLOURS[toned(attempt.status)[1]], "B"), "R", height=5.25)
    canvas.ln(5.5)
    place = f"{case.file}:{case.line}" if case.line else case.file
    facts = case.suite, "" if case.derived_id else case.id, place
    canvas.paragraph(one_line(" · ".join(filter(None, facts))), SMALL, after=1.2)
    if history:
        canvas.paragraph(history, after=1.5)
    for user in attempt.users[:MAX_TURNS]:
        canvas.field("User", story.user_text(user))
    earlier = attempt.counterparts(old and old.representative_try)
    turns = list(enumerate(attempt.turns))
    wrong = (
        index
        for index, turn in turns
        if any(check.status == attempt.status != "passed" for check in turn.checks)
    )
    # The turn that went wrong is always drawn, with the two that led to it.
    first = max(0, next(wrong, len(turns) - 1) - 2) if len(turns) > MAX_TURNS else 0
    if first:
        canvas.left_out(first, "earlier turn")
    for index, turn in canvas.some(turns[first:], "turn", MAX_TURNS):
        _turn(canvas, turn, earlier[index])
    if attempt.fault:
        canvas.field(toned(attempt.status), attempt.fault.message)
    if page := attempt.page:
        for label, lines in (("Console", page.console_errors), ("Failed request", page.failed_requests)):
            for line in canvas.some(lines, "line", MAX_PAGE_FAULTS):
                canvas.field(label, one_line(line))
    canvas.ln(2)


def _turn(canvas: Canvas, turn: Turn, earlier: Turn | None) -> None:
    before = earlier.answer if earlier and earlier.answer != turn.answer else ""
    canvas.keep(4 * BODY.line)
    canvas.field("Asked", turn.question or "(an empty message)")
    label = "Now" if before else "Answer"
    if before and turn.answer and max(len(before), len(turn.answer)) > SHORT_ANSWER:
        was, now = contrast(before, turn.answer, 300)
        canvas.field("Before", was, _EARLIER)
        canvas.field("Now", now)
        label = "Answer"
    elif before:
        with canvas.hanging("Before"):
            draw_markdown(canvas, before, _EARLIER)
    if turn.answer:
        with canvas.hanging(label):
            draw_markdown(canvas, turn.answer, BODY)
    if turn.tool_calls:
        canvas.field("Tools", " · ".join(map(story.call_text, turn.tool_calls)))
    if turn.reference:
        canvas.field("Reference", " / ".join(turn.reference))
    if turn.sources:
        names = [one_line(source_label(source), 70) for source in turn.sources[:MAX_SOURCES]]
        more = [f"and {len(turn.sources) - MAX_SOURCES:,} more"] if turn.sources[MAX_SOURCES:] else []
        canvas.field("Sources", " · ".join([*names, *more]))
    for check in canvas.some(
        sorted(turn.checks, key=lambda one: one.status == "passed"), "check", MAX_CHECKS
    ):
        canvas.field(toned(check.status), story.check_text(check))
        with canvas.indented(LABEL):
            for claim in canvas.some(story.worst_first(check.claims), "claim", MAX_CLAIMS):
                draw_claim(canvas, claim)
    canvas.ln(1)


def draw_claim(canvas: Canvas, claim: Claim) -> None:
    with canvas.hanging(toned(claim.status)):
        canvas.paragraph(one_line(claim.text, 400), after=0)
        if claim.passage:
            canvas.paragraph(f"{_PASSAGES[claim.status]}: “{one_line(claim.passage, 400)}”", SMALL, after=0)
        canvas.ln(1)


def draw_screenshot(canvas: Canvas, png: bytes | None) -> None:
    picture = fitted(png, 115, 100) if png else None
    if picture is None:
        canvas.field("Screen", "The screenshot is missing or damaged.", _EARLIER)
        return
    canvas.keep(picture.height + 3)
    with canvas.hanging("Screen"):
        frame = canvas.x, canvas.y + 1, picture.width, picture.height
        canvas.image(picture.image, *frame)
        with canvas.local_context(draw_color=LINE, line_width=0.2):
            canvas.rect(*frame)
    canvas.ln(picture.height + 4)
