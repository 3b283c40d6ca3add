"""A square table whose cells are the darker, the higher their value."""

from dataclasses import replace

from evaluator.analysis.formatting import NONE
from evaluator.reports.blocks import HeatMap
from evaluator.reports.pdf.canvas import INK, SMALL, WASH, Canvas, Style

MAX_NAMES = 14
_NAMES, _HEIGHT, _GAP = 48, 9, 0.8


def draw_heat_map(canvas: Canvas, block: HeatMap) -> None:
    names = block.names[:MAX_NAMES]
    values = [row[:MAX_NAMES] for row in block.values[:MAX_NAMES]]
    width = min(30, (canvas.epw - _NAMES) / len(names))
    # From the lowest value, but over a range wide enough that near ties look alike.
    lowest = min([0.8, *(value for row in values for value in row if value is not None)])
    canvas.keep((len(names) + 1) * _HEIGHT)
    canvas.set_x(canvas.l_margin + _NAMES)
    for number, name in enumerate(names, 1):
        canvas.label(f"{number}  {name}" if width > 20 else str(number), width, SMALL, "C", 6)
    canvas.ln(6)
    for number, (name, row) in enumerate(zip(names, values, strict=True), 1):
        canvas.label(f"{number}  {name}", _NAMES, Style(9), height=_HEIGHT - _GAP)
        for value in row:
            depth = 0 if value is None else 0.08 + 0.92 * (value - lowest) / (1 - lowest)
            red, green, blue = (round(255 + (part - 255) * depth) for part in canvas.accent)
            canvas.box(
                canvas.x + _GAP / 2, width - _GAP, _HEIGHT - _GAP, (red, green, blue) if depth else WASH
            )
            look = Style(9 if width > 11 else 7, (255, 255, 255) if depth > 0.68 else INK)
            canvas.label(NONE if value is None else f"{value:.2f}", width, look, "C", _HEIGHT - _GAP)
        canvas.ln(_HEIGHT)
    canvas.paragraph(f"From {lowest:.2f}, the lightest, to 1.", replace(SMALL, weight="I"))
    if len(block.names) > MAX_NAMES:
        canvas.left_out(len(block.names) - MAX_NAMES, "model")
