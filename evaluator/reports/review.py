"""The documents of `analyze` and `compare`."""

from collections.abc import Iterator

from evaluator.analysis.formatting import NONE, delta_text, duration_text, metric_name, value_text
from evaluator.analysis.metrics import Metric
from evaluator.analysis.review.breakdown import CATEGORY_TITLES, RunBreakdown, causes_of, step_time
from evaluator.analysis.review.report import Report
from evaluator.analysis.review.series import CaseChange, ChangedAnswer, Result, RunComparison, Trend
from evaluator.checks.library import is_scored
from evaluator.core.metrics import ERROR_RATE, LATENCIES, PASS_RATE
from evaluator.core.text import plural
from evaluator.log.events import CaseEnd, Run
from evaluator.reports import blocks
from evaluator.reports.blocks import (
    Block,
    Cell,
    Column,
    Entries,
    Entry,
    Line,
    Section,
    Sentences,
    Table,
    Toned,
    toned,
)
from evaluator.reports.excerpts import from_first_difference
from evaluator.reports.findings import KINDS
from evaluator.reports.wording import run_facts

MAX_CAUSES, MAX_SLOWEST, MAX_CHARTS = 5, 5, 6
# The most runs that get a column of their own, and a letter in a case's row.
MAX_COLUMNS, MAX_LETTERS = 8, 16

_TIMES = {"first_token": "Time to first token", "answer": "Whole answer", "step": "Step", "case": "Case"}
_LETTERS: dict[Result, tuple[str, str]] = {
    "passed": ("P", "passed"),
    "failed": ("F", "failed"),
    "errored": ("E", "errored"),
    "skipped": ("S", "skipped"),
    "absent": (NONE, "not run"),
    "edited": ("~", "edited since, so not compared"),
    "rescored": ("*", "had another scorer, so not compared"),
}


def analysis_document(report: Report, last: Run) -> blocks.Document:
    run, start = report.run, last.start
    facts = run_facts(start.started, start.origin, last.end.duration_ms if last.end else None)
    tiles = [(figure, status) for status, figure in blocks.counted(run.counts).items()]
    return blocks.Document(
        name=start.name,
        facts=["Analysis", run.source, *facts],
        verdict=toned(run.health, f"Health: {run.health}"),
        summary=" ".join(report.summary),
        tiles=[((value_text(PASS_RATE, run.pass_rate), "plain"), "pass rate"), *tiles],
        sections=list(_analysis_sections(report, last.cases)),
    )


def comparison_document(report: Report, last: Run) -> blocks.Document:
    comparison, runs = report.comparison, report.runs
    assert comparison
    days = [f"{run.started.day} {run.started:%B %Y}" for run in (runs[0], runs[-1]) if run.started]
    tiles = [
        (_count(len(comparison.cases(change)), KINDS[change].tone), KINDS[change].name)
        for change in ("broke", "unconfirmed", "fixed", "flaky")
    ]
    return blocks.Document(
        name=last.start.name,
        facts=[f"Comparison of {len(runs):,} runs", *([" to ".join(dict.fromkeys(days))] if days else [])],
        verdict=_comparison_verdict(report, comparison),
        summary=" ".join(report.summary),
        tiles=[
            ((f"{comparison.stability} of 10" if comparison.stability else NONE, "plain"), "stability"),
            *tiles,
            (_count(len(comparison.meaning.changed), "warn"), "new meaning"),
        ],
        sections=list(_comparison_sections(report, comparison)),
    )


def _analysis_sections(report: Report, cases: list[CaseEnd]) -> Iterator[Section]:
    run = report.run
    yield _risks(report)
    yield Section("Insights", [Sentences(report.insights or ["No pattern stands out."])], flag="insights")
    if run.dimensions:
        yield Section("Verdict dimensions", [_check_table(run)])
    if report.comparison:
        source = Sentences([f"Baseline: {report.runs[0].source}"], aside=True)
        yield Section("Since the baseline", [*_trend_table(report.comparison), source])
        yield from _changes(report.comparison)
    yield from _failures(run, cases)
    yield Section("Suites", [blocks.group_table("Suite", run.suites)], flag="by_marker")
    if run.tags:
        yield Section("Tags", [blocks.group_table("Tag", run.tags)], flag="by_marker")
    else:
        yield Section("Tags", [Sentences(["No case has a tag."])], flag="by_marker", formats={"console"})
    yield Section("Timing", list(_timing(run, cases)), flag="performance")
    yield from _steps(run, cases)
    yield from _narrative_and_notes(report)


