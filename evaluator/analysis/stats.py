"""The statistics behind the gate. The case is the unit of every interval, however often it was asked.

An `alpha` is a significance level: the chance that one test calls an unchanged bot worse.
"""

import math
import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from statistics import NormalDist, fmean, median, pstdev
from typing import Literal, NamedTuple

from evaluator.core.metrics import PASS_RATE, TIMES
from evaluator.log.events import CaseEnd

Judgement = Literal["better", "worse", "within noise"]

PASS_RATE_ALPHA = 0.0015
# Shared by the checks' scores and the latencies.
OTHER_METRICS_ALPHA = 0.001
# Smaller changes are never reported, however certain they are.
MIN_SCORE_CHANGE, MIN_LATENCY_CHANGE_SECONDS = 0.02, 0.1
# A slow runner or provider delays all cases together, which no number of cases averages out.
# So latency is assumed to vary by at least 15% between runs.
MIN_LATENCY_VARIATION = 0.15

_BOOTSTRAP_SAMPLES, _BOOTSTRAP_MAX_CASES = 60, 300
# Turns a median absolute deviation into a standard deviation.
_MAD_TO_SD = 1.4826


class Tally(NamedTuple):
    passes: int
    fails: int

    @property
    def tries(self) -> int:
        return self.passes + self.fails

    @property
    def mixed(self) -> bool:
        return bool(self.passes and self.fails)


def tally(case: CaseEnd) -> Tally:
    """Count every try of the case, extra tries included."""
    statuses = [attempt.status for attempt in case.all_tries]
    return Tally(statuses.count("passed"), statuses.count("failed"))


def total(tallies: Iterable[tuple[int, int]]) -> Tally:
    passes = fails = 0
    for passed, failed in tallies:
        passes, fails = passes + passed, fails + failed
    return Tally(passes, fails)


def recent_clean_runs(runs: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The runs since a try last failed."""
    return list(takewhile(lambda run: not Tally(*run).fails, reversed(runs)))


@lru_cache(maxsize=10_000)
def fisher_p_value(before: Tally, now: Tally) -> float:
    """The chance of at least this many failures now if nothing changed: Fisher's exact test, one-sided."""
    passes, fails = total([before, now])
    log_ways = _log_choose(passes + fails, now.tries)
    return sum(
        math.exp(_log_choose(fails, failed) + _log_choose(passes, now.tries - failed) - log_ways)
        for failed in range(now.fails, min(fails, now.tries) + 1)
    )


def _log_choose(size: int, chosen: int) -> float:
    return math.lgamma(size + 1) - math.lgamma(chosen + 1) - math.lgamma(size - chosen + 1)


def alpha_for(metric: str, metric_count: int) -> float:
    """A Bonferroni correction. `metric_count` includes the pass rate and error rate, which have their own."""
    return PASS_RATE_ALPHA if metric == PASS_RATE else OTHER_METRICS_ALPHA / max(1, metric_count - 2)


def t_critical(alpha: float, degrees_of_freedom: int) -> float:
    """The one-sided critical value of Student's t, by Gaver and Kafadar's approximation."""
    z, df = NormalDist().inv_cdf(1 - alpha), degrees_of_freedom
    return math.sqrt(df * math.expm1(z * z * (df - 1.5) / (df - 1) ** 2))


def standard_error(differences: Sequence[float]) -> float:
    """Of their mean. One extra difference of 0 is assumed, or a few equal ones would have no error at all."""
    size, summed = len(differences), math.fsum(differences)
    squares = math.fsum(value * value for value in differences) - summed * summed / (size + 1)
    return math.sqrt(max(0, squares) * (size + 1) / size) / size


def score_margin(differences: Sequence[float], alpha: float) -> float | None:
    """The margin of error of the cases' mean change. None for fewer than three cases."""
    if len(differences) < 3:
        return None
    return min(2.0, max(MIN_SCORE_CHANGE, t_critical(alpha, len(differences)) * standard_error(differences)))


def latency_variation(run_latencies: Sequence[float]) -> float:
    """How much latency varies from one run to the next, as the standard deviation of the log ratio."""
    steps = [abs(_log_ratio(later, earlier)) for earlier, later in pairwise(run_latencies)]
    return max(MIN_LATENCY_VARIATION, _MAD_TO_SD * median(steps) if steps else 0)


def latency_margin(
    cases: Sequence[tuple[Sequence[float], Sequence[float]]], share: float, alpha: float, variation: float
) -> float | None:
    """The margin of error of the change in a percentile. Each case gives its times now and before.

    A seeded bootstrap over the cases gives the sampling error, to which `variation` between runs is added.
    """
    if len(cases) < 3:
        return None

    def percentiles(sample: Sequence[tuple[Sequence[float], Sequence[float]]]) -> list[float]:
        return [percentile([time for case in sample for time in case[side]], share) for side in (0, 1)]

    rng, size = random.Random(0), min(len(cases), _BOOTSTRAP_MAX_CASES)
    ratios = [_log_ratio(*percentiles(rng.choices(cases, k=size))) for _ in range(_BOOTSTRAP_SAMPLES)]
    sampling = pstdev(ratios) * math.sqrt(size / len(cases)) * t_critical(alpha, len(cases))
    width = math.hypot(sampling, variation * NormalDist().inv_cdf(1 - alpha))
    return max(MIN_LATENCY_CHANGE_SECONDS, max(percentiles(cases)) * -math.expm1(-width))


def _log_ratio(now: float, before: float) -> float:
    return math.log(max(now, 0.001) / max(before, 0.001))


def judge_change(metric: str, delta: float, margin: float | None) -> Judgement:
    if margin is None or abs(delta) <= margin:
        return "within noise"
    return "better" if (delta > 0) != (metric in TIMES) else "worse"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]


def average(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are not None."""
    known = [value for value in values if value is not None]
    return round(fmean(known), 9) if known else None


def variance(values: Sequence[float]) -> float:
    """The sample variance. `statistics.variance` is exact, and too slow to call for every case of a run."""
    mean = fmean(values)
    return math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
