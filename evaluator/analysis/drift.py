"""Decline that a comparison of two runs does not show: earlier breaks, and slowly falling scores."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean

from pydantic import Field

from evaluator.analysis.stats import MIN_LATENCY_CHANGE_SECONDS, MIN_SCORE_CHANGE
from evaluator.core.cases import Record
from evaluator.core.metrics import LATENCY
from evaluator.log.events import History, Series

# The z-score at which a trend is significant. Chance reaches it in about 1 of 1,000 tests.
TREND_Z = 3.0
# Latency must grow by at least this share.
MIN_SLOWDOWN = 0.25
# A decline is no longer reported once less than this share of it is left.
RECOVERED_SHARE = 1 / 3


class Decline(Record):
    metric: str
    # Means over the cases that have existed since it began.
    before: float
    now: float


class Drift(Record):
    # Cases, as `suite/id`, that broke in this run or an earlier one and have not been fixed or marked since.
    broken: list[str] = Field(default_factory=list)
    slides: list[Decline] = Field(default_factory=list)


def find_drift(history: History, fallen: Mapping[str, int] | None = None) -> Drift:
    """Also stores in `history` each case's level before a decline, since old runs drop out of the history.

    `fallen` names the scores that fell in this very run, each with the number of runs it was compared with.
    """
    groups: dict[tuple[str, str], list[Series]] = defaultdict(list)
    for case in history.cases:
        for series in case.series:
            groups[series.metric, series.scorer].append(series)
            if fallen and series.metric in fallen and series.before_slide is None:
                series.before_slide = _level(series.values[-1 - fallen[series.metric] : -1])
    return Drift(
        broken=[f"{case.suite}/{case.id}" for case in history.cases if case.broken],
        slides=[decline for (metric, _), group in groups.items() if (decline := _decline(metric, group))],
    )


def _decline(metric: str, group: list[Series]) -> Decline | None:
    """Each case is compared with its own early level, so that adding harder cases is no decline."""
    runs = max(len(series.values) for series in group)
    third = max(1, runs // 3)
    ongoing = any(series.before_slide is not None for series in group)
    # The early level is the mean over the first third of the runs. A case that was added later has none.
    starts = [
        series.before_slide if ongoing else _level(series.values[: max(0, third - runs + len(series.values))])
        for series in group
    ]
    followed = [(series, start) for series, start in zip(group, starts, strict=True) if start is not None]
    changes_by_age: dict[int, list[float]] = defaultdict(list)
    for series, start in followed:
        for age, value in enumerate(reversed(series.values)):
            if value is not None:
                changes_by_age[age].append(value - start)
    if 0 not in changes_by_age:  # This run has no value for the metric.
        return None
    before = fmean(start for _, start in followed)
    sign = 1 if metric == LATENCY else -1
    # How much worse than the early level each run is, oldest first.
    losses = [round(sign * fmean(changes_by_age[age]), 9) for age in sorted(changes_by_age, reverse=True)]
    loss = fmean(losses[-third:])
    loss = max(loss, losses[-1]) if ongoing else loss
    min_loss = (
        max(MIN_LATENCY_CHANGE_SECONDS, MIN_SLOWDOWN * before) if metric == LATENCY else MIN_SCORE_CHANGE
    )
    declining = loss >= min_loss and losses[-1] > loss * RECOVERED_SHARE and (ongoing or _trends_up(losses))
    for series, start in followed:
        series.before_slide = start if declining else None
    return Decline(metric=metric, before=before, now=before + sign * losses[-1]) if declining else None


def _level(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 3) if known else None


def _trends_up(levels: list[float]) -> bool:
    """The Mann-Kendall test. Its unit is the run and not the case, because a bad day affects all cases."""

    def variance(size: int) -> float:
        return size * (size - 1) * (2 * size + 5) / 18

    statistic = sum((later > earlier) - (later < earlier) for earlier, later in combinations(levels, 2))
    ties = sum(map(variance, Counter(levels).values()))
    return statistic - 1 >= TREND_Z * math.sqrt(variance(len(levels)) - ties)