def _comparison_sections(report: Report, comparison: RunComparison) -> Iterator[Section]:
    charted = [
        trend for trend in comparison.trends if trend.metric != "latency_p50" and set(trend.values) != {None}
    ]
    charted.sort(key=lambda trend: (trend.metric != PASS_RATE, trend.change.judgement != "worse"))
    curves = [blocks.Curve(trend.metric, trend.values) for trend in charted[:MAX_CHARTS]]
    yield Section(
        "Trends", [blocks.Charts(curves, ("Run 1", f"Run {len(report.runs):,}")), *_trend_table(comparison)]
    )
    yield _risks(report)
    yield from _changes(comparison)
    columns = [Column("Run", 4.5, "L"), Column("Started", 2.9, "L"), Column("Health", 1.8, "L")]
    columns += map(Column, ("Passed", "Errored", "Pass rate", "Case time"))
    rows = [_run_row(number, run) for number, run in enumerate(report.runs, 1)]
    yield Section("Runs, latest first", [Table(columns, rows[::-1])])
    if (table := _checks_by_run(report.runs)).rows:
        yield Section("Pass rate of each verdict dimension", [table])
    yield from _narrative_and_notes(report)


def _count(number: int, tone: blocks.Tone) -> Toned:
    return f"{number:,}", tone if number else "quiet"


def _comparison_verdict(report: Report, comparison: RunComparison) -> Toned:
    """Good news is not shown in green if the last run has errors or there is a high risk."""
    if comparison.trend is None:
        return "Nothing to compare", "warn"
    moves = {trend.change.judgement for trend in comparison.trends if trend.metric not in LATENCIES}
    if "worse" in moves or comparison.cases("broke"):
        return "Mixed" if "better" in moves else "Got worse", "bad"
    serious = report.run.counts.errored or any(risk.level == "high" for risk in report.risks)
    if "better" in moves:
        return "Got better", "warn" if serious else "good"
    return "No confirmed change in the scores", "warn" if serious else "quiet"


def _risks(report: Report) -> Section:
    entries = [
        Entry(
            toned(risk.level), risk.risk, [Line("Next", risk.recommendation)] if risk.recommendation else []
        )
        for risk in report.risks
    ]
    block = Entries(entries) if entries else Sentences(["The figures show no risk."])
    return Section("Risks and recommendations", [block])


def _narrative_and_notes(report: Report) -> Iterator[Section]:
    if (narrative := report.narrative) and narrative.text:
        warning = Sentences(
            [f"Written by the model {narrative.model}, from this report. It may be wrong."], aside=True
        )
        yield Section("Model-written narrative", [warning, blocks.Quotation(narrative.text)])
    elif narrative:
        yield Section("No model-written narrative", [Sentences([narrative.error or ""])])
    if report.notes:
        yield Section("Notes", [Sentences(report.notes, aside=True)])


def _check_title(name: str, scorer: str, all_names: list[str]) -> str:
    """Each scorer of a check has a row of its own."""
    return metric_name(name) + (f" by {scorer}" if all_names.count(name) > 1 else "")


def _check_table(run: RunBreakdown) -> Table:
    names = [check.name for check in run.dimensions]
    rows = [
        [
            _check_title(check.name, check.scorer, names)
            + (f" ({check.unscored:,} not scored)" if check.unscored else ""),
            f"{check.cases:,}",
            value_text(PASS_RATE, check.pass_rate),
            value_text(check.name, check.mean_score) if is_scored(check.name) else NONE,
        ]
        for check in run.dimensions
    ]
    return Table([Column("Check", 5, "L"), *map(Column, ("Cases", "Pass rate", "Mean score"))], rows)


