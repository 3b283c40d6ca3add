"""Small line charts of scores over runs."""

import math
from dataclasses import replace
from itertools import pairwise

from evaluator.analysis.formatting import bound_text, metric_name, value_text
from evaluator.core.metrics import TIMES
from evaluator.reports.blocks import Charts, Curve
from evaluator.reports.pdf.canvas import COLOURS, GREY, LINE, Canvas, Style

PER_ROW = 3
HEIGHT = 39
# A score's axis spans at least this many tenths, so that noise looks small.
MIN_SPAN = 2

# In millimetres.
_GAP, _AXIS, _TITLE, _PLOT = 7, 10, 7.5, 24
_TICK = Style(7, GREY)


def draw_charts(canvas: Canvas, charts: Charts) -> None:
    across = min(len(charts.curves), PER_ROW)
    for start in range(0, len(charts.curves), PER_ROW):
        canvas.require_room(HEIGHT)
        top, width = canvas.y, (canvas.epw + _GAP) / across - _GAP
        for index, curve in enumerate(charts.curves[start : start + PER_ROW]):
            _chart(canvas, curve, charts.ends, canvas.l_margin + index * (width + _GAP), top, width)
        canvas.set_y(top + HEIGHT)


def _range(curve: Curve) -> tuple[float, float]:
    values = [value for value in (*curve.values, curve.threshold) if value is not None]
    if curve.metric in TIMES:
        most = max(*values, 0.01)
        unit = 10 ** math.floor(math.log10(most))
        return 0, math.ceil(most / unit) * unit
    high = max(MIN_SPAN, math.ceil(max(values) * 10))
    return min(high - MIN_SPAN, math.floor(min(values) * 10)) / 10, high / 10


def _chart(
    canvas: Canvas, curve: Curve, ends: tuple[str, str], left: float, top: float, width: float
) -> None:
    name, (low, high) = curve.metric, _range(curve)
    start, span = left + _AXIS, width - _AXIS

    def height(value: float) -> float:
        return top + _TITLE + _PLOT * (high - value) / (high - low)

    canvas.set_xy(left, top)
    canvas.label(metric_name(name), width - 15, Style(9, weight="B"))
    canvas.label(value_text(name, curve.values[-1]), 15, Style(9, canvas.accent, "B"), "R")
    for tick in (low, (low + high) / 2, high):
        with canvas.local_context(draw_color=LINE, line_width=0.2):
            canvas.line(start, height(tick), start + span, height(tick))
        canvas.set_xy(left, height(tick) - _TICK.line / 2)
        canvas.label(value_text(name, tick), _AXIS - 1.2, _TICK, "R")
    canvas.set_xy(start, height(low) + 1.2)
    canvas.label(ends[0], span / 2, _TICK)
    canvas.label(ends[1], span / 2, _TICK, "R")
    if curve.threshold is not None:
        level = height(curve.threshold)
        with canvas.local_context(draw_color=COLOURS["warn"], line_width=0.25):
            canvas.set_dash_pattern(1, 0.8)
            canvas.line(start, level, start + span, level)
        # On the side of the line where the first runs are not.
        first = next(value for value in curve.values if value is not None)
        room_above, room_below = level - height(high) > _TICK.line, height(low) - level > _TICK.line
        below = room_below and (first >= curve.threshold or not room_above)
        canvas.set_xy(start + 2, level if below else level - _TICK.line)
        canvas.label(
            f"threshold {bound_text(name, curve.threshold)}", span, replace(_TICK, colour=COLOURS["warn"])
        )
    step = (span - 2) / (len(curve.values) - 1)
    points = [
        None if value is None else (start + 1 + step * run, height(value))
        for run, value in enumerate(curve.values)
    ]
    with canvas.local_context(draw_color=canvas.accent, fill_color=canvas.accent, line_width=0.45):
        for earlier, later in pairwise(points):
            if earlier and later:
                canvas.line(*earlier, *later)
        for point in filter(None, points):
            canvas.circle(*point, 0.9 if point is points[-1] else min(0.55, step / 3), style="F")
