"""A document on the page: its title, verdict and sections."""

import base64
import binascii
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluator import __version__
from evaluator.core.text import one_line
from evaluator.log.events import Branding
from evaluator.reports.blocks import (
    MAX_PDF_ENTRIES,
    MAX_PDF_ROWS,
    Cell,
    Charts,
    Column,
    Document,
    Entries,
    Entry,
    Line,
    Names,
    Quotation,
    Section,
    Sentences,
    Table,
    names_text,
    text_and_tone,
)
from evaluator.reports.pdf import charts
from evaluator.reports.pdf.canvas import (
    BODY,
    COLOURS,
    GREY,
    LABEL_WIDTH,
    LINE,
    SMALL,
    WASH,
    Canvas,
    Picture,
    Style,
    is_right_to_left,
    load_picture,
    tint,
)
from evaluator.reports.pdf.markdown import draw_markdown

MAX_LIST_ITEMS = 10

# For the styles of line that are cut short where many follow each other: their noun, and the most to draw.
_LINE_LIMITS = {"result": ("check", 10), "claim": ("claim", 5)}
_WORST_FIRST = "bad", "warn", "plain", "quiet", "good"
_LOGO = 45, 15
_ROW = Style(9)
_MUTED = replace(BODY, colour=GREY)
_MARKED = {"same": BODY, "old": replace(BODY, weight="B"), "new": Style(colour=COLOURS["bad"], weight="B")}

# Returns the image for a path that the log names.
Screenshots = Callable[[str], bytes | None]


def render_pdf(
    document: Document,
    branding: Branding,
    font: Path | None,
    see_also: str,
    screenshots: Screenshots = lambda path: None,
) -> bytes:
    """`see_also` names the file that holds whatever is left out."""
    title = one_line(branding.title or document.name, 80)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        canvas = Canvas(
            f"{title} · chatbot-evaluator {__version__}", branding.color, font, see_also, Path(scratch)
        )
        canvas.set_title(f"{title}: {document.facts[0].lower()}")
        # The output folder recognises our PDFs by this.
        canvas.set_creator("chatbot-evaluator")
        _title(canvas, title, document.facts, branding.logo)
        _verdict(canvas, document)
        _tiles(canvas, document)
        for section in document.sections_for("pdf"):
            _section(canvas, section, screenshots)
        if canvas.font_set.lacked_characters:
            canvas.ln(4)
            remedy = "To see them, set `report.font` to a font that has them."
            canvas.paragraph(
                f"Characters that no font here has are shown by their Unicode numbers. {remedy}", SMALL
            )
        return bytes(canvas.output())


def _logo(encoded: str) -> Picture | None:
    try:
        return load_picture(base64.b64decode(encoded), *_LOGO)
    except binascii.Error:
        return None


def _title(canvas: Canvas, title: str, facts: list[str], encoded: str | None) -> None:
    margin, logo = canvas.r_margin, _logo(encoded) if encoded else None
    if logo:
        canvas.image(logo.image, canvas.w - margin - logo.width, canvas.y + 1, logo.width, logo.height)
        canvas.set_right_margin(margin + logo.width + 6)
    facts = [*facts, "the logo is damaged"] if encoded and not logo else facts
    canvas.paragraph(title, Style(22 if len(title) < 32 else 15, canvas.accent, "B"), after=0)
    canvas.paragraph(" · ".join(one_line(fact, 60) for fact in facts), _MUTED)
    canvas.set_right_margin(margin)
    canvas.set_y(max(canvas.y, canvas.t_margin + _LOGO[1] + 1) + 3)


def _verdict(canvas: Canvas, document: Document) -> None:
    (verdict, tone), look = document.verdict, Style(10.5)
    sentence = one_line(document.summary, 700)
    top, height = canvas.y, canvas.height_of(sentence, canvas.epw - 10, look) + 14.5
    canvas.box(canvas.l_margin, canvas.epw, height, tint(COLOURS[tone]))
    canvas.set_y(top + 3)
    with canvas.indented(5):
        canvas.paragraph(verdict, Style(15, COLOURS[tone], "B"), after=0.5)
        canvas.multi_cell(canvas.epw - 5, look.line, canvas.styled(sentence, look), align="L")
    canvas.set_y(top + height + 3)