def _checks_by_run(runs: list[RunBreakdown]) -> Table:
    rates = {
        f"Run {number}": {(check.name, check.scorer): check.pass_rate for check in run.dimensions}
        for number, run in list(enumerate(runs, 1))[-MAX_COLUMNS:]
    }
    keys = dict.fromkeys(key for own in rates.values() for key in own if is_scored(key[0]))
    names = [name for name, _ in keys]
    rows = [
        [_check_title(*key, names), *(value_text(PASS_RATE, own.get(key)) for own in rates.values())]
        for key in keys
    ]
    return Table([Column("Check", 5, "L"), *map(Column, rates)], rows)


def _failures(run: RunBreakdown, cases: list[CaseEnd]) -> Iterator[Section]:
    rows = [
        [group.title, f"{len(group.cases):,}", value_text(PASS_RATE, len(group.cases) / run.counts.evaluated)]
        for group in run.failures
    ]
    if rows:
        columns = [Column("Category", 6.5, "L"), Column("Cases"), Column("Of all cases")]
        yield Section("Failures", [Table(columns, rows)], flag="failures")
    else:
        yield Section("Failures", [Sentences(["No case failed."])], flag="failures", formats={"console"})
    if cases := [case for case in cases if causes_of(case)]:
        cases.sort(key=lambda case: (case.status not in {"failed", "errored"}, case.priority != "critical"))
        yield Section("What went wrong", [Entries([*map(_failure, cases)])], flag="failures")


def _failure(case: CaseEnd) -> Entry:
    """It quotes the first question whose answer failed a check, or else the last."""
    turns, causes = case.representative_try.turns, causes_of(case)
    wrong = [turn for turn in turns if any(check.status != "passed" for check in turn.checks)]
    lines = [Line("Asked", turn.question, "quote") for turn in wrong[:1] or turns[-1:] if turn.question]
    lines += [Line("Why", f"{CATEGORY_TITLES[kind]} · {message}") for kind, message in causes[:MAX_CAUSES]]
    lines += [Line("", f"… and {len(causes) - MAX_CAUSES:,} more")] if causes[MAX_CAUSES:] else []
    return Entry(("Warning", "warn") if case.status == "passed" else toned(case.status), case.heading, lines)


def _timing(run: RunBreakdown, cases: list[CaseEnd]) -> Iterator[Block]:
    rows = [
        [
            _TIMES[name],
            f"{times.n:,}",
            *map(duration_text, (times.mean, times.p50, times.p90, times.p95, times.max)),
        ]
        for name, times in run.timing.items()
        if times
    ]
    columns = [Column("Time", 3.5, "L"), *map(Column, ("Timed", "Mean", "Median", "p90", "p95", "Longest"))]
    yield Table(columns, rows) if rows else Sentences(["Nothing was timed."])
    timed = [case for case in cases if case.status != "skipped" and case.duration_ms]
    timed.sort(key=lambda case: case.duration_ms)
    for title, own in (("Slowest cases", timed[::-1]), ("Fastest cases", timed[:-MAX_SLOWEST])):
        listed: list[list[Cell]] = [
            [case.heading, toned(case.status), duration_text(case.duration_ms)] for case in own[:MAX_SLOWEST]
        ]
        yield Table([Column(title, 9.5, "L"), Column("Result"), Column("Time")], listed)


def _steps(run: RunBreakdown, cases: list[CaseEnd]) -> Iterator[Section]:
    rows: list[list[Cell]] = [
        [
            step.name,
            *blocks.counted(step.counts).values(),
            duration_text(step.time.mean) if step.time else NONE,
        ]
        for step in run.steps
    ]
    table = Table([Column("Step", 8, "L"), *blocks.count_columns(), Column("Mean time")], rows)
    tally = f"{run.step_counts.passed:,} of {plural(run.step_counts.evaluated, 'step')} passed."
    yield Section("Steps", [Sentences([tally]), table], flag="steps")
    entries = []
    for case in cases:
        steps = case.representative_try.steps
        lines = [Line(toned(step.status), _with_time(step.name, step_time(step))) for step in steps]
        entries.append(Entry(toned(case.status), _with_time(case.heading, case.duration_ms), lines))
    yield Section("Each case's steps", [Entries(entries)], flag="steps", formats={"console"})


