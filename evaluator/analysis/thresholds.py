"""Comparing the scores with the spec's thresholds. A threshold is taken literally, whatever the noise."""

import math
from collections.abc import Iterator, Mapping, Sequence

from evaluator.analysis.formatting import metric_name
from evaluator.analysis.metrics import Metric, counts_in, metric_values
from evaluator.analysis.stats import latency_variation, variance
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE
from evaluator.log.events import CaseEnd, CaseHistory, CaseKey, History, Run, Threshold


class ThresholdResult(Threshold):
    value: float | None
    met: bool
    # True for the pass rate of 100% that applies where the spec gives none.
    implied: bool = False
    # How far the value moves between runs of an unchanged bot, and whether the threshold is nearer than that.
    noise: float = 0
    within_noise: bool = False

    @property
    def title(self) -> str:
        return metric_name(self.metric) + (f" in {self.suite}" if self.suite else "")


def check_thresholds(
    run: Run, metrics: Mapping[str | None, Mapping[str, Metric]], gated_suites: set[str], history: History
) -> Iterator[ThresholdResult]:
    """`metrics` holds each suite's, and the run's under None. The baseline decides on `gated_suites`."""
    given = run.start.thresholds
    histories = {(case.suite, case.id): case for case in history.cases}
    for threshold in (*_implied(run, gated_suites), *given):
        name, scope = threshold.metric, metrics[threshold.suite]
        value = scope[name].value if name in scope else None
        cases = [case for case in run.cases if threshold.suite in (None, case.suite)]
        if value is None and any(metric_values(name, case.counted_tries) for case in cases):
            continue  # Only known failures have this score, or cases that only learn.
        if value is None and any(
            check.learning and check.name == name for case in cases for check in case.checks
        ):
            continue
        result = ThresholdResult(**dict(threshold), value=value, met=False, implied=threshold not in given)
        if value is not None:
            result.met = (threshold.min is None or value >= round(threshold.min, 9)) and (
                threshold.max is None or value <= round(threshold.max, 9)
            )
            if name in LATENCIES:
                levels = [past.scores[name] for past in history.runs if name in past.scores]
                result.noise = round(value * math.sqrt(2) * latency_variation(levels), 9)
            elif name != ERROR_RATE:
                cases = [case for case in cases if counts_in(name, case)]
                result.noise = round(_noise(name, cases, histories, guess=not result.implied), 9)
            bound = threshold.max if threshold.min is None else threshold.min
            result.within_noise = bool(bound) and round(abs(value - (bound or 0)), 9) < result.noise
        yield result


def _noise(
    name: str, cases: Sequence[CaseEnd], histories: Mapping[CaseKey, CaseHistory], *, guess: bool
) -> float:
    """Two standard deviations of the mean, from how each case varies over its runs or else its repeats."""
    values, variances = [], []
    for case in cases:
        for scorer, own in metric_values(name, case.counted_tries).items():
            values += own
            history = histories[case.key]
            matching = (
                series for series in history.series if (series.metric, series.scorer) == (name, scorer)
            )
            runs = next((series.recent(history.settled) for series in matching), [])
            repeats = [
                value
                for attempt in case.counted_tries
                for value in metric_values(name, [attempt]).get(scorer, ())
            ]
            if len(runs) > 1:
                variances.append(variance(runs))
            elif len(repeats) > 1:
                variances.append(variance(repeats) / len(repeats))
    if variances:
        return 2 * math.sqrt(sum(variances) / len(variances) / len(values))
    # With one try of each case, guess that a quarter of the variance between the cases is noise.
    return math.sqrt(variance(values) / len(values)) if guess and len(values) > 1 else 0


def _implied(run: Run, gated_suites: set[str]) -> list[Threshold]:
    """If neither a pass rate nor the baseline decides on a suite, every case in it must pass."""
    rated = {threshold.suite for threshold in run.start.thresholds if threshold.metric == PASS_RATE}
    if None in rated:
        return []
    strict = [info.name for info in run.start.suites if info.name not in rated | gated_suites]
    if len(strict) == len(run.start.suites):
        return [Threshold(metric=PASS_RATE, min=1)]
    evaluated = {case.suite for case in run.cases if case.status != "skipped"}
    return [Threshold(metric=PASS_RATE, suite=name, min=1) for name in strict if name in evaluated]
