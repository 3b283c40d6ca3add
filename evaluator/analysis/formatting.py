"""How metrics are named and how their values are written, in every report."""

import math
import re
from functools import cache, lru_cache

from evaluator.checks.library import lookup
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE, TIMES

NONE = "–"
MINUS = "−"

_SHARES = {PASS_RATE, ERROR_RATE}


@cache
def metric_name(metric: str) -> str:
    """Such as "Fact check" for `fact_check`, or "Role adherence (DeepEval)" for `deepeval.RoleAdherence`."""
    family, _, name = metric.rpartition(".")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])|_", " ", name).capitalize()
    words = re.sub(r"\bmrr\b", "MRR", words)
    check = lookup(family)
    return f"{words} ({check.family.label})" if check and check.family else words


@lru_cache(maxsize=4096)
def value_text(metric: str, value: float | None) -> str:
    """Scores are rounded down, and latencies and errors up, so that a near miss never looks like a pass."""
    if value is None:
        return NONE
    if metric in TIMES:
        milliseconds, seconds = math.ceil(value * 1000 - 1e-6), math.ceil(value * 100 - 1e-6) / 100
        return f"{milliseconds} ms" if value < 1 else f"{seconds:g} s"
    if metric == ERROR_RATE:
        return f"{math.ceil(value * 1000 - 1e-6) / 10:g}%"
    if metric == PASS_RATE:
        return f"{math.floor(value * 1000 + 1e-6) / 10:g}%"
    return f"{math.floor(value * 100 + 1e-6) / 100:.2f}"


def bound_text(metric: str, bound: float) -> str:
    """A threshold or pass mark, with all of its digits."""
    if metric in _SHARES:
        return f"{bound * 100:g}%"
    return value_text(metric, bound) if metric in LATENCIES or round(bound, 2) == bound else f"{bound:g}"


def delta_text(metric: str, delta: float | None, margin: float | None = None) -> str:
    """Such as "−3 ± 6 pts", or "−3 pts" where the margin is unknown or spans the whole scale."""
    if delta is None:
        return NONE
    if abs(delta) < (0.001 if metric in TIMES else 1e-9 if metric in _SHARES else 0.005):
        return "no change"
    sign = "+" if delta > 0 else MINUS
    if margin is None or (margin >= 1 and metric not in TIMES):
        return sign + size_text(metric, abs(delta))
    size, unit = size_text(metric, abs(delta)), size_text(metric, margin).partition(" ")[2]
    return f"{sign}{size.removesuffix(f' {unit}')} ± {size_text(metric, margin)}"


def size_text(metric: str, size: float) -> str:
    """The size of a change."""
    if metric in TIMES:
        return value_text(metric, size)
    if metric in _SHARES:
        return f"{round(size * 100, 0 if size >= 0.1 else 1) or round(size * 100, 3):g} pts"
    return f"{size:.2f}"


def duration_text(milliseconds: float) -> str:
    seconds = milliseconds / 1000
    if seconds < 1:
        return f"{milliseconds:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 60 else f"{seconds // 60:.0f} min {int(seconds % 60)} s"