def _with_time(name: str, milliseconds: float | None) -> str:
    return name if milliseconds is None else f"{name} ({duration_text(milliseconds)})"


def _run_row(number: int, run: RunBreakdown) -> list[Cell]:
    return [
        f"{number}. {run.source}",
        f"{run.started:%Y-%m-%d %H:%M}" if run.started else NONE,
        toned(run.health),
        f"{run.counts.passed:,} of {run.counts.evaluated:,}",
        _count(run.counts.errored, "warn"),
        value_text(PASS_RATE, run.pass_rate),
        duration_text(times.mean) if (times := run.timing["case"]) else NONE,
    ]


def _trend_table(comparison: RunComparison) -> list[Block]:
    columns = [Column("Score", 3.5, "L"), *map(Column, ("Cases", "Before", "Now")), Column("Change", 4.5)]
    method = "Each case's last result is compared with its first comparable one."
    return [Table(columns, [*map(_trend_row, comparison.trends)]), Sentences([method], aside=True)]


def _trend_row(trend: Trend) -> list[Cell]:
    name, change = trend.metric, trend.change
    now = change.value if change.baseline is None or change.delta is None else change.baseline + change.delta
    measured = f" ({change.n:,} of {change.of:,} {'timed' if name in LATENCIES else 'scored'})"
    return [
        metric_name(name) + (measured if change.n < change.of else ""),
        f"{change.shared:,}",
        value_text(name, change.baseline),
        value_text(name, now),
        toned(change.judgement or "", _change_text(name, change)),
    ]


def _changes(comparison: RunComparison) -> Iterator[Section]:
    if cases := [case for cases in comparison.changes.values() for case in cases]:
        runs = len(cases[0].results)
        used = {result for case in cases for result in case.results[-MAX_LETTERS:]}
        legend = " · ".join(" ".join(_LETTERS[result]) for result in _LETTERS if result in used)
        title, width = (
            "Runs" if runs <= MAX_LETTERS else f"Last {MAX_LETTERS} runs",
            4 * min(runs, MAX_LETTERS),
        )
        columns = [Column("Change", 42, "L"), Column("Case", 130 - width, "L"), Column(title, 2 + width, "L")]
        table = Table(columns, [*map(_change_row, cases)])
        yield Section("Cases that changed or did not pass", [table, Sentences([legend], aside=True)])
    if (meaning := comparison.meaning).answers:
        tally = (
            f"Of {plural(meaning.answers, 'answer')} that passed both times, "
            f"{meaning.reworded:,} changed in wording and {len(meaning.changed):,} in meaning."
        )
        sentences = Sentences([tally, *filter(None, [meaning.note])])
        yield Section(
            "Answers that still pass", [sentences, Entries([*map(_changed_answer, meaning.changed)])]
        )


def _change_text(name: str, metric: Metric) -> str:
    """The delta with its interval, and then "better", "worse", "within noise" or nothing."""
    incomparable = metric.scorer_changed and not metric.shared
    change = "scorer changed" if incomparable else delta_text(name, metric.delta, metric.margin)
    says_nothing = metric.judgement == "within noise" and (name == ERROR_RATE or change == "no change")
    return change if metric.judgement is None or says_nothing else f"{change} ({metric.judgement})"


def _change_row(case: CaseChange) -> list[Cell]:
    label = KINDS[case.change].name.capitalize(), KINDS[case.change].tone
    if case.change == "fixed" and not case.confirmed:
        label = f"{label[0]}, unconfirmed", "quiet"
    return [label, case.title, [toned(result, _LETTERS[result][0]) for result in case.results[-MAX_LETTERS:]]]


def _changed_answer(answer: ChangedAnswer) -> Entry:
    before, now = from_first_difference(answer.before, answer.now, 260)
    quotes = {"Asked": answer.question, f"Run {answer.run}": before, "Now": now}
    lines = [Line(label, text, "quote") for label, text in quotes.items()]
    return Entry(("Changed", "warn"), answer.title, [*lines, Line("Why", answer.reason or "")])
