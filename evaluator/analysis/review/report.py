"""`analysis.json` and `comparison.json`, with their summary, risks and insights."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, get_args

from pydantic import Field

from evaluator.analysis.formatting import bound_text, delta_text, duration_text, metric_name, value_text
from evaluator.analysis.review.breakdown import CaseResult, RunBreakdown, RunOverview
from evaluator.analysis.review.series import CaseChange, ChangedAnswer, RunComparison
from evaluator.analysis.stats import average
from evaluator.checks.library import is_scored
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.core.text import one_line, plural
from evaluator.log.events import FORMAT, Record

Level = Literal["high", "medium", "low"]
_Cases = Sequence[CaseResult | CaseChange | ChangedAnswer]

# A category of failure is a high risk if it affects this share of the cases.
HIGH_RISK_SHARE = 0.2
# A suite or tag is pointed out if it has this many cases, and its pass rate is this far below the run's.
MIN_GROUP_SIZE, MIN_GROUP_GAP = 3, 0.2
# A time is pointed out from this length, and the slowest answers from this multiple of the median.
SLOW_MS, LONG_TAIL_FACTOR = 1000, 3
MAX_CATEGORIES, MAX_NAMED = 4, 3


class Risk(Record):
    level: Level
    risk: str
    # Empty unless the run itself shows where to start.
    recommendation: str = ""


class Narrative(Record):
    """The judge's own account of the report, or why there is none."""

    model_written: Literal[True] = True
    model: str | None = None
    text: str | None = None
    error: str | None = None


class Report(Record):
    format: int = FORMAT
    summary: list[str]
    risks: list[Risk]
    # What a reader must know in order not to misread the figures.
    notes: list[str] = Field(default_factory=list)
    narrative: Narrative | None = None


class AnalysisReport(Report):
    insights: list[str]
    run: RunBreakdown
    baseline: RunOverview | None
    comparison: RunComparison | None


class ComparisonReport(Report):
    runs: list[RunOverview]
    mean_pass_rate: float | None
    comparison: RunComparison


def analysis_report(runs: Sequence[RunBreakdown], comparison: RunComparison | None) -> AnalysisReport:
    """`runs` are the run alone, or its baseline and the run."""
    return AnalysisReport(
        summary=[*_run_summary(runs[-1]), *(_comparison_summary(comparison) if comparison else ())],
        risks=_by_level([*(_comparison_risks(comparison) if comparison else ()), *_run_risks(runs[-1])]),
        insights=list(_insights(runs[-1])),
        run=runs[-1],
        baseline=runs[0] if comparison else None,
        comparison=comparison,
    )


def comparison_report(runs: Sequence[RunBreakdown], comparison: RunComparison) -> ComparisonReport:
    interrupted = [f"Run {number} was interrupted." for number, run in enumerate(runs, 1) if not run.complete]
    errored = len(comparison.cases("errored"))
    errors = [f"{plural(errored, 'case')} could not be evaluated in the last run."] if errored else []
    return ComparisonReport(
        summary=[*interrupted, *errors, *_comparison_summary(comparison)],
        risks=_by_level([*_comparison_risks(comparison), *_run_risks(runs[-1], " in the last run")]),
        runs=list(runs),
        mean_pass_rate=average(run.pass_rate for run in runs),
        comparison=comparison,
    )


def _run_summary(run: RunBreakdown) -> Iterator[str]:
    counts = run.counts
    if not run.complete:
        yield "The run was interrupted, so these figures cover only the cases that it finished."
    if not counts.evaluated:
        yield "No case was evaluated."
        return
    rate = value_text(PASS_RATE, run.pass_rate)
    yield f"{counts.passed:,} of {plural(counts.evaluated, 'case')} passed, for a pass rate of {rate}."
    if counts.errored:
        yield f"{counts.errored:,} could not be evaluated, which counts as not passing."
    for top in run.failures[:1]:
        yield f"The most common cause is “{top.title}”, in {plural(len(top.cases), 'case')}."
    if run.missed_thresholds:
        yield f"The run missed {plural(len(run.missed_thresholds), 'threshold')}."


def _comparison_summary(comparison: RunComparison) -> Iterator[str]:
    rate = comparison.trends[0].change
    if rate.judgement is None:
        yield "No case has results in these runs that can be compared."
        return
    size = delta_text(PASS_RATE, rate.delta, rate.margin)
    moved = f"moved by {size}, which is {rate.judgement}" if rate.delta else "is unchanged"
    yield f"On {plural(rate.shared, 'shared case')}, the pass rate {moved}."
    for word in ("worse", "better"):
        metrics = [trend.metric for trend in comparison.trends[1:] if trend.change.judgement == word]
        if metrics:
            yield f"{_join([*map(metric_name, metrics)]).capitalize()} got {word}."
    nouns = {
        "broke": "confirmed regression",
        "unconfirmed": "unconfirmed regression",
        "fixed": "newly passing case",
        "flaky": "flaky case",
    }
    parts = [
        plural(number, noun) for change, noun in nouns.items() if (number := len(comparison.cases(change)))
    ]
    yield f"The runs show {_join(parts)}." if parts else "No case broke, was fixed or is flaky."
    if changed := comparison.meaning.changed:
        yield f"{plural(len(changed), 'passing answer')} changed in meaning."


