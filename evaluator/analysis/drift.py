"""Decline that a comparison of two runs does not show: old breakages, and slow slides."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

from pydantic import Field

from evaluator.analysis.noise import MIN_DELAY, MIN_DROP
from evaluator.core.metrics import LATENCY
from evaluator.log.events import History, Record, Series

# Standard deviations of the trend statistic. Chance gives this in about 1 of 1,000 looks at a metric.
CERTAINTY = 3.0
# The least share of the latency that is worth telling.
MIN_SLOWDOWN = 0.25
# A slide is over when less than this share of it is left.
REMNANT = 1 / 3


class Slide(Record):
    metric: str
    # Means over the cases that have been there since it began.
    before: float
    now: float


class Drift(Record):
    # Cases, as `suite/id`, that broke in this run or an earlier one and have not been fixed or marked since.
    broken: list[str] = Field(default_factory=list)
    slides: list[Slide] = Field(default_factory=list)


def find_drift(history: History, fallen: Mapping[str, int] | None = None) -> Drift:
    """Also notes in `history` where each slide began, so that it outlasts the runs that showed it.

    `fallen` names the scores that fell in this very run, with the number of runs that they fell from.
    """
    groups: dict[tuple[str, str], list[Series]] = defaultdict(list)
    for case in history.cases:
        for series in case.series:
            groups[series.metric, series.scorer].append(series)
            if fallen and series.metric in fallen and series.before_slide is None:
                runs = series.values[-1 - fallen[series.metric] : -1]
                earlier = [value for value in runs if value is not None]
                series.before_slide = round(fmean(earlier), 3) if earlier else None
    return Drift(
        broken=[f"{case.suite}/{case.id}" for case in history.cases if case.broken],
        slides=[slide for (metric, _), group in groups.items() if (slide := _slide(metric, group))],
    )


def _slide(metric: str, group: list[Series]) -> Slide | None:
    """Each case is held against its own start, so that adding harder cases is no decline."""
    runs = max(len(series.values) for series in group)
    third = max(1, runs // 3)
    known = any(series.before_slide is not None for series in group)
    starts = [series.before_slide if known else _start(series, runs, third) for series in group]
    followed = [(series, start) for series, start in zip(group, starts, strict=True) if start is not None]
    moves: dict[int, list[float]] = defaultdict(list)
    for series, start in followed:
        for age, value in enumerate(reversed(series.values)):
            if value is not None:
                moves[age].append(value - start)
    if 0 not in moves:  # This run says nothing about the metric.
        return None
    before = fmean(start for _, start in followed)
    worse = 1 if metric == LATENCY else -1
    losses = [round(worse * fmean(moves[age]), 9) for age in sorted(moves, reverse=True)]
    lost = fmean(losses[-third:])
    lost = max(lost, losses[-1]) if known else lost
    least = max(MIN_DELAY, MIN_SLOWDOWN * before) if metric == LATENCY else MIN_DROP
    sliding = lost >= least and losses[-1] > lost * REMNANT and (known or _rising(losses))
    for series, start in followed:
        series.before_slide = start if sliding else None
    return Slide(metric=metric, before=before, now=before + worse * losses[-1]) if sliding else None


def _start(series: Series, runs: int, third: int) -> float | None:
    """The case's mean over the first third of the runs, if it was there by then."""
    early = series.values[: max(0, third - (runs - len(series.values)))]
    found = [value for value in early if value is not None]
    return round(fmean(found), 3) if found else None


def _rising(levels: list[float]) -> bool:
    """The Mann-Kendall test. Runs are its units, because a bad day hits all cases together."""

    def spread(size: int) -> float:
        return size * (size - 1) * (2 * size + 5) / 18

    balance = sum((later > earlier) - (later < earlier) for earlier, later in combinations(levels, 2))
    variance = spread(len(levels)) - sum(map(spread, Counter(levels).values()))
    return balance - 1 >= CERTAINTY * math.sqrt(variance)
