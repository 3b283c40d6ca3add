"""A page with the report's typography, and the few shapes that the report is made of."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, cast

from fpdf import FPDF
from fpdf.enums import ResourceAccessPolicy

from evaluator.core.text import one_line
from evaluator.reports.pdf.fonts import SANS, Fonts

Colour = tuple[int, int, int]

INK: Colour = (31, 35, 40)
GREY: Colour = (98, 108, 119)
LINE: Colour = (216, 222, 228)
WASH: Colour = (245, 247, 249)
GREEN: Colour = (26, 127, 55)
RED: Colour = (198, 40, 40)
AMBER: Colour = (160, 100, 0)

MARGIN = 18
# Millimetres of line for each point of type.
LEADING = 0.5


@dataclass(frozen=True)
class Style:
    size: float = 9.5
    colour: Colour = INK
    weight: Literal["", "B", "I"] = ""
    family: str = SANS

    @property
    def line(self) -> float:
        return self.size * LEADING


BODY = Style()
SMALL = Style(8, GREY)


@dataclass(frozen=True)
class Column:
    title: str
    # A share of the width.
    share: float
    align: Literal["L", "R"] = "L"


Cell = str | tuple[str, Colour]


def tint(colour: Colour) -> Colour:
    red, green, blue = (round(part + (255 - part) * 0.91) for part in colour)
    return red, green, blue


class Canvas(FPDF):
    def __init__(self, footer: str) -> None:
        super().__init__(format="A4")
        self.resource_access_policy = ResourceAccessPolicy.NONE
        # Otherwise a literal {nb} in an answer becomes the page count.
        self.alias_nb_pages(None)  # type: ignore[arg-type]
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, 20)
        self.c_margin = 0
        self._typefaces = Fonts(self)
        self._footer_text = footer
        self.add_page()

    def footer(self) -> None:
        self.set_xy(MARGIN, -13)
        self.label(self._footer_text, self.w - 2 * MARGIN - 10, SMALL)
        self.label(str(self.page_no()), 10, SMALL, "R")

    def styled(self, text: str, style: Style) -> str:
        """Switch to the style, and return the text as it can be drawn in it."""
        self._typefaces.use(style.family, style.weight, style.size)
        self.set_text_color(*style.colour)
        return self._typefaces.drawable(text)

    def paragraph(self, text: str, style: Style = BODY, *, after: float = 1) -> None:
        drawn = self.styled(text, style)
        self.multi_cell(0, style.line, drawn, align="L", new_x="LMARGIN", new_y="NEXT")
        self.set_y(self.y + after)

    def height_of(self, text: str, width: float, style: Style) -> float:
        height = self.multi_cell(
            width, style.line, self.styled(text, style), align="L", dry_run=True, output="HEIGHT"
        )
        return cast(float, height)

    def label(self, text: str, width: float, style: Style, align: str = "L", height: float = 0) -> None:
        """One line, cut to the width."""
        drawn = self.styled(one_line(text), style)
        while len(drawn) > 1 and (needed := self.get_string_width(drawn)) > width:
            drawn = drawn[: min(len(drawn) - 2, int(len(drawn) * width / needed))].rstrip() + "…"
        self.cell(width, height or style.line, drawn, align=align)

    def heading(self, text: str) -> None:
        self.keep(32)
        self.ln(6)
        self.start_section(one_line(text))
        self.paragraph(text, Style(13, weight="B"), after=1.5)

    def keep(self, height: float) -> None:
        """Turn the page unless this much room is left."""
        if self.will_page_break(height):
            self.add_page()

    def rule(self) -> None:
        self.set_draw_color(*LINE)
        self.set_line_width(0.2)
        self.line(self.l_margin, self.y, self.w - self.r_margin, self.y)

    def box(self, x: float, width: float, height: float, colour: Colour) -> None:
        self.set_fill_color(*colour)
        self.rect(x, self.y, width, height, style="F", round_corners=True, corner_radius=min(1.5, height / 3))

    @contextmanager
    def indented(self, width: float) -> Iterator[None]:
        self.set_left_margin(self.l_margin + width)
        self.set_x(self.l_margin)
        try:
            yield
        finally:
            self.set_left_margin(self.l_margin - width)
            self.set_x(self.l_margin)

    @contextmanager
    def hanging(self, label: str, width: float, style: Style) -> Iterator[None]:
        """A label in the margin beside whatever is drawn inside."""
        self.keep(2 * BODY.line)
        self.label(label, width - 1, style, height=BODY.line)
        with self.indented(width):
            yield

    def grid(self, columns: Sequence[Column], rows: Sequence[Sequence[Cell]], style: Style = BODY) -> None:
        """A table of one-line rows, whose header is repeated on each page."""
        total = sum(column.share for column in columns)
        height = style.line + 2

        def draw(cells: Sequence[Cell], base: Style) -> None:
            for column, cell in zip(columns, cells, strict=True):
                text, colour = (cell, base.colour) if isinstance(cell, str) else cell
                width = self.epw * column.share / total
                gap = 2 if column.align == "L" else 0
                self.label(text, width - gap, replace(base, colour=colour), column.align, height)
                self.set_x(self.x + gap)
            self.ln(height)
            self.rule()

        for index, row in enumerate(rows):
            if not index or self.will_page_break(height):
                self.keep(2 * height)
                draw([column.title for column in columns], replace(SMALL, weight="B"))
            draw(row, style)
