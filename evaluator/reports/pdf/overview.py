"""What a run's PDF says besides its transcripts: page one, and the tables."""

from collections.abc import Iterator
from datetime import datetime

from evaluator.analysis.formatting import delta_text, duration_text
from evaluator.analysis.review.groups import grouped
from evaluator.analysis.summary import Analysis
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.core.text import one_line, plural
from evaluator.reports import content as story
from evaluator.reports.blocks import (
    Block,
    Cell,
    Charts,
    Column,
    Curve,
    Document,
    Section,
    Sentences,
    Table,
    Toned,
    counted,
    group_table,
    toned,
)
from evaluator.reports.pdf.charts import PER_ROW

# The rows of scores that leave room for the trend on page one.
MAX_SCORES = 12

_VERDICTS = {"passed": "Passed", "failed": "Failed", "error": "Could not be evaluated"}


def first_page(analysis: Analysis) -> Document:
    summary, start, end = analysis.summary, analysis.run.start, analysis.run.end
    headline = one_line(story.headline(summary), 400)
    verdict = toned(summary.verdict, _VERDICTS[summary.verdict])
    return Document(
        name=start.name,
        facts=[
            "Evaluation report",
            *story.run_facts(start.started, start.origin, end.duration_ms if end else None),
        ],
        verdict=("Passed, with a warning", "warn") if summary.doubtful else verdict,
        summary=f"{headline[0].upper()}{headline[1:]}.",
        tiles=[(figure, status) for status, figure in counted(summary.counts).items()],
        sections=list(_sections(analysis)),
    )


def _sections(analysis: Analysis) -> Iterator[Section]:
    rows = story.score_rows(analysis.summary)
    if len(rows) > MAX_SCORES:
        rows[1:] = sorted(rows[1:], key=lambda row: (row.met is not False, row.trend != "worse"))
    yield Section("Scores", [_scores(analysis, rows[:MAX_SCORES])])
    if not analysis.summary.shard:
        yield Section("Trend", _trend(analysis))
    if rows[MAX_SCORES:]:
        yield Section("More scores", [_scores(analysis, rows[MAX_SCORES:])])
    if notes := [*(f"{footnote}." for footnote in story.footnotes(analysis)), *story.notes(analysis)]:
        yield Section("Notes", [Sentences(notes, aside=True)])


def _scores(analysis: Analysis, rows: list[story.ScoreRow]) -> Table:
    before, now = story.column_names(analysis)
    compared = bool(analysis.before)
    cells: list[list[Cell]] = [
        [
            f"{row.name} ({row.caveat})" if row.caveat else row.name,
            *([row.baseline, row.value, toned(row.trend, row.change)] if compared else [row.value]),
            row.threshold,
            _outcome(row),
        ]
        for row in rows
    ]
    figures = [Column(before, 1.7), Column(now, 1.6), Column("Change", 4.7)] if compared else [Column(now, 2)]
    return Table([Column("Score", 4.8, "L"), *figures, Column("Threshold", 1.9), Column("", 2.6)], cells)


def _outcome(row: story.ScoreRow) -> Toned:
    if row.met is None:
        return "", "plain"
    return toned("passed" if row.met else "failed", ("Met" if row.met else "Missed") + " narrowly" * row.near)


def _trend(analysis: Analysis) -> list[Block]:
    summary, runs = analysis.summary, analysis.history.runs
    if len(runs) < 2:
        return [Sentences(["This is the first run. The trend begins once a run has a baseline."], aside=True)]
    bounds = {one.metric: one for one in summary.thresholds if one.suite is None and not one.implied}

    def urgency(name: str) -> tuple[bool, ...]:
        calm = summary.metrics[name].judgement != "worse" and (name not in bounds or bounds[name].met)
        return name != PASS_RATE, calm, name in LATENCIES, name not in bounds

    names = [
        name for name in summary.metrics if any(name in run.scores for run in runs) and name != "latency_p50"
    ]
    curves = [
        Curve(name, _values(analysis, name), bounds[name].min or bounds[name].max if name in bounds else None)
        for name in sorted(names, key=urgency)
    ]
    curves = [curve for curve in curves if set(curve.values[:-1]) != {None}]
    if not curves:
        return [Sentences(["No earlier run has a score that can be compared."], aside=True)]
    ends = f"{plural(len(runs) - 1, 'run')} ago{_day(runs[0].started)}", story.column_names(analysis)[1]
    return [Charts(curves[:PER_ROW], ends)]


def _values(analysis: Analysis, metric: str) -> list[float | None]:
    """A case's series starts afresh with a new scorer, so the longest tells how far back scores compare."""
    runs = analysis.history.runs
    lengths = (
        len(one.values) for case in analysis.history.cases for one in case.series if one.metric == metric
    )
    first = len(runs) - max(lengths, default=len(runs))
    return [run.scores.get(metric) if index >= first else None for index, run in enumerate(runs)]


def _day(moment: datetime | None) -> str:
    return f", {moment.day} {moment:%b}" if moment else ""


def breakdown(analysis: Analysis) -> Iterator[Section]:
    cases = analysis.run.cases
    suites = grouped(cases, lambda case: [case.suite])
    table = group_table("Suite", suites)
    if analysis.before:
        rates = [
            suite.metrics[PASS_RATE] for one in suites if (suite := analysis.summary.suites.get(one.name))
        ]
        changes = [toned(rate.judgement or "", delta_text(PASS_RATE, rate.delta)) for rate in rates]
        rows = [[*row, change] for row, change in zip(table.rows, changes, strict=False)]
        table = Table([*table.columns, Column("Change")], rows)
    if suites:
        yield Section("Results by suite", [table])
    if tags := grouped(cases, lambda case: case.tags):
        yield Section("Results by tag", [group_table("Tag", tags)])


def case_list(analysis: Analysis) -> Table:
    """Those that did not pass come first."""
    fixed = set(analysis.summary.changes.fixed if analysis.summary.changes else ())
    cases = sorted(analysis.run.cases, key=lambda case: (case.status == "passed", case.label not in fixed))
    rows: list[list[Cell]] = [
        [
            toned(case.status, "Fixed" if case.label in fixed else None),
            (case.suite, "quiet"),
            case.name or case.id,
            (duration_text(case.duration_ms), "quiet"),
        ]
        for case in cases
    ]
    columns = Column("Result", 1.2, "L"), Column("Suite", 2, "L"), Column("Case", 8, "L"), Column("Time", 1.2)
    return Table(columns, rows)
