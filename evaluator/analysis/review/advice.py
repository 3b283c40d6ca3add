"""The executive summary, risks, recommendations and insights, computed from the figures."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, Protocol

from evaluator.analysis.formatting import bound_text, delta_text, duration_text, metric_name, value_text
from evaluator.analysis.review.causes import CATEGORIES
from evaluator.analysis.review.series import Comparison
from evaluator.analysis.review.single import Outline, RunReview
from evaluator.checks.library import is_scored
from evaluator.core.metrics import LATENCIES, PASS_RATE
from evaluator.core.text import plural
from evaluator.log.events import Record

Level = Literal["high", "medium", "low"]

# The share of the cases from which one kind of failure is a high risk.
WIDESPREAD = 0.2
# A tag or suite of at least this many cases stands out if it passes this much less often than the run.
MIN_GROUP, LAG = 3, 0.2
# An answer is slow from this many milliseconds, and the tail is long from this multiple of the median.
SLOW, LONG_TAIL = 1000, 3
MAX_CATEGORIES = 4
MAX_NAMED = 3


class Risk(Record):
    level: Level
    risk: str
    recommendation: str


class _Titled(Protocol):
    title: str


def summarise_run(run: RunReview) -> Iterator[str]:
    counts = run.counts
    if not run.complete:
        yield "The run was cut short, so these figures cover only the cases that it finished."
    if not counts.evaluated:
        yield "No case was evaluated."
        return
    rate = value_text(PASS_RATE, run.pass_rate)
    yield f"{counts.passed:,} of {plural(counts.evaluated, 'case')} passed, for a pass rate of {rate}."
    if counts.errored:
        yield f"{counts.errored:,} could not be evaluated, which counts as not passing."
    if run.failures:
        top = run.failures[0]
        yield f"The commonest cause is “{top.title}”, in {plural(len(top.cases), 'case')}."
    if run.missed_thresholds:
        yield f"The run missed {plural(len(run.missed_thresholds), 'threshold')}."


def summarise_comparison(comparison: Comparison) -> Iterator[str]:
    change = comparison.trends[0].change
    if change.judgement is None:
        yield "No case has results in these runs that can be compared."
        return
    size = delta_text(PASS_RATE, change.delta, change.margin)
    moved = f"moved by {size}, which is {change.judgement}" if change.delta else "is unchanged"
    yield f"On {plural(change.shared, 'shared case')}, the pass rate {moved}."
    for word in ("worse", "better"):
        if names := [
            metric_name(one.metric).lower() for one in comparison.trends[1:] if one.change.judgement == word
        ]:
            yield f"{_joined(names).capitalize()} got {word}."
    parts = {
        "confirmed regression": len(comparison.confirmed("regression")),
        "unconfirmed regression": len(comparison.confirmed("regression", False)),
        "fixed case": len(comparison.confirmed("fix")),
        "newly passing case": len(comparison.confirmed("fix", False)),
        "flaky case": len(comparison.changes["flaky"]),
    }
    found = [plural(number, noun) for noun, number in parts.items() if number]
    yield f"The runs show {_joined(found)}." if found else "No case broke, was fixed or is flaky."
    if changed := comparison.meaning.changed:
        yield f"{plural(len(changed), 'passing answer')} changed in meaning."


def ranked(risks: Iterable[Risk]) -> list[Risk]:
    return sorted(risks, key=lambda one: ("high", "medium", "low").index(one.level))


def _risk(level: Level, risk: str, recommendation: str) -> Risk:
    return Risk(level=level, risk=risk, recommendation=recommendation)


def run_risks(run: RunReview) -> Iterator[Risk]:
    if not run.complete:
        yield _risk(
            "high", "The run was cut short, so some cases have no result.", "Run it again to the end."
        )
    elif not run.counts.evaluated:
        yield _risk("high", "No case was evaluated.", "Check the filter, and which cases are skipped.")
    bad = [case for case in run.cases if case.status in {"failed", "errored"}]
    if critical := [case for case in run.cases if case.fails_as_critical]:
        risk = f"{plural(len(critical), 'critical case')} did not pass: {_named(critical)}."
        yield _risk("high", risk, "Put the critical cases right before a release.")
    for one in run.missed_thresholds:
        value = "has no score" if one.value is None else f"is {value_text(one.metric, one.value)}"
        bound = bound_text(one.metric, one.min or one.max or 0)
        risk = f"{one.title} {value}, against a threshold of {bound}."
        yield _risk("high", risk, "Start with the cases that do worst on it.")
    for group in run.failures[:MAX_CATEGORIES]:
        labels = set(group.cases)
        cases = [case for case in bad if case.case in labels]
        level: Level = "high" if len(cases) >= max(2, WIDESPREAD * run.counts.evaluated) else "medium"
        risk = f"{group.title} in {len(cases):,} of {plural(run.counts.evaluated, 'case')}: {_named(cases)}."
        yield _risk(level, risk, CATEGORIES[group.category].remedy)
    if hidden := [case for case in run.cases if case.status == "skipped" and case.causes]:
        risk = f"{plural(len(hidden), 'case')} went wrong and then counted as skipped: {_named(hidden)}."
        yield _risk("medium", f"{risk} The pass rate leaves such cases out.", _remedy(run, "skipped"))
    if run.with_warnings:
        risk = f"{plural(run.with_warnings, 'case')} passed although a step or a repeat did not."
        yield _risk("low", risk, _remedy(run, "passed"))


def _remedy(run: RunReview, status: str) -> str:
    causes = Counter(cause.category for case in run.cases if case.status == status for cause in case.causes)
    return CATEGORIES[causes.most_common(1)[0][0]].remedy


def comparison_risks(comparison: Comparison) -> Iterator[Risk]:
    if broke := comparison.confirmed("regression"):
        risk = f"{plural(len(broke), 'case')} broke: {_named(broke)}."
        yield _risk("high", risk, f"Look at what changed just before run {min(one.since for one in broke)}.")
    for trend in comparison.trends:
        if trend.change.judgement == "worse":
            risk = f"{metric_name(trend.metric)} got worse ({delta_text(trend.metric, trend.change.delta)})."
            level: Level = "medium" if trend.metric in LATENCIES else "high"
            yield _risk(level, risk, "Find the run in which it moved, and what changed in the bot then.")
    if doubtful := comparison.confirmed("regression", False):
        risk = f"{plural(len(doubtful), 'case')} stopped passing, which may be chance: {_named(doubtful)}."
        yield _risk("medium", risk, "Run with --baseline, which asks new failures again.")
    if changed := comparison.meaning.changed:
        risk = f"{plural(len(changed), 'passing answer')} changed in meaning: {_named(changed)}."
        remedy = (
            "Find out whether the bot's model or documents changed, and tighten the checks that missed it."
        )
        yield _risk("medium", risk, remedy)
    if flaky := comparison.changes["flaky"]:
        risk = f"{plural(len(flaky), 'flaky case')} can hide a breakage: {_named(flaky)}."
        yield _risk("low", risk, "Loosen checks that depend on wording, or lower the bot's temperature.")


def series_risks(runs: Sequence[Outline], comparison: Comparison) -> Iterator[Risk]:
    """For `compare`, which has no other account of the last run's failures."""
    if not runs[-1].complete:
        yield _risk(
            "high", "The last run was cut short, so some cases have no result.", "Run it again to the end."
        )
    if errored := comparison.changes["errored"]:
        risk = f"{plural(len(errored), 'case')} could not be evaluated in the last run: {_named(errored)}."
        yield _risk("high", risk, "See the causes with analyze --failures, and run again.")
    if failing := comparison.changes["still_failing"]:
        risk = f"{plural(len(failing), 'case')} kept failing: {_named(failing)}."
        yield _risk("medium", risk, "Correct the bot, or the case if it expects the wrong thing.")
    unseen = [one for kind in ("new", "edited", "rescored") for one in comparison.changes[kind]]
    if failed := [one for one in unseen if one.results[-1] == "failed"]:
        risk = f"{plural(len(failed), 'case')} failed with nothing to compare it with: {_named(failed)}."
        yield _risk("medium", risk, "See the causes with analyze --failures.")