def _run_risks(run: RunBreakdown, where: str = "") -> Iterator[Risk]:
    if not run.complete:
        yield Risk(level="high", risk=f"Some cases have no result{where}, because of an interruption.")
    elif not run.counts.evaluated:
        yield Risk(level="high", risk=f"No case was evaluated{where}.")
    critical = [case for case in run.cases if case.fails_as_critical]
    yield from _risk("high", critical, f"with critical priority did not pass{where}")
    for missed in run.missed_thresholds:
        value = "has no score" if missed.value is None else f"is {value_text(missed.metric, missed.value)}"
        bound = bound_text(missed.metric, missed.min or missed.max or 0)
        yield Risk(level="high", risk=f"{missed.title} {value}{where}, against a threshold of {bound}.")
    by_label = {case.case: case for case in run.cases}
    for group in run.failures[:MAX_CATEGORIES]:
        cases = [by_label[label] for label in group.cases]
        message = next(cause.message for cause in cases[0].causes if cause.category == group.category)
        share = f"{len(cases):,} of {plural(run.counts.evaluated, 'case')}"
        yield Risk(
            level="high" if len(cases) >= max(2, HIGH_RISK_SHARE * run.counts.evaluated) else "medium",
            risk=f"{group.title} in {share}{where}: {_names(cases)}.",
            recommendation=f"Start with {cases[0].title} ({one_line(message, 200).rstrip('.')}).",
        )
    skipped = [case for case in run.cases if case.causes and case.status == "skipped"]
    passed = [case for case in run.cases if case.causes and case.status == "passed"]
    yield from _risk("medium", skipped, f"went wrong{where}, but counted as skipped")
    yield from _risk("low", passed, f"passed{where}, although a step or a repeat did not")


def _comparison_risks(comparison: RunComparison) -> Iterator[Risk]:
    if broke := comparison.cases("broke"):
        since = min(case.since for case in broke)
        yield from _risk("high", broke, "broke", f"Look at what changed just before run {since}.")
    for trend in comparison.trends:
        if trend.change.judgement == "worse":
            risk = f"{metric_name(trend.metric)} got worse ({delta_text(trend.metric, trend.change.delta)})."
            yield Risk(level="medium" if trend.metric in LATENCIES else "high", risk=risk)
    confirm = "To be sure, use `run --baseline`, which asks new failures again."
    yield from _risk(
        "medium", comparison.cases("unconfirmed"), "stopped passing, which may be chance", confirm
    )
    yield from _risk("medium", comparison.meaning.changed, "changed in meaning", noun="passing answer")
    yield from _risk("low", comparison.cases("flaky"), "can hide a regression", noun="flaky case")


def _risk(level: Level, cases: _Cases, what: str, advice: str = "", noun: str = "case") -> Iterator[Risk]:
    if cases:
        yield Risk(
            level=level, risk=f"{plural(len(cases), noun)} {what}: {_names(cases)}.", recommendation=advice
        )


def _by_level(risks: Iterable[Risk]) -> list[Risk]:
    return sorted(risks, key=lambda risk: get_args(Level).index(risk.level))


def _insights(run: RunBreakdown) -> Iterator[str]:
    """Patterns that are worth a look. They are not tested for significance."""
    for noun, groups in (("suite", run.suites), ("tag", run.tags)):
        worst = next((group for group in groups if group.counts.evaluated >= MIN_GROUP_SIZE), None)
        if worst and worst.pass_rate is not None and worst.pass_rate <= (run.pass_rate or 0) - MIN_GROUP_GAP:
            rate, size = value_text(PASS_RATE, worst.pass_rate), plural(worst.counts.evaluated, "case")
            yield f"The {noun} “{worst.name}” does worst: {rate} of {size}."
    scored = [check for check in run.dimensions if is_scored(check.name)]
    if len(scored) > 1 and (lowest := min(scored, key=lambda check: check.pass_rate or 0)).pass_rate != 1:
        rate = value_text(PASS_RATE, lowest.pass_rate)
        yield f"{metric_name(lowest.name)} is the weakest verdict dimension, at {rate}."
    for step in run.steps[:1]:
        if (failures := step.counts.failed + step.counts.errored) > 1:
            yield f"The step “{step.name}” went wrong most: {failures:,} of {step.counts.evaluated:,} times."
    answer, first = run.timing["answer"], run.timing["first_token"]
    if (times := answer or run.timing["case"]) and times.p95 >= max(SLOW_MS, LONG_TAIL_FACTOR * times.p50):
        slow, usual = duration_text(times.p95), duration_text(times.p50)
        timed = "answers" if answer else "cases"
        yield f"The slowest {timed} take {slow} or more, against a median of {usual}."
    if answer and first and first.p50 >= max(SLOW_MS, answer.p50 / 2):
        wait, whole = duration_text(first.p50), duration_text(answer.p50)
        yield f"Most of the wait comes before the first token: {wait} of {whole}, at the median."
    if run.counts.skipped:
        yield f"The pass rate leaves out {plural(run.counts.skipped, 'skipped case')}."


def _names(cases: _Cases) -> str:
    titles = list(dict.fromkeys(case.title for case in cases))
    return _join(titles[:MAX_NAMED] + [f"{len(titles) - MAX_NAMED:,} more"] * (len(titles) > MAX_NAMED))


def _join(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