def _tiles(canvas: Canvas, document: Document) -> None:
    top, width = canvas.y, (canvas.epw + 3) / len(document.tiles) - 3
    inset = min(5, width / 8)
    for index, ((figure, tone), caption) in enumerate(document.tiles):
        left = canvas.l_margin + index * (width + 3)
        canvas.set_y(top)
        canvas.box(left, width, 16, WASH)
        canvas.set_xy(left + inset, top + 1.5)
        canvas.label(figure, width - inset, Style(15, COLOURS[tone], "B"))
        canvas.set_xy(left + inset, top + 9.2)
        canvas.label(caption, width - inset, Style(8.5, GREY))
    canvas.set_y(top + 16)
    if document.footnotes:
        canvas.ln(2.5)
        canvas.paragraph(" · ".join(map(one_line, document.footnotes)), SMALL, after=0)


def _section(canvas: Canvas, section: Section, screenshots: Screenshots) -> None:
    # A heading stays on the page with the start of its first block.
    canvas.require_room(14 + {Charts: charts.HEIGHT, Entries: 50}.get(type(section.blocks[0]), 27))
    canvas.ln(6 if canvas.y > canvas.t_margin else 0)
    canvas.start_section(one_line(section.title))
    canvas.paragraph(section.title, Style(13, canvas.accent, "B"), after=1.5)
    for block in section.blocks:
        match block:
            case Table():
                _table(canvas, block)
            case Entries(rows=rows):
                for row in canvas.limited(rows, block.noun, block.limit or MAX_PDF_ENTRIES, block.pages):
                    _entry(canvas, block.build(row), screenshots)
            case Sentences():
                for sentence in canvas.limited(block.rows, "note", MAX_PDF_ENTRIES):
                    canvas.paragraph(one_line(sentence, 600), SMALL if block.aside or block.note else BODY)
            case Names() if block.rows:
                canvas.paragraph(one_line(names_text(block), 600))
            case Quotation():
                draw_markdown(canvas, block.markdown, BODY)
            case Charts():
                charts.draw_charts(canvas, block)


def _entry(canvas: Canvas, entry: Entry, screenshots: Screenshots) -> None:
    width = (canvas.epw - LABEL_WIDTH + 3) / max(1, len(entry.sides)) - 3
    height = max((canvas.height_of(text, width - 5, _ROW) + 9 for _, text in entry.sides), default=0)
    canvas.require_room(42 if entry.subtitle else min(35, 8 + 6 * len(entry.lines)) + height)
    canvas.rule()
    if entry.subtitle:
        badge, tone = entry.badge
        canvas.ln(2.5)
        canvas.label(entry.title, canvas.epw - 48, Style(10.5, weight="B"))
        canvas.label(badge, 48, Style(9, COLOURS[tone], "B"), "R", height=5.25)
        canvas.ln(5.5)
        canvas.paragraph(one_line(entry.subtitle), SMALL, after=1.2)
    else:
        canvas.ln(1.5)
        with canvas.hanging(entry.badge):
            canvas.paragraph(one_line(entry.title, 800), replace(BODY, weight="B"))
    if entry.note:
        with canvas.indented(0 if entry.subtitle else LABEL_WIDTH):
            canvas.paragraph(entry.note, after=1.5)
    _lines(canvas, entry.lines, screenshots)
    if entry.sides:
        _sides(canvas, entry.sides, width, height)
    canvas.ln(3 if entry.subtitle else 0.5)


def _lines(canvas: Canvas, lines: Sequence[Line], screenshots: Screenshots) -> None:
    """Checks and claims are drawn worst first, so that those left out matter least."""
    shown = (line for line in lines if line.style != "aside")
    groups = [[*group] for _, group in groupby(shown, lambda line: line.style in _LINE_LIMITS or line.label)]
    for group in canvas.limited(groups, "line", len(groups)):
        noun, limit = _LINE_LIMITS.get(group[0].style, ("line", 5))
        group.sort(key=lambda line: _WORST_FIRST.index(text_and_tone(line.label)[1]))
        for line in canvas.limited(group, noun, limit):
            _line(canvas, line, screenshots)


