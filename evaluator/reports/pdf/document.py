"""A document on the page: its title, verdict and sections."""

import base64
import binascii
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evaluator import __version__
from evaluator.core.text import one_line
from evaluator.log.events import Branding
from evaluator.reports.blocks import (
    Block,
    Cell,
    Charts,
    Column,
    Document,
    Entries,
    Entry,
    HeatMap,
    Quotation,
    Section,
    Sentences,
    Table,
)
from evaluator.reports.pdf.canvas import (
    BODY,
    COLOURS,
    GREY,
    LABEL,
    SMALL,
    WASH,
    Canvas,
    Style,
    reads_leftwards,
    tint,
)
from evaluator.reports.pdf.charts import HEIGHT, draw_charts
from evaluator.reports.pdf.heat_map import draw_heat_map
from evaluator.reports.pdf.markdown import draw_markdown
from evaluator.reports.pdf.pictures import Picture, fitted

MAX_ROWS = 40
MAX_ENTRIES = 25

_LOGO = 45, 15
_ROW = Style(9)


def render_document(document: Document, branding: Branding, font: Path | None, whole: str) -> bytes:
    return finish(begin(document, branding, font, whole))


def begin(document: Document, branding: Branding, font: Path | None, whole: str) -> Canvas:
    """A canvas with the document on it. `whole` names the file that holds whatever is left out."""
    title = one_line(branding.title or document.name, 80)
    canvas = Canvas(f"{title} · chatbot-evaluator {__version__}", branding.color, font, whole)
    canvas.set_title(f"{title}: {document.facts[0].lower()}")
    _title(canvas, title, document.facts, branding.logo)
    _verdict(canvas, document)
    _tiles(canvas, document)
    for section in document.sections:
        draw_section(canvas, section)
    return canvas


def finish(canvas: Canvas) -> bytes:
    if canvas.typefaces.fell_short:
        canvas.ln(4)
        remedy = "To see them, set `report.font` to a font that has them."
        canvas.paragraph(
            f"Characters that no font here has are shown by their Unicode numbers. {remedy}", SMALL
        )
    return bytes(canvas.output())


def _logo(encoded: str) -> Picture | None:
    try:
        return fitted(base64.b64decode(encoded), *_LOGO)
    except binascii.Error:
        return None


def _title(canvas: Canvas, title: str, facts: list[str], encoded: str | None) -> None:
    margin, logo = canvas.r_margin, _logo(encoded) if encoded else None
    if logo:
        canvas.image(logo.image, canvas.w - margin - logo.width, canvas.y + 1, logo.width, logo.height)
        canvas.set_right_margin(margin + logo.width + 6)
    facts = [*facts, "the logo is damaged"] if encoded and not logo else facts
    canvas.paragraph(title, Style(22 if len(title) < 32 else 15, canvas.accent, "B"), after=0)
    canvas.paragraph(" · ".join(one_line(fact, 60) for fact in facts), replace(BODY, colour=GREY))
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


def draw_section(canvas: Canvas, section: Section) -> None:
    if section.in_pdf:
        canvas.heading(section.title, 14 + (HEIGHT if isinstance(section.blocks[0], Charts) else 27))
        for block in section.blocks:
            _block(canvas, block)


def _block(canvas: Canvas, block: Block) -> None:
    match block:
        case Table():
            draw_table(canvas, block)
        case Entries():
            for entry in canvas.some(block.rows, "item", MAX_ENTRIES):
                _entry(canvas, entry)
        case Sentences():
            for sentence in canvas.some(block.rows, "note", MAX_ENTRIES):
                canvas.paragraph(one_line(sentence, 600), SMALL if block.aside else BODY)
        case Quotation():
            draw_markdown(canvas, block.markdown, BODY)
        case Charts():
            draw_charts(canvas, block)
        case HeatMap():
            draw_heat_map(canvas, block)


def _entry(canvas: Canvas, entry: Entry) -> None:
    width = (canvas.epw - LABEL + 3) / max(1, len(entry.sides)) - 3
    height = max((canvas.height_of(text, width - 5, _ROW) + 9 for _, text in entry.sides), default=0)
    canvas.keep(min(35, 8 + 6 * len(entry.lines)) + height)
    canvas.rule()
    canvas.ln(1.5)
    canvas.field(entry.badge, entry.title, replace(BODY, weight="B"))
    for label, text in entry.lines:
        canvas.field(label, text)
    if entry.sides:
        _sides(canvas, entry.sides, width, height)
    canvas.ln(0.5)


def _sides(canvas: Canvas, sides: Sequence[tuple[str, str]], width: float, height: float) -> None:
    canvas.keep(height)
    top = canvas.y
    for index, (heading, text) in enumerate(sides):
        left = canvas.l_margin + LABEL + index * (width + 3)
        canvas.set_y(top)
        canvas.box(left, width, height, WASH)
        canvas.set_xy(left + 2.5, top + 2)
        canvas.label(heading, width - 5, replace(SMALL, weight="B"))
        canvas.set_xy(left + 2.5, top + 6.5)
        align = "R" if reads_leftwards(text) else "L"
        canvas.multi_cell(width - 5, _ROW.line, canvas.styled(text, _ROW), align=align)
    canvas.set_y(top + height + 2)


def draw_table(canvas: Canvas, table: Table, most: int = MAX_ROWS) -> None:
    """Rows of one line, whose header is repeated on each page."""
    height, titles = _ROW.line + 1.8, [one.title for one in table.columns]
    for index, row in enumerate(canvas.some(table.rows, "row", most)):
        if not index or canvas.will_page_break(height):
            canvas.keep((1 + min(3, len(table.rows) - index)) * height)
            _row(canvas, table.columns, titles, replace(SMALL, weight="B"), height)
        _row(canvas, table.columns, row, _ROW, height)
    canvas.ln(2 if table.rows else 0)


def _row(
    canvas: Canvas, columns: Sequence[Column], cells: Sequence[Cell], base: Style, height: float
) -> None:
    left, total = canvas.l_margin, sum(column.share for column in columns)
    for column, cell in zip(columns, cells, strict=True):
        width = canvas.epw * column.share / total
        canvas.set_x(left)
        left += width
        if isinstance(cell, list):
            for text, tone in cell:
                canvas.label(text, 4, replace(base, colour=COLOURS[tone], weight="B"), height=height)
        elif cell:
            text, look = (
                (cell, base) if isinstance(cell, str) else (cell[0], replace(base, colour=COLOURS[cell[1]]))
            )
            canvas.label(text, width - (2 if column.align == "L" else 0), look, column.align, height)
    canvas.ln(height)
    canvas.rule()
