"""How metrics are named and how their values are written, in every report."""

import math
import re

from evaluator.core.metrics import LATENCIES, PASS_RATE, TIMES

NONE = "–"
MINUS = "−"


def metric_name(metric: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])|_", " ", metric.rpartition(".")[2])
    return words.capitalize() + (" (DeepEval)" if "." in metric else "")


def value_text(metric: str, value: float | None) -> str:
    """Scores are rounded down and latencies up, so that a near miss never looks like a pass."""
    if value is None:
        return NONE
    if metric in TIMES:
        return (
            f"{math.ceil(value * 1000 - 1e-6)} ms"
            if value < 1
            else f"{math.ceil(value * 100 - 1e-6) / 100:g} s"
        )
    if metric == PASS_RATE:
        return f"{math.floor(value * 1000 + 1e-6) / 10:g}%"
    return f"{math.floor(value * 100 + 1e-6) / 100:.2f}"


def bound_text(metric: str, bound: float) -> str:
    """A threshold or pass mark, with all of its digits."""
    if metric == PASS_RATE:
        return f"{bound * 100:g}%"
    return value_text(metric, bound) if metric in LATENCIES or round(bound, 2) == bound else f"{bound:g}"


def delta_text(metric: str, delta: float | None) -> str:
    if delta is None:
        return NONE
    size = abs(delta)
    if metric in LATENCIES:
        text = value_text(metric, size) if size >= 0.001 else None
    elif metric == PASS_RATE:
        text = f"{round(size * 100, 1) or round(size * 100, 3):g} pts" if size else None
    else:
        text = f"{size:.2f}" if size >= 0.005 else None
    return f"{'+' if delta > 0 else MINUS}{text}" if text else "no change"


def duration_text(milliseconds: float) -> str:
    seconds = milliseconds / 1000
    if seconds < 1:
        return f"{milliseconds:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {int(seconds % 60)} s"
