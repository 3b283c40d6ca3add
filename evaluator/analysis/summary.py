"""`analyse` sums up a run against its baseline. Every report is rendered from its `Analysis`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evaluator.analysis import verdict
from evaluator.analysis.causes import Group, group_by_cause
from evaluator.analysis.comparison import CaseComparison
from evaluator.analysis.drift import Drift, find_drift
from evaluator.analysis.edits import propose
from evaluator.analysis.failures import Failure, find_failures
from evaluator.analysis.gate import Gate
from evaluator.analysis.metrics import Metric, count, measure
from evaluator.analysis.reruns import missing_history, questions_spent
from evaluator.analysis.sources import source_changes
from evaluator.analysis.stats import percentile
from evaluator.analysis.thresholds import check_thresholds
from evaluator.log.events import CaseEnd, CaseHistory, CaseKey, History, JudgeUsage, Run

MAX_ERROR_CAUSES = 10


@dataclass(frozen=True)
class Baseline:
    """The run to compare with, or the reason why there is none."""

    run: Run | None = None
    # Where it came from, such as a path.
    source: str = ""
    absence: str | None = None


@dataclass(frozen=True)
class Analysis:
    run: Run
    summary: verdict.Summary
    # The baseline's result for each case that both runs share.
    before: dict[CaseKey, CaseEnd]
    history: History
    # To save memory, only for the cases that are broken or have a try that did not pass.
    comparisons: dict[CaseKey, CaseComparison]
    baseline: Run | None = None
    # Each failure is in one group. Both lists begin with what decided the verdict.
    failures: Sequence[Failure] = ()
    groups: Sequence[Group] = ()
    # Where a reader finds the run, for the commands that the reports suggest.
    location: str = "RUN"

    def load_full(self, case: CaseEnd) -> tuple[CaseEnd, CaseEnd | None]:
        """The case and its result in the baseline, with their answers at full length."""
        previous = self.before.get(case.key)
        return self.run.load_full(case), self.baseline.load_full(
            previous
        ) if self.baseline and previous else previous

    @cached_property
    def case_histories(self) -> dict[CaseKey, CaseHistory]:
        """Each ends with this run."""
        return {(case.suite, case.id): case for case in self.history.cases}


def analyse(run: Run, baseline: Baseline) -> Analysis:
    gate = Gate(run, baseline.run)
    history = gate.history
    summary = _summarise(run, baseline, gate, history)
    summary.verdict, summary.reasons = verdict.decide(run, summary)
    before = {item.case.key: item.previous for item in gate.comparisons if item.previous and item.pair}
    comparisons = {
        comparison.case.key: comparison
        for comparison, case_history in zip(gate.comparisons, history.cases, strict=False)
        if case_history.broken or any(attempt.status != "passed" for attempt in comparison.case.all_tries)
    }
    failures = find_failures(run, summary, comparisons)
    analysis = Analysis(run, summary, before, history, comparisons, baseline.run, failures)
    groups = group_by_cause(failures, run.cases, analysis.load_full)
    summary.causes = [group.cause for group in groups]
    summary.proposals = [propose(*analysis.load_full(failure.case)) for failure in failures]
    return replace(analysis, groups=groups)


def _summarise(run: Run, baseline: Baseline, gate: Gate, history: History) -> verdict.Summary:
    """Everything but the verdict and its reasons."""
    start, metrics = run.start, gate.metrics
    gated = baseline.run is not None and start.regression != "off"
    regressions = gate.changes.broke if gated else []
    worse = gate.worse if gated and not start.shard else []
    drift = Drift()
    if start.regression != "off" and not (start.shard or start.origin.pull_request):
        drift = find_drift(history, {name: recent.runs for name in worse if (recent := metrics[name].recent)})
    suites = _suites(run, gate)
    scopes: dict[str | None, dict[str, Metric]] = {name: suite.metrics for name, suite in suites.items()}
    thresholds = check_thresholds(
        run, {None: metrics} | scopes, _gated_suites(run, gate, baseline.run), history
    )
    undecided = verdict.Undecided(cases=gate.undecided_cases, scores=gate.undecided_scores) if gated else None
    nothing_shared = "The baseline evaluated none of these cases as they are now."
    return verdict.Summary(
        name=start.name,
        verdict="passed",
        reasons=[],
        counts=count(run.cases),
        errors=_error_causes(run),
        metrics=metrics,
        suites=suites,
        thresholds=[] if start.shard else list(thresholds),
        regressed=bool(regressions or worse),
        regressions=regressions,
        worse=worse,
        new_failures=gate.new_failures if gated else [],
        forbidden=[comparison.case.label for comparison in gate.comparisons if comparison.said_forbidden],
        known_failures=_known_failures(run),
        changes=gate.changes if baseline.run else None,
        sources=source_changes(gate.pairs),
        undecided=undecided or verdict.Undecided(),
        baseline=_baseline_info(baseline.run, baseline.source, gate) if baseline.run else None,
        baseline_note=nothing_shared if baseline.run and run.cases and not gate.pairs else baseline.absence,
        drift=drift,
        shard=start.shard,
        judge=run.end.judge if run.end and run.end.judge != JudgeUsage() else None,
        bot=_bot_usage(run),
        warm_up=_warm_up(gate) if start.warm_up else None,
        replay=start.replay,
    )


def _gated_suites(run: Run, gate: Gate, baseline: Run | None) -> set[str]:
    """The suites that the baseline decides on. It cannot say whether a case with a new scorer got worse."""
    if baseline is None or not baseline.complete or run.start.regression != "fail":
        return set()
    rescored = {comparison.case.suite for comparison in gate.comparisons if comparison.change == "rescored"}
    return {info.name for info in run.start.suites} - rescored


def _error_causes(run: Run) -> list[verdict.ErrorCause]:
    causes: Counter[str] = Counter()
    for case in run.cases:
        tries = case.counted_tries
        retried = {fault.message for attempt in tries for fault in attempt.retried or ()}
        causes.update(retried.union(*(attempt.errors for attempt in tries)))
    ranked = sorted(causes.items(), key=lambda cause: (-cause[1], cause[0]))
    return [verdict.ErrorCause(message=message, cases=cases) for message, cases in ranked[:MAX_ERROR_CAUSES]]


def _known_failures(run: Run) -> verdict.KnownFailures:
    marked = [case for case in run.cases if case.known_failure]
    return verdict.KnownFailures(
        failed=[case.label for case in marked if case.status == "failed"],
        passed=[case.label for case in marked if case.status == "passed"],
    )


def _warm_up(gate: Gate) -> verdict.WarmUp:
    spent = [questions_spent(comparison.case, "warm_up") for comparison in gate.comparisons]
    lacking = sum(missing_history(comparison) > 0 for comparison in gate.comparisons)
    return verdict.WarmUp(cases=sum(map(bool, spent)), questions=sum(spent), lacking=lacking)


def _bot_usage(run: Run) -> verdict.BotUsage | None:
    turns = [turn for case in run.cases for attempt in (case, *case.tries) for turn in attempt.turns]
    inputs = [turn.input_tokens for turn in turns if turn.input_tokens is not None]
    outputs = [turn.output_tokens for turn in turns if turn.output_tokens is not None]
    times = [turn.first_text_ms / 1000 for turn in turns if turn.first_text_ms is not None]
    if not (inputs or outputs or times):
        return None
    return verdict.BotUsage(
        input_tokens=sum(inputs) if inputs else None,
        output_tokens=sum(outputs) if outputs else None,
        first_text_p50=round(percentile(times, 0.5), 4) if times else None,
        first_text_p95=round(percentile(times, 0.95), 4) if times else None,
    )


def _suites(run: Run, gate: Gate) -> dict[str, verdict.SuiteSummary]:
    suites, pairs = {}, gate.pairs
    for info in run.start.suites:
        cases, metrics = [case for case in run.cases if case.suite == info.name], gate.metrics
        if len(cases) < len(run.cases):
            own = [pair for pair in pairs if pair[0].suite == info.name]
            metrics = measure(cases, own, gate.past_runs, len(run.start.suites))
        suites[info.name] = verdict.SuiteSummary(
            counts=count(cases), metrics=metrics, skip_checks=info.skip_checks
        )
    return suites


def _baseline_info(baseline: Run, source: str, gate: Gate) -> verdict.BaselineInfo:
    return verdict.BaselineInfo(
        source=source,
        origin=baseline.start.origin,
        started=baseline.start.started,
        shared_cases=len(gate.pairs),
        partial=baseline.partial,
        runs=max(1, len(gate.past_runs)),
        cut_short=not baseline.complete,
    )
