"""What `analyze` says."""

from collections.abc import Iterator

from evaluator.analysis.formatting import NONE, duration_text, metric_name, value_text
from evaluator.analysis.review.causes import CATEGORIES
from evaluator.analysis.review.report import AnalysisReport
from evaluator.analysis.review.single import CaseResult, Dimension, RunReview, Spread, StepResult
from evaluator.checks.library import is_scored
from evaluator.core.metrics import PASS_RATE
from evaluator.core.text import plural
from evaluator.reports.blocks import (
    Block,
    Cell,
    Column,
    Document,
    Entries,
    Entry,
    Section,
    Sentences,
    Table,
    Toned,
    count_columns,
    counted,
    group_table,
    toned,
)
from evaluator.reports.content import run_facts
from evaluator.reports.review import shared

EXTREMES = 5
MAX_CAUSES = 5


def analysis_document(report: AnalysisReport) -> Document:
    run = report.run
    tiles = [(figure, status) for status, figure in counted(run.counts).items()]
    return Document(
        name=run.name,
        facts=["Analysis", run.source, *run_facts(run.started, run.origin, run.duration_ms)],
        verdict=toned(run.health, f"Health: {run.health}"),
        summary=" ".join(report.summary),
        tiles=[((value_text(PASS_RATE, run.pass_rate), "plain"), "pass rate"), *tiles],
        sections=list(_sections(report)),
    )


def _sections(report: AnalysisReport) -> Iterator[Section]:
    run = report.run
    yield shared.risks(report)
    yield Section("Insights", [Sentences(report.insights or ["No pattern stands out."])], "insights")
    if run.dimensions:
        columns = [Column("Check", 5, "L"), *map(Column, ("Cases", "Pass rate", "Mean score"))]
        yield Section(
            "Verdict dimensions", [Table(columns, [_dimension(one, run) for one in run.dimensions])]
        )
    if report.comparison and report.baseline:
        source = Sentences([f"Baseline: {report.baseline.source}"], aside=True)
        yield Section("Since the baseline", [*shared.trend_table(report.comparison), source])
        yield from shared.changes(report.comparison)
    yield from _failures(run)
    yield Section("Suites", [group_table("Suite", run.suites)], "by_marker")
    tags = group_table("Tag", run.tags) if run.tags else Sentences(["No case has a tag."])
    yield Section("Tags", [tags], "by_marker", in_pdf=bool(run.tags))
    yield Section("Timing", list(_timing(run)), "performance")
    yield from _steps(run)
    yield from shared.closing(report)


def _dimension(one: Dimension, run: RunReview) -> list[Cell]:
    name = metric_name(one.name)
    name += f" by {one.scorer}" if sum(other.name == one.name for other in run.dimensions) > 1 else ""
    name += f" ({one.unscored:,} not scored)" if one.unscored else ""
    score = value_text(one.name, one.mean_score) if is_scored(one.name) else NONE
    return [name, f"{one.cases:,}", value_text(PASS_RATE, one.pass_rate), score]


def _failures(run: RunReview) -> Iterator[Section]:
    rows: list[list[Cell]] = [
        [one.title, f"{len(one.cases):,}", value_text(PASS_RATE, len(one.cases) / run.counts.evaluated)]
        for one in run.failures
    ]
    table = Table([Column("Category", 6.5, "L"), Column("Cases"), Column("Of all cases")], rows)
    yield Section("Failures", [table if rows else Sentences(["No case failed."])], "failures", bool(rows))
    wrong = sorted(
        (case for case in run.cases if case.causes),
        key=lambda case: (case.status not in {"failed", "errored"}, case.priority != "critical"),
    )
    if wrong:
        yield Section("What went wrong", [Entries([*map(_failure, wrong)])], "failures")


def _failure(case: CaseResult) -> Entry:
    lines = [("Asked", case.question)] if case.question else []
    lines += [
        ("Why", f"{CATEGORIES[one.category].title} · {one.message}") for one in case.causes[:MAX_CAUSES]
    ]
    lines += [("", f"… and {len(case.causes) - MAX_CAUSES:,} more")] if case.causes[MAX_CAUSES:] else []
    return Entry(("Warning", "warn") if case.status == "passed" else toned(case.status), case.title, lines)


def _timing(run: RunReview) -> Iterator[Block]:
    timing = run.timing
    spreads = {
        "Time to first token": timing.first_token,
        "Whole answer": timing.answer,
        "Step": timing.step,
        "Case": timing.case,
    }
    rows = [[name, f"{one.n:,}", *_times(one)] for name, one in spreads.items() if one]
    titles = "Timed", "Mean", "Median", "p90", "p95", "Longest"
    yield (
        Table([Column("Time", 3.5, "L"), *map(Column, titles)], rows)
        if rows
        else Sentences(["Nothing was timed."])
    )
    timed = [case for case in run.cases if case.status != "skipped" and case.duration_ms]
    timed.sort(key=lambda case: case.duration_ms)
    slowest, fastest = timed[::-1][:EXTREMES], timed[:-EXTREMES][:EXTREMES]
    for title, cases in (("Slowest cases", slowest), ("Fastest cases", fastest)):
        listed: list[list[Cell]] = [
            [one.title, toned(one.status), duration_text(one.duration_ms)] for one in cases
        ]
        yield Table([Column(title, 9.5, "L"), Column("Result"), Column("Time")], listed)


def _times(spread: Spread) -> list[str]:
    return [duration_text(time) for time in (spread.mean, spread.p50, spread.p90, spread.p95, spread.max)]


def _steps(run: RunReview) -> Iterator[Section]:
    counts = run.step_counts
    rows: list[list[Cell]] = [
        [one.name, *counted(one.counts).values(), duration_text(one.time.mean) if one.time else NONE]
        for one in run.steps
    ]
    table = Table([Column("Step", 8, "L"), *count_columns(), Column("Mean time")], rows)
    tally = Sentences([f"{counts.passed:,} of {plural(counts.evaluated, 'step')} passed."])
    yield Section("Steps", [tally, table], "steps")
    entries = [
        Entry(toned(case.status), _timed(case.title, case.duration_ms), [*map(_step, case.steps)])
        for case in run.cases
    ]
    yield Section("Each case's steps", [Entries(entries)], "steps", in_pdf=False)


def _step(step: StepResult) -> tuple[Toned, str]:
    return toned(step.status), _timed(step.name, step.duration_ms)


def _timed(name: str, milliseconds: float | None) -> str:
    return name if milliseconds is None else f"{name} ({duration_text(milliseconds)})"
