"""The verdict on a run, with everything it rests on. This is `summary.json`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import AwareDatetime

from evaluator.analysis.comparison import Changes, classify, pair_up
from evaluator.analysis.drift import Drift, find_drift
from evaluator.analysis.figures import metric_name, value_text
from evaluator.analysis.history import extended
from evaluator.analysis.metrics import Counts, Metric, Pair, count, measure
from evaluator.core.errors import Exit
from evaluator.core.events import (
    FORMAT,
    CaseEnd,
    CaseKey,
    History,
    JudgeUsage,
    Origin,
    Record,
    Run,
    Shard,
    SuiteInfo,
    Threshold,
)
from evaluator.core.metrics import PASS_RATE
from evaluator.core.text import plural

Verdict = Literal["passed", "failed", "error"]

MAX_CAUSES = 10

_BELOW = "is below its threshold", "are below their thresholds"
_ABOVE = "is above its threshold", "are above their thresholds"
_UNSCORED = "has a threshold but no score", "have thresholds but no score"


@dataclass(frozen=True)
class Baseline:
    """The run to compare with, or the reason why there is none."""

    run: Run | None = None
    # Where it came from, such as a path.
    source: str = ""
    absence: str | None = None


class BaselineInfo(Record):
    source: str
    origin: Origin
    started: AwareDatetime | None
    shared_cases: int


class ThresholdResult(Threshold):
    value: float | None
    met: bool
    # True for the pass rate of 100% that applies where the spec gives none.
    implied: bool = False


class ErrorCause(Record):
    message: str
    cases: int


class SuiteSummary(Record):
    counts: Counts
    metrics: dict[str, Metric]
    skip_checks: list[str]


class Summary(Record):
    format: int = FORMAT
    name: str
    verdict: Verdict
    # What decided the verdict, as clauses.
    reasons: list[str]
    counts: Counts
    # Why cases errored, the commonest cause first.
    errors: list[ErrorCause]
    metrics: dict[str, Metric]
    suites: dict[str, SuiteSummary]
    thresholds: list[ThresholdResult]
    regressed: bool
    regressions: list[str]
    changes: Changes | None
    baseline: BaselineInfo | None
    # Why nothing could be compared.
    baseline_note: str | None
    # Empty for a pull request, which is not to blame for its base branch.
    drift: Drift
    # A shard has no gate: it passes unless it could not be evaluated.
    shard: Shard | None
    # None where no check went to a judge.
    judge: JudgeUsage | None

    @property
    def doubtful(self) -> bool:
        """Whether the run passed although something broke or drifted."""
        return self.verdict == "passed" and bool(self.reasons)

    @property
    def exit_code(self) -> Exit:
        return {"passed": Exit.PASSED, "failed": Exit.FAILED, "error": Exit.NOT_EVALUATED}[self.verdict]


@dataclass(frozen=True)
class Analysis:
    """What every report is rendered from."""

    run: Run
    summary: Summary
    # The baseline's result for each case that both runs share.
    before: dict[CaseKey, CaseEnd]
    history: History


def analyse(run: Run, baseline: Baseline) -> Analysis:
    pairs = pair_up(run, baseline.run) if baseline.run else []
    changes = classify(run, baseline.run, pairs) if baseline.run else None
    metrics = measure(run.cases, pairs)
    suites = {info.name: _suite(info, run, pairs) for info in run.start.suites}
    comparable = {case.suite for case, _ in pairs} if run.start.regression == "fail" else set()
    # The comparison cannot say whether these got worse.
    rescored = set(changes.rescored if changes else ())
    comparable -= {case.suite for case in run.cases if case.label in rescored}
    shard, watching = run.start.shard, run.start.regression != "off"
    thresholds = [] if shard else list(_judge_thresholds(run, metrics, suites, comparable))
    regressions = changes.broke if changes and watching else []
    history = extended(run, baseline.run, set(regressions))
    drift = find_drift(history) if watching and not (shard or run.start.origin.pull_request) else Drift()
    counts = count(run.cases)
    errors = list(_errors(run, counts, changes))
    verdict: Verdict
    if errors or shard:
        verdict, reasons = "error" if errors else "passed", errors
    else:
        verdict, reasons = _verdict(run, counts, thresholds, regressions)
        reasons += _drift(drift, regressions)
    unshared = "The baseline evaluated none of these cases as they are now."
    summary = Summary(
        name=run.start.name,
        verdict=verdict,
        reasons=reasons,
        counts=counts,
        errors=_causes(run),
        metrics=metrics,
        suites=suites,
        thresholds=thresholds,
        regressed=bool(regressions),
        regressions=regressions,
        changes=changes,
        baseline=_described(baseline, len(pairs)),
        baseline_note=unshared if baseline.run and run.cases and not pairs else baseline.absence,
        drift=drift,
        shard=shard,
        judge=run.end.judge if run.end and run.end.judge != JudgeUsage() else None,
    )
    return Analysis(run, summary, {case.key: old for case, old in pairs}, history)


def _causes(run: Run) -> list[ErrorCause]:
    causes = Counter(
        message
        for case in run.cases
        for message in {text for one in case.counted_tries for text in one.errors}
    )
    ranked = sorted(causes.items(), key=lambda cause: (-cause[1], cause[0]))
    return [ErrorCause(message=message, cases=cases) for message, cases in ranked[:MAX_CAUSES]]


def _suite(info: SuiteInfo, run: Run, pairs: list[Pair]) -> SuiteSummary:
    cases = [case for case in run.cases if case.suite == info.name]
    metrics = measure(cases, [pair for pair in pairs if pair[0].suite == info.name])
    return SuiteSummary(counts=count(cases), metrics=metrics, skip_checks=info.skip_checks)


def _described(baseline: Baseline, shared: int) -> BaselineInfo | None:
    if baseline.run is None:
        return None
    start = baseline.run.start
    return BaselineInfo(
        source=baseline.source, origin=start.origin, started=start.started, shared_cases=shared
    )


def _judge_thresholds(
    run: Run, metrics: dict[str, Metric], suites: dict[str, SuiteSummary], comparable: set[str]
) -> Iterator[ThresholdResult]:
    given = run.start.thresholds
    for threshold in (*_implied(given, suites, comparable), *given):
        scope = metrics if threshold.suite is None else suites[threshold.suite].metrics
        value = scope[threshold.metric].value if threshold.metric in scope else None
        met = (
            value is not None
            and (threshold.min is None or value >= round(threshold.min, 9))
            and (threshold.max is None or value <= threshold.max)
        )
        yield ThresholdResult(**dict(threshold), value=value, met=met, implied=threshold not in given)


def _implied(
    given: list[Threshold], suites: dict[str, SuiteSummary], comparable: set[str]
) -> list[Threshold]:
    """Every case must pass in a suite that neither a pass rate nor the comparison governs."""
    rated = {threshold.suite for threshold in given if threshold.metric == PASS_RATE}
    if None in rated:
        return []
    ungoverned = [name for name in suites if name not in rated | comparable]
    if len(ungoverned) == len(suites):
        return [Threshold(metric=PASS_RATE, min=1)]
    return [
        Threshold(metric=PASS_RATE, suite=name, min=1) for name in ungoverned if suites[name].counts.evaluated
    ]


def _verdict(
    run: Run, counts: Counts, thresholds: list[ThresholdResult], regressions: list[str]
) -> tuple[Verdict, list[str]]:
    broke = [f"{plural(len(regressions), 'case')} broke"] if regressions else []
    critical = sum(case.priority == "critical" and case.status in {"failed", "errored"} for case in run.cases)
    misses = [f"{plural(critical, 'critical case')} did not pass"] if critical else []
    misses += _misses([threshold for threshold in thresholds if not threshold.met], counts)
    if misses or (regressions and run.start.regression == "fail"):
        return "failed", broke + misses
    return "passed", broke


def _drift(drift: Drift, regressions: list[str]) -> Iterator[str]:
    if lasting := len(set(drift.broken) - set(regressions)):
        yield f"{plural(lasting, 'case')} broke earlier and did not recover"
    for slide in drift.slides:
        before, now = (value_text(slide.metric, value) for value in (slide.before, slide.now))
        yield f"{metric_name(slide.metric).lower()} has drifted from {before} to {now}"


def _errors(run: Run, counts: Counts, changes: Changes | None) -> Iterator[str]:
    whole = run.start.shard is None
    if run.end and (missing := run.end.missing_shards):
        listed = ", ".join(map(str, missing[:MAX_CAUSES])) + (", …" if len(missing) > MAX_CAUSES else "")
        subject, verb = ("shard", "is") if len(missing) == 1 else ("shards", "are")
        yield f"{subject} {listed} of {run.end.shards} {verb} missing"
    elif not run.complete:
        yield f"the run was cut short after {len(run.cases):,} of {plural(run.planned, 'case')}"
    elif whole and not counts.evaluated:
        yield "no case was run"
    if counts.errored > run.start.max_errors or (whole and 0 < counts.errored == counts.evaluated):
        yield f"{counts.errored:,} of {plural(counts.evaluated, 'case')} could not be evaluated"
    if run.end and any(fault.kind != "shard" for fault in run.end.faults):
        yield "a tear-down hook failed"
    if whole and changes and changes.unconfirmed and run.start.regression == "fail":
        # Asking again gave no answers, and the comparison may be all that guards these cases.
        yield f"{plural(len(changes.unconfirmed), 'new failure')} could not be confirmed"


def _misses(missed: list[ThresholdResult], counts: Counts) -> Iterator[str]:
    """One clause for each way of missing a threshold."""
    if any(threshold.implied for threshold in missed):
        bad = counts.failed + counts.errored
        yield (
            f"{bad:,} of {plural(counts.evaluated, 'case')} did not pass"
            if bad
            else "not every repeat passed"
        )
    groups: dict[tuple[str, str], list[str]] = {}
    for threshold in missed:
        if not threshold.implied:
            wording = _UNSCORED if threshold.value is None else _BELOW if threshold.max is None else _ABOVE
            where = f" in {threshold.suite}" if threshold.suite else ""
            groups.setdefault(wording, []).append(metric_name(threshold.metric).lower() + where)
    for (one, several), names in groups.items():
        subject = " and ".join(names) if len(names) < 3 else f"{len(names)} scores"
        yield f"{subject} {one if len(names) == 1 else several}"
