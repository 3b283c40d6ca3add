"""The table of scores, and the charts of their trend."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from evaluator.analysis.failures import Failure
from evaluator.analysis.formatting import bound_text, delta_text, metric_name, value_text
from evaluator.analysis.metrics import Metric
from evaluator.analysis.summary import Analysis
from evaluator.analysis.thresholds import ThresholdResult
from evaluator.analysis.verdict import Summary
from evaluator.checks.library import MEASURES, is_scored
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE
from evaluator.core.text import one_line, plural
from evaluator.reports.blocks import Cell, Charts, Column, Curve, Flagged, Table
from evaluator.reports.wording import column_names

MAX_CHARTS = 3
# Two points show a change, and no trend.
MIN_RUNS = 3


class Score(NamedTuple):
    name: str
    metric: Metric
    threshold: ThresholdResult | None

    def urgency(self) -> tuple[bool, bool]:
        """Sorts missed thresholds first, and then scores that got worse."""
        return self.threshold is None or self.threshold.met, self.metric.judgement != "worse"


def shown_scores(summary: Summary) -> list[Score]:
    """The pass rate, the model scores, latency and any errors; then whatever else has a threshold."""
    thresholds = {(threshold.suite, threshold.metric): threshold for threshold in summary.thresholds}
    scores = [
        Score(name, metric, thresholds.get((None, name)))
        for name, metric in summary.metrics.items()
        if name == PASS_RATE
        or is_scored(name)
        or name in MEASURES
        or (name == ERROR_RATE and (metric.value or metric.baseline))
        or (None, name) in thresholds
        or (name == "latency_p95" and metric.n)
        or (name in LATENCIES and metric.judgement == "worse" != summary.metrics["latency_p95"].judgement)
    ]
    for (suite, name), threshold in thresholds.items():
        metrics = summary.metrics if suite is None else summary.suites[suite].metrics
        if suite is not None or name not in metrics:
            scores.append(Score(name, metrics.get(name, Metric(value=None, n=0, of=0)), threshold))
    return scores


def score_table(analysis: Analysis, scores: list[Score]) -> Table:
    before, now = column_names(analysis)
    compared, has_thresholds = bool(analysis.before), any(score.threshold for score in scores)
    rows: list[list[Cell]] = []
    for name, metric, threshold in scores:
        value = value_text(name, metric.value)
        if metric.n < metric.of:
            value += f" ({metric.n:,} of {metric.of:,} {'timed' if name in LATENCIES else 'scored'})"
        suite = threshold and threshold.suite
        failures = [failure for failure in analysis.failures if suite in (None, failure.case.suite)]
        change = change_cell(name, metric, failures, missed=bool(threshold and not threshold.met))
        figures = [value_text(name, metric.baseline), value, change] if compared else [value]
        title = threshold.title if threshold else metric_name(name)
        rows.append([title, *figures, *[_threshold_cell(threshold)] * has_thresholds])
    current = Column(now, 4.2 if any(score.metric.n < score.metric.of for score in scores) else 1.6)
    columns = [Column(one_line(before, 40), 1.7), current, Column("Change", 5)] if compared else [current]
    return Table(
        [Column("Score", 4.2, "L"), *columns, *[Column("Threshold", 4, "L")] * has_thresholds],
        rows,
        len(rows),
    )


def change_cell(name: str, metric: Metric, failures: Sequence[Failure], *, missed: bool = False) -> Cell:
    """In words that agree with the verdict. The intervals are in summary.json.

    `failures` are among the cases that the score covers. `missed` is whether it missed its threshold.
    """
    if metric.scorer_changed and not metric.shared:
        return "scorer changed", "quiet"
    change = delta_text(name, metric.delta)
    kinds = Counter(
        failure.kind
        for failure in failures
        if name == PASS_RATE
        or any(check.name == MEASURES.get(name, name) for check in failure.blamed_results)
    )
    if kinds["broke"]:
        flaky = f", {kinds['flaky']:,} flaky" if kinds["flaky"] else ""
        size = f"{change}, " if name != PASS_RATE and change != "no change" else ""
        return Flagged(f"{size}{kinds['broke']:,} broke{flaky}", "bad", "🔻")
    if kinds["new_failure"]:
        return f"{kinds['new_failure']:,} failed a new check", "bad"
    if metric.judgement == "worse":
        return Flagged(change, "bad", "🔻", "(worse)")
    if metric.judgement == "better":
        return f"{change} (better)", "good"
    has_reason = missed or kinds["errored"] or name == ERROR_RATE
    is_chance = metric.judgement and not has_reason and change != "no change"
    return f"{change} (could be chance)" if is_chance else change, "quiet"


def _threshold_cell(threshold: ThresholdResult | None) -> Cell:
    if threshold is None:
        return ""
    if threshold.max is not None:
        bound = f"≤ {bound_text(threshold.metric, threshold.max)}"
    else:
        bound = bound_text(threshold.metric, threshold.min or 0)
    narrowly = " narrowly" if threshold.within_noise else ""
    if threshold.met:
        return Flagged(bound, "good", "✅", f"met{narrowly}")
    return Flagged(bound, "bad", "❌", f"missed{narrowly}")


def trend_charts(analysis: Analysis) -> Charts | None:
    """The pass rate and the scores that most need a look, where there are enough runs for a trend."""
    summary, runs = analysis.summary, analysis.history.runs
    bounds = {
        bound.metric: bound for bound in summary.thresholds if bound.suite is None and not bound.implied
    }

    def urgency(name: str) -> tuple[bool, ...]:
        fine = summary.metrics[name].judgement != "worse" and (name not in bounds or bounds[name].met)
        return name != PASS_RATE, fine, name in LATENCIES, name not in bounds

    curves = [
        Curve(name, _values(analysis, name), bounds[name].min or bounds[name].max if name in bounds else None)
        for name in sorted(summary.metrics, key=urgency)
        if name != "latency_p50" and any(name in run.scores for run in runs)
    ]
    curves = [curve for curve in curves if sum(value is not None for value in curve.values) >= MIN_RUNS]
    if not curves:
        return None
    day = f", {started.day} {started:%b}" if (started := runs[0].started) else ""
    return Charts(
        curves[:MAX_CHARTS], (f"{plural(len(runs) - 1, 'run')} ago{day}", column_names(analysis)[1])
    )


def _values(analysis: Analysis, metric: str) -> list[float | None]:
    """A case's series starts again with a new scorer, so the longest tells how far back scores compare."""
    runs, cases = analysis.history.runs, analysis.history.cases
    lengths = (len(series.values) for case in cases for series in case.series if series.metric == metric)
    first = len(runs) - max(lengths, default=len(runs))
    return [run.scores.get(metric) if index >= first else None for index, run in enumerate(runs)]
