"""A page with the reports' typography, and the few shapes that they are made of."""

import io
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar, cast

from fpdf import FPDF
from fpdf.enums import ResourceAccessPolicy
from PIL import Image

from evaluator.core.text import one_line, plural
from evaluator.reports.blocks import Tone, Toned
from evaluator.reports.pdf.fonts import SANS, Fonts

Item = TypeVar("Item")
Colour = tuple[int, int, int]

INK: Colour = (31, 35, 40)
GREY: Colour = (98, 108, 119)
LINE: Colour = (216, 222, 228)
WASH: Colour = (245, 247, 249)
COLOURS: dict[Tone, Colour] = {
    "plain": INK,
    "good": (26, 127, 55),
    "bad": (198, 40, 40),
    "warn": (160, 100, 0),
    "quiet": GREY,
}

MARGIN = 18
# The width of a label beside its text.
LABEL_WIDTH = 21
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


def tint(colour: Colour) -> Colour:
    red, green, blue = (round(part + (255 - part) * 0.91) for part in colour)
    return red, green, blue


def darkened(code: str) -> Colour:
    """A colour such as "#1f6feb", darkened until text in it can be read on white."""
    red, green, blue = bytes.fromhex(code[1:])
    light = 0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2
    scale = min(1, (0.3 / max(light, 0.3)) ** (1 / 2.2))
    return round(red * scale), round(green * scale), round(blue * scale)


def is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((direction != "L" for direction in directions if direction in {"L", "R", "AL"}), False)


class Picture(NamedTuple):
    image: Image.Image
    # In millimetres.
    width: float
    height: float


def load_picture(png: bytes, width: float, height: float) -> Picture | None:
    """At the largest size within these bounds. None if it is damaged, as one in any given log may be."""
    try:
        image = Image.open(io.BytesIO(png), formats=("PNG",))
        image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    scale = min(width / image.width, height / image.height)
    return Picture(image, image.width * scale, image.height * scale)


class Canvas(FPDF):
    def __init__(self, footer: str, colour: str, font: Path | None, see_also: str, scratch: Path) -> None:
        """`see_also` names the file that holds whatever is left out. `scratch` is a folder for the fonts."""
        super().__init__(format="A4")
        self.resource_access_policy = ResourceAccessPolicy.NONE
        # Otherwise a literal {nb} in an answer becomes the page count.
        self.alias_nb_pages(None)  # type: ignore[arg-type]
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, 20)
        self.c_margin = 0
        self.accent = darkened(colour)
        self.font_set = Fonts(self, font, scratch)
        self._footer_text, self._see_also = footer, see_also
        self.add_page()

    def footer(self) -> None:
        self.set_xy(MARGIN, -13)
        self.label(self._footer_text, self.w - 2 * MARGIN - 10, SMALL)
        self.label(str(self.page_no()), 10, SMALL, "R")

    def styled(self, text: str, style: Style) -> str:
        """Switch to the style, and return the text as it can be drawn in it."""
        self.set_text_color(*style.colour)
        return self.font_set.select(text, style.family, style.weight, style.size)

    def paragraph(self, text: str, style: Style = BODY, *, after: float = 1) -> None:
        drawn, align = self.styled(text, style), "R" if is_right_to_left(text) else "L"
        # Wrapping is slow even where there is nothing to wrap.
        fits = len(drawn) < 150 and "\n" not in drawn and self.get_string_width(drawn) <= self.epw
        draw = self.cell if fits else self.multi_cell
        draw(0, style.line, drawn, align=align, new_x="LMARGIN", new_y="NEXT")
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

    def require_room(self, height: float) -> None:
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
    def hanging(self, label: str | Toned, width: float = LABEL_WIDTH, style: Style = SMALL) -> Iterator[None]:
        """A label in the margin beside whatever is drawn inside."""
        if not isinstance(label, str):
            label, tone = label
            style = replace(style, colour=COLOURS[tone], weight="B")
        self.require_room(2 * BODY.line)
        self.label(label, width - 1, style, height=BODY.line)
        with self.indented(width):
            yield

    def limited(self, items: Sequence[Item], noun: str, limit: int, pages: int = 8) -> Iterator[Item]:
        """The items until the caller has drawn `limit` or filled the pages. Then it counts the rest."""
        last_page = self.page_no() + pages
        for drawn, item in enumerate(items):
            if drawn == limit or self.page_no() >= last_page:
                self.left_out(len(items) - drawn, noun)
                return
            yield item

    def left_out(self, number: int, noun: str) -> None:
        self.ln(1)
        self.paragraph(
            f"Left out: {plural(number, f'more {noun}')}. See {self._see_also}.", replace(SMALL, weight="I")
        )
