"""What `compare` says."""

from collections.abc import Iterator

from evaluator.analysis.formatting import NONE, duration_text, metric_name, value_text
from evaluator.analysis.review.report import ComparisonReport
from evaluator.analysis.review.single import Outline
from evaluator.checks.library import is_scored
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.reports.blocks import Cell, Charts, Column, Curve, Document, Section, Table, Toned, toned
from evaluator.reports.review import shared

# The most runs that get a column of their own.
MAX_COLUMNS = 8
MAX_CHARTS = 6


def comparison_document(report: ComparisonReport) -> Document:
    comparison = report.comparison
    found = comparison.changes
    return Document(
        name=report.runs[-1].name,
        facts=[f"Comparison of {len(report.runs):,} runs", *_period(report.runs)],
        verdict=_verdict(report),
        summary=" ".join(report.summary),
        tiles=[
            ((f"{comparison.stability} of 10" if comparison.stability else NONE, "plain"), "stability"),
            (_number(len(comparison.confirmed("regression")), "failed"), "broke"),
            (_number(len(comparison.confirmed("regression", False)), "errored"), "unconfirmed"),
            (_number(len(found["fix"]), "passed"), "now passing"),
            (_number(len(found["flaky"]), "errored"), "flaky"),
            (_number(len(comparison.meaning.changed), "errored"), "new meaning"),
        ],
        sections=list(_sections(report)),
    )


def _number(number: int, status: str) -> Toned:
    return toned(status if number else "", f"{number:,}")


def _period(runs: list[Outline]) -> list[str]:
    days = [f"{run.started.day} {run.started:%B %Y}" for run in (runs[0], runs[-1]) if run.started]
    return [" to ".join(dict.fromkeys(days))] if days else []


def _verdict(report: ComparisonReport) -> Toned:
    """Good news is not green while a high risk stands."""
    comparison = report.comparison
    if comparison.trend is None:
        return "Nothing to compare", "warn"
    moves = {one.change.judgement for one in comparison.trends if one.metric not in LATENCIES}
    if "worse" in moves or comparison.confirmed("regression"):
        return "Mixed" if "better" in moves else "Got worse", "bad"
    grave = any(one.level == "high" for one in report.risks)
    if "better" in moves:
        return "Got better", "warn" if grave else "good"
    return "No confirmed change in the scores", "warn" if grave else "quiet"


def _sections(report: ComparisonReport) -> Iterator[Section]:
    comparison = report.comparison
    charted = [one for one in comparison.trends if one.metric != "latency_p50" and set(one.values) != {None}]
    charted.sort(key=lambda one: (one.metric != PASS_RATE, one.change.judgement != "worse"))
    charts = Charts(
        [Curve(one.metric, one.values) for one in charted[:MAX_CHARTS]],
        ("Run 1", f"Run {len(report.runs):,}"),
    )
    yield Section("Trends", [charts, *shared.trend_table(comparison)])
    yield shared.risks(report)
    yield from shared.changes(comparison)
    columns = [Column("Run", 4.5, "L"), Column("Started", 2.9, "L"), Column("Health", 1.8, "L")]
    titles = "Passed", "Errored", "Pass rate", "Case time"
    rows = [_run(number, run) for number, run in enumerate(report.runs, 1)]
    yield Section("Runs, latest first", [Table([*columns, *map(Column, titles)], rows[::-1])])
    if (dimensions := _dimensions(report)).rows:
        yield Section("Pass rate of each verdict dimension", [dimensions])
    yield from shared.closing(report)


def _run(number: int, run: Outline) -> list[Cell]:
    return [
        f"{number}. {run.source}",
        f"{run.started:%Y-%m-%d %H:%M}" if run.started else NONE,
        toned(run.health),
        f"{run.counts.passed:,} of {run.counts.evaluated:,}",
        _number(run.counts.errored, "errored"),
        value_text(PASS_RATE, run.pass_rate),
        duration_text(run.timing.case.mean) if run.timing.case else NONE,
    ]


def _dimensions(report: ComparisonReport) -> Table:
    """Each scorer of a check has a row of its own."""
    runs = list(enumerate(report.runs, 1))[-MAX_COLUMNS:]
    rates = [{(one.name, one.scorer): one.pass_rate for one in run.dimensions} for _, run in runs]
    keys = list(dict.fromkeys(key for own in rates for key in own if is_scored(key[0])))
    names = [name for name, _ in keys]
    rows = [
        [
            metric_name(name) + (f" by {scorer}" if names.count(name) > 1 else ""),
            *(value_text(PASS_RATE, own.get((name, scorer))) for own in rates),
        ]
        for name, scorer in keys
    ]
    return Table([Column("Check", 5, "L"), *(Column(f"Run {number}") for number, _ in runs)], rows)
