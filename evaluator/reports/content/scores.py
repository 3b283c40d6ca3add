"""The rows of the table of scores."""

from dataclasses import dataclass
from typing import Literal

from evaluator.analysis.formatting import bound_text, delta_text, metric_name, value_text
from evaluator.analysis.metrics import Metric
from evaluator.analysis.summary import Summary
from evaluator.analysis.thresholds import ThresholdResult
from evaluator.checks.library import is_graded
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE


@dataclass(frozen=True)
class ScoreRow:
    name: str
    baseline: str
    value: str
    change: str
    trend: Literal["better", "worse", "same"]
    threshold: str
    # Whether the value lies within noise of the threshold.
    near: bool
    # None without a threshold.
    met: bool | None
    # Such as "1 of 2 scored".
    caveat: str

    @property
    def qualified_value(self) -> str:
        return f"{self.value} ({self.caveat})" if self.caveat else self.value


def score_rows(summary: Summary) -> list[ScoreRow]:
    """The pass rate, the model scores, latency and any errors; then whatever else has a threshold."""
    bounds = {(threshold.suite, threshold.metric): threshold for threshold in summary.thresholds}
    rows = [
        _row(name, metric, bounds.get((None, name)))
        for name, metric in summary.metrics.items()
        if name == PASS_RATE
        or is_graded(name)
        or (name == ERROR_RATE and (metric.value or metric.baseline))
        or (None, name) in bounds
        or (name == "latency_p95" and metric.n)
        or (name in LATENCIES and metric.judgement == "worse" != summary.metrics["latency_p95"].judgement)
    ]
    for (suite, name), threshold in bounds.items():
        metrics = summary.metrics if suite is None else summary.suites[suite].metrics
        if suite is not None or name not in metrics:
            rows.append(_row(name, metrics.get(name, Metric(value=None, n=0, of=0)), threshold))
    return rows


def change_text(name: str, metric: Metric) -> str:
    """The delta with its interval, and then "better", "worse", "within noise" or nothing."""
    incomparable = metric.scorer_changed and not metric.shared
    change = "scorer changed" if incomparable else delta_text(name, metric.delta, metric.margin)
    untested = name == ERROR_RATE and metric.judgement == "within noise"
    plain = (
        metric.judgement is None or untested or (change == "no change" and metric.judgement == "within noise")
    )
    return change if plain else f"{change} ({metric.judgement})"


def _row(name: str, metric: Metric, threshold: ThresholdResult | None) -> ScoreRow:
    judgement = metric.judgement or "within noise"
    bound = ""
    if threshold and threshold.max is not None:
        bound = f"≤ {bound_text(name, threshold.max)}"
    elif threshold and threshold.min is not None:
        bound = bound_text(name, threshold.min)
    return ScoreRow(
        name=threshold.title if threshold else metric_name(name),
        baseline=value_text(name, metric.baseline),
        value=value_text(name, metric.value),
        change=change_text(name, metric),
        trend="same" if judgement == "within noise" else judgement,
        threshold=bound,
        near=bool(threshold and threshold.within_noise),
        met=threshold.met if threshold else None,
        caveat=f"{metric.n:,} of {metric.of:,} {'timed' if name in LATENCIES else 'scored'}"
        if metric.n < metric.of
        else "",
    )
