"""Holding the scores against the spec's thresholds. They are taken literally, whatever the noise."""

import math
from collections.abc import Iterator, Mapping, Sequence

from evaluator.analysis.formatting import metric_name
from evaluator.analysis.metrics import Metric, count, counts_in, observe, observe_tries
from evaluator.analysis.noise import jitter, spread
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE
from evaluator.core.text import plural
from evaluator.log.events import CaseEnd, CaseHistory, CaseKey, History, Run, Threshold

_BELOW = "is below its threshold", "are below their thresholds"
_ABOVE = "is above its threshold", "are above their thresholds"
_UNSCORED = "has a threshold but no score", "have thresholds but no score"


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


def judge_thresholds(
    run: Run, scopes: Mapping[str | None, Mapping[str, Metric]], comparable: set[str], history: History
) -> Iterator[ThresholdResult]:
    """`scopes` holds each suite's metrics, and the run's under None. The comparison governs `comparable`."""
    given = run.start.thresholds
    pasts = {(past.suite, past.id): past for past in history.cases}
    for threshold in (*_implied(run, comparable), *given):
        name, scope = threshold.metric, scopes[threshold.suite]
        value = scope[name].value if name in scope else None
        cases = [case for case in run.cases if threshold.suite in (None, case.suite)]
        if value is None and any(observe(name, case) for case in cases):
            continue  # Only known failures have this score.
        result = ThresholdResult(**dict(threshold), value=value, met=False, implied=threshold not in given)
        if value is not None:
            result.met = (threshold.min is None or value >= round(threshold.min, 9)) and (
                threshold.max is None or value <= round(threshold.max, 9)
            )
            if name in LATENCIES:
                levels = [one.scores[name] for one in history.runs if name in one.scores]
                result.noise = round(value * math.sqrt(2) * jitter(levels), 9)
            elif name != ERROR_RATE:
                cases = [case for case in cases if counts_in(name, case)]
                result.noise = round(_noise(name, cases, pasts, guess=not result.implied), 9)
            bound = threshold.max if threshold.min is None else threshold.min
            result.within_noise = bool(bound) and round(abs(value - (bound or 0)), 9) < result.noise
        yield result


def _noise(
    name: str, cases: Sequence[CaseEnd], pasts: Mapping[CaseKey, CaseHistory], *, guess: bool
) -> float:
    """Two standard deviations of the mean, from how each case varies over its runs or else its repeats."""
    values, variances = [], []
    for case in cases:
        for scorer, found in observe(name, case).items():
            values += found
            past = pasts[case.key]
            own = (one for one in past.series if (one.metric, one.scorer) == (name, scorer))
            runs = next((one.recent(past.settled) for one in own), [])
            tries = [
                value for one in case.counted_tries for value in observe_tries(name, [one]).get(scorer, ())
            ]
            if len(runs) > 1:
                variances.append(spread(runs))
            elif len(tries) > 1:
                variances.append(spread(tries) / len(tries))
    if variances:
        return 2 * math.sqrt(sum(variances) / len(variances) / len(values))
    # With one try of each case, a quarter of the variance between the cases is taken for noise.
    return math.sqrt(spread(values) / len(values)) if guess and len(values) > 1 else 0


def _implied(run: Run, comparable: set[str]) -> list[Threshold]:
    """Every case must pass in a suite that neither a pass rate nor the comparison governs."""
    rated = {threshold.suite for threshold in run.start.thresholds if threshold.metric == PASS_RATE}
    if None in rated:
        return []
    ungoverned = [info.name for info in run.start.suites if info.name not in rated | comparable]
    if len(ungoverned) == len(run.start.suites):
        return [Threshold(metric=PASS_RATE, min=1)]
    evaluated = {case.suite for case in run.cases if case.status != "skipped"}
    return [Threshold(metric=PASS_RATE, suite=name, min=1) for name in ungoverned if name in evaluated]


def misses(thresholds: Sequence[ThresholdResult], run: Run) -> Iterator[str]:
    """One clause for each way of missing a threshold."""
    missed = [threshold for threshold in thresholds if not threshold.met]
    if any(threshold.implied for threshold in missed):
        counts = count(case for case in run.cases if not case.known_failure)
        bad = counts.failed + counts.errored
        yield (
            f"{bad:,} of {plural(counts.evaluated, 'case')} did not pass"
            if bad
            else "not every repeat passed"
        )
    groups: dict[tuple[str, str], list[str]] = {}
    for threshold in missed:
        if not threshold.implied:
            wording = _UNSCORED if threshold.value is None else _BELOW if threshold.max is None else _ABOVE
            where = f" in {threshold.suite}" if threshold.suite else ""
            groups.setdefault(wording, []).append(metric_name(threshold.metric).lower() + where)
    for wording, names in groups.items():
        yield clause(names, *wording)


def clause(names: Sequence[str], one: str, several: str) -> str:
    subject = " and ".join(names) if len(names) < 3 else f"{len(names)} scores"
    return f"{subject} {one if len(names) == 1 else several}"
