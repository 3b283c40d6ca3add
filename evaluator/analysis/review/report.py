"""`analysis.json` and `comparison.json`, with their summary, risks and insights."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from evaluator.analysis.formatting import bound_text, delta_text, duration_text, metric_name, value_text
from evaluator.analysis.review.breakdown import RunBreakdown, causes_of
from evaluator.analysis.review.series import RunComparison
from evaluator.checks.library import is_scored
from evaluator.core.cases import Record
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.core.text import one_line, plural
from evaluator.log.events import FORMAT, CaseEnd

Level = Literal["high", "medium", "low"]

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
    insights: list[str]
    # What a reader must know in order not to misread the figures.
    notes: list[str]
    narrative: Narrative | None = None
    # The last run.
    run: RunBreakdown
    # The runs that are compared, oldest first.
    runs: list[RunBreakdown]
    comparison: RunComparison | None


def build_report(
    runs: list[RunBreakdown], cases: list[CaseEnd], comparison: RunComparison | None, notes: list[str]
) -> Report:
    """`cases` are the last run's."""
    where = " in the last run" if comparison else ""
    summary, risks = list(_run_summary(runs, where)), list(_run_risks(runs[-1], cases, where))
    if comparison:
        summary += _comparison_summary(comparison)
        risks = [*_comparison_risks(comparison), *risks]
    return Report(
        summary=summary,
        risks=sorted(risks, key=lambda risk: get_args(Level).index(risk.level)),
        insights=list(_insights(runs[-1])),
        notes=notes,
        run=runs[-1],
        runs=runs if comparison else [],
        comparison=comparison,
    )


def _run_summary(runs: Sequence[RunBreakdown], where: str) -> Iterator[str]:
    for run in runs:
        if not run.complete:
            yield f"{run.source} was interrupted, so its figures cover only the cases that it finished."
    run, counts = runs[-1], runs[-1].counts
    if not counts.evaluated:
        yield f"No case was evaluated{where}."
        return
    rate = value_text(PASS_RATE, run.pass_rate)
    yield f"{counts.passed:,} of {plural(counts.evaluated, 'case')} passed{where}, for a pass rate of {rate}."
    if counts.errored:
        yield f"{counts.errored:,} could not be evaluated, which counts as not passing."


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
    if fixed := comparison.cases("fixed"):
        yield f"{plural(len(fixed), 'case')} started to pass."


def _run_risks(run: RunBreakdown, cases: list[CaseEnd], where: str) -> Iterator[Risk]:
    if not run.complete:
        yield Risk(level="high", risk=f"Some cases have no result{where}, because of an interruption.")
    elif not run.counts.evaluated:
        yield Risk(level="high", risk=f"No case was evaluated{where}.")
    critical = [case.heading for case in cases if case.fails_as_critical]
    yield from _risk("high", critical, f"with critical priority did not pass{where}")
    for missed in run.missed_thresholds:
        value = "has no score" if missed.value is None else f"is {value_text(missed.metric, missed.value)}"
        bound = bound_text(missed.metric, missed.min or missed.max or 0)
        yield Risk(level="high", risk=f"{missed.title} {value}{where}, against a threshold of {bound}.")
    headings = {case.label: case.heading for case in cases}
    for group in run.failures[:MAX_CATEGORIES]:
        titles = [headings[label] for label in group.cases]
        share = f"{len(titles):,} of {plural(run.counts.evaluated, 'case')}"
        yield Risk(
            level="high" if len(titles) >= max(2, HIGH_RISK_SHARE * run.counts.evaluated) else "medium",
            risk=f"{group.title} in {share}{where}: {_names(titles)}.",
            recommendation=f"Start with {titles[0]} ({one_line(group.messages[0], 200).rstrip('.')}).",
        )
    skipped = [case.heading for case in cases if case.status == "skipped" and causes_of(case)]
    passed = [case.heading for case in cases if case.status == "passed" and causes_of(case)]
    yield from _risk("medium", skipped, f"went wrong{where}, but counted as skipped")
    yield from _risk("low", passed, f"passed{where}, although a step or a repeat did not")


def _comparison_risks(comparison: RunComparison) -> Iterator[Risk]:
    broke, unconfirmed, flaky = (
        [case.title for case in comparison.cases(change)] for change in ("broke", "unconfirmed", "flaky")
    )
    since = min((case.since for case in comparison.cases("broke")), default=0)
    yield from _risk("high", broke, "broke", f"Look at what changed just before run {since}.")
    for trend in comparison.trends:
        if trend.change.judgement == "worse":
            risk = f"{metric_name(trend.metric)} got worse ({delta_text(trend.metric, trend.change.delta)})."
            yield Risk(level="medium" if trend.metric in LATENCIES else "high", risk=risk)
    confirm = "To be sure, use `run --baseline`, which asks new failures again."
    yield from _risk("medium", unconfirmed, "stopped passing, which may be chance", confirm)
    changed = [answer.title for answer in comparison.meaning.changed]
    yield from _risk("medium", changed, "changed in meaning", noun="passing answer")
    yield from _risk("low", flaky, "can hide a regression", noun="flaky case")


def _risk(level: Level, titles: list[str], what: str, advice: str = "", noun: str = "case") -> Iterator[Risk]:
    if titles:
        risk = f"{plural(len(titles), noun)} {what}: {_names(titles)}."
        yield Risk(level=level, risk=risk, recommendation=advice)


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
    answer = run.timing["answer"]
    if (times := answer or run.timing["case"]) and times.p95 >= max(SLOW_MS, LONG_TAIL_FACTOR * times.p50):
        slow, usual = duration_text(times.p95), duration_text(times.p50)
        timed = "answers" if answer else "cases"
        yield f"The slowest {timed} take {slow} or more, against a median of {usual}."


def _names(titles: list[str]) -> str:
    titles = list(dict.fromkeys(titles))
    return _join(titles[:MAX_NAMED] + [f"{len(titles) - MAX_NAMED:,} more"] * (len(titles) > MAX_NAMED))


def _join(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