def _line(canvas: Canvas, line: Line, screenshots: Screenshots) -> None:
    picture = load_picture(screenshots(line.text) or b"", 115, 100) if line.style == "screenshot" else None
    canvas.require_room(picture.height + 3 if picture else 4 * BODY.line if line.style == "question" else 0)
    with canvas.hanging(line.label):
        match line.style:
            case "answer" | "before":
                draw_markdown(canvas, line.text, BODY if line.style == "answer" else _MUTED)
            case "list":
                names = Names("", line.text.split("\n"), MAX_LIST_ITEMS)
                length = 800 // min(len(names.rows), MAX_LIST_ITEMS)
                canvas.paragraph(
                    names_text(names._replace(rows=[one_line(item, length) for item in names.rows]), " · ")
                )
            case "claim":
                canvas.paragraph(one_line(line.text, 400), after=0)
                for passage in line.details:
                    canvas.paragraph(f"{passage.label}: “{one_line(passage.text, 400)}”", SMALL, after=0)
                canvas.ln(1)
            case "excerpt":
                _excerpt(canvas, line)
            case "screenshot":
                _screenshot(canvas, picture)
            case _:
                canvas.paragraph(one_line(line.text, 800))
                _lines(canvas, line.details, screenshots)


def _excerpt(canvas: Canvas, line: Line) -> None:
    # Pieces are laid out from the left, so text that is read from the right loses its marks.
    if is_right_to_left(line.text):
        canvas.paragraph(line.text)
        return
    for text, mark in line.pieces:
        canvas.write(BODY.line, canvas.styled(text, _MARKED[mark]))
    canvas.ln(BODY.line + 1)


def _screenshot(canvas: Canvas, picture: Picture | None) -> None:
    if picture is None:
        canvas.paragraph("The screenshot is missing or damaged.", _MUTED)
        return
    frame = canvas.x, canvas.y + 1, picture.width, picture.height
    canvas.image(picture.image, *frame)
    with canvas.local_context(draw_color=LINE, line_width=0.2):
        canvas.rect(*frame)
    canvas.ln(picture.height + 2)


def _sides(canvas: Canvas, sides: Sequence[tuple[str, str]], width: float, height: float) -> None:
    canvas.require_room(height)
    top = canvas.y
    for index, (heading, text) in enumerate(sides):
        left = canvas.l_margin + LABEL_WIDTH + index * (width + 3)
        canvas.set_y(top)
        canvas.box(left, width, height, WASH)
        canvas.set_xy(left + 2.5, top + 2)
        canvas.label(heading, width - 5, replace(SMALL, weight="B"))
        canvas.set_xy(left + 2.5, top + 6.5)
        align = "R" if is_right_to_left(text) else "L"
        canvas.multi_cell(width - 5, _ROW.line, canvas.styled(text, _ROW), align=align)
    canvas.set_y(top + height + 2)


def _table(canvas: Canvas, table: Table) -> None:
    """Rows of one line, whose header is repeated on each page."""
    height, titles = _ROW.line + 1.8, [column.title for column in table.columns]
    for index, row in enumerate(canvas.limited(table.rows, "row", table.limit or MAX_PDF_ROWS)):
        if not index or canvas.will_page_break(height):
            canvas.require_room((1 + min(3, len(table.rows) - index)) * height)
            _row(canvas, table.columns, titles, replace(SMALL, weight="B"), height)
        _row(canvas, table.columns, row, _ROW, height)
    canvas.ln(2 if table.rows else 0)


def _row(
    canvas: Canvas, columns: Sequence[Column], cells: Sequence[Cell], base: Style, height: float
) -> None:
    left, total = canvas.l_margin, sum(column.share for column in columns)
    for index, (column, cell) in enumerate(zip(columns, cells, strict=True)):
        # Left-aligned text would touch right-aligned text before it.
        gap = 5 if index and (columns[index - 1].align, column.align) == ("R", "L") else 0
        width = canvas.epw * column.share / total - gap
        canvas.set_x(left + gap)
        left += gap + width
        if isinstance(cell, list):
            for text, tone in cell:
                canvas.label(text, 4, replace(base, colour=COLOURS[tone], weight="B"), height=height)
        elif cell:
            text, tone = text_and_tone(cell)
            look = base if tone == "plain" else replace(base, colour=COLOURS[tone])
            canvas.label(text, width - (2 if column.align == "L" else 0), look, column.align, height)
    canvas.ln(height)
    canvas.rule()