def insights(run: RunReview) -> Iterator[str]:
    """Patterns, which are worth a look and prove nothing."""
    for noun, groups in (("suite", run.suites), ("tag", run.tags)):
        weakest = next((one for one in groups if one.counts.evaluated >= MIN_GROUP), None)
        if weakest and weakest.pass_rate is not None and weakest.pass_rate <= (run.pass_rate or 0) - LAG:
            rate = value_text(PASS_RATE, weakest.pass_rate)
            size = plural(weakest.counts.evaluated, "case")
            yield f"The {noun} “{weakest.name}” does worst: {rate} of {size}."
    graded = [one for one in run.dimensions if is_scored(one.name)]
    if len(graded) > 1 and (lowest := min(graded, key=lambda one: one.pass_rate or 0)).pass_rate != 1:
        rate = value_text(PASS_RATE, lowest.pass_rate)
        yield f"{metric_name(lowest.name)} is the weakest verdict dimension, at {rate}."
    if run.steps and (failures := run.steps[0].counts.failed + run.steps[0].counts.errored) > 1:
        step = run.steps[0]
        yield f"The step “{step.name}” went wrong most: {failures:,} of {step.counts.evaluated:,} times."
    answer, first = run.timing.answer, run.timing.first_token
    if (times := answer or run.timing.case) and times.p95 >= max(SLOW, LONG_TAIL * times.p50):
        slow, usual = duration_text(times.p95), duration_text(times.p50)
        timed = "answers" if answer else "cases"
        yield f"The slowest {timed} take {slow} or more, against a median of {usual}."
    if answer and first and first.p50 >= max(SLOW, answer.p50 / 2):
        wait, whole = duration_text(first.p50), duration_text(answer.p50)
        yield f"Most of the wait comes before the first token: {wait} of {whole}, at the median."
    if run.counts.skipped:
        yield f"The pass rate leaves out {plural(run.counts.skipped, 'skipped case')}."


def _named(cases: Sequence[_Titled]) -> str:
    titles = list(dict.fromkeys(one.title for one in cases))
    return _joined(
        [*titles[:MAX_NAMED], *([f"{len(titles) - MAX_NAMED:,} more"] if titles[MAX_NAMED:] else [])]
    )


def _joined(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
