"""The rows of the table of scores."""

from dataclasses import dataclass
from typing import Literal

from evaluator.analysis.figures import (
    bound_text,
    delta_text,
    metric_name,
    value_text,
)
from evaluator.analysis.metrics import Metric
from evaluator.analysis.summary import Summary
from evaluator.analysis.thresholds import ThresholdResult
from evaluator.checks.library import is_graded
from evaluator.core.metrics import LATENCIES, PASS_RATE


@dataclass(frozen=True)
class ScoreRow:
    name: str
    baseline: str
    value: str
    # The delta with its interval, and "better", "worse", "within noise" or nothing.
    change: str
    word: str
    trend: Literal["better", "worse", "same"]
    threshold: str
    # Whether the value lies within noise of the threshold.
    near: bool
    # None without a threshold.
    met: bool | None
    # Such as "1 of 2 scored".
    caveat: str

    @property
    def worded_change(self) -> str:
        return f"{self.change} ({self.word})" if self.word else self.change


def score_rows(summary: Summary) -> list[ScoreRow]:
    """The pass rate, the model scores and latency; then whatever else has a threshold."""
    bounds = {(threshold.suite, threshold.metric): threshold for threshold in summary.thresholds}
    rows = [
        score_row(name, metric_name(name), metric, bounds.get((None, name)))
        for name, metric in summary.metrics.items()
        if name == PASS_RATE
        or is_graded(name)
        or (None, name) in bounds
        or (name == "latency_p95" and metric.n)
        or (name in LATENCIES and metric.judgement == "worse" != summary.metrics["latency_p95"].judgement)
    ]
    for (suite, name), threshold in bounds.items():
        metrics = summary.metrics if suite is None else summary.suites[suite].metrics
        if suite is not None or name not in metrics:
            label = metric_name(name) + (f" in {suite}" if suite else "")
            rows.append(score_row(name, label, metrics.get(name, Metric(value=None, n=0, of=0)), threshold))
    return rows


def score_row(name: str, label: str, metric: Metric, threshold: ThresholdResult | None) -> ScoreRow:
    incomparable = metric.scorer_changed and not metric.shared
    change = "scorer changed" if incomparable else delta_text(name, metric.delta, metric.margin)
    judgement = metric.judgement or "within noise"
    bound = ""
    if threshold and threshold.max is not None:
        bound = f"≤ {bound_text(name, threshold.max)}"
    elif threshold and threshold.min is not None:
        bound = bound_text(name, threshold.min)
    return ScoreRow(
        name=label,
        baseline=value_text(name, metric.baseline),
        value=value_text(name, metric.value),
        change=change,
        word="" if change == "no change" and judgement == "within noise" else metric.judgement or "",
        trend="same" if judgement == "within noise" else judgement,
        threshold=bound,
        near=bool(threshold and threshold.within_noise),
        met=threshold.met if threshold else None,
        caveat=f"{metric.n:,} of {metric.of:,} {'timed' if name in LATENCIES else 'scored'}"
        if metric.n < metric.of
        else "",
    )
