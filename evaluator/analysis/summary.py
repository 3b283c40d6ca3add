"""The verdict on a run, with everything it rests on. This is `summary.json`."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pydantic import AwareDatetime, Field

from evaluator.analysis.asking import lacking_tries, questions_spent
from evaluator.analysis.comparison import Changes, Trial
from evaluator.analysis.drift import Drift, find_drift
from evaluator.analysis.gate import Gate
from evaluator.analysis.metrics import Counts, Metric, Pair, count, measure
from evaluator.analysis.thresholds import ThresholdResult, judge_thresholds
from evaluator.analysis.usage import BotUsage, bot_usage
from evaluator.analysis.verdict import Verdict, decide
from evaluator.core.errors import Exit
from evaluator.core.metrics import LATENCIES
from evaluator.log.events import (
    FORMAT,
    CaseEnd,
    CaseHistory,
    CaseKey,
    History,
    JudgeUsage,
    Origin,
    Record,
    Run,
    Shard,
    Try,
)

EXITS = {"passed": Exit.PASSED, "failed": Exit.FAILED, "error": Exit.NOT_EVALUATED}
MAX_CAUSES = 10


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
    # It was filtered, cut short or a shard.
    partial: bool
    cut_short: bool
    # The runs in its history.
    runs: int


class KnownFailures(Record):
    """The cases that are marked so, by how they did in this run."""

    failed: list[str]
    passed: list[str]


class WarmUp(Record):
    # The cases that were asked again, and the questions that this took.
    cases: int
    questions: int
    # The cases whose history is still short, because of the budget or of errors.
    lacking: int


class Undecided(Record):
    """What further tries would have decided, had they been made and answered."""

    cases: list[str] = Field(default_factory=list)
    scores: list[str] = Field(default_factory=list)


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
    # Why tries errored, retried ones included, the commonest cause first.
    errors: list[ErrorCause]
    metrics: dict[str, Metric]
    suites: dict[str, SuiteSummary]
    thresholds: list[ThresholdResult]
    regressed: bool
    # The cases that broke, and the scores that are confirmed to have fallen.
    regressions: list[str]
    worse: list[str]
    # The cases with a new or edited check that is confirmed to fail.
    new_failures: list[str]
    # The cases in which some try broke a prohibition.
    forbidden: list[str]
    known_failures: KnownFailures
    changes: Changes | None
    undecided: Undecided
    baseline: BaselineInfo | None
    # Why nothing could be compared.
    baseline_note: str | None
    # Empty for a pull request, which is not to blame for its base branch.
    drift: Drift
    # A shard has no gate: it passes unless it could not be evaluated.
    shard: Shard | None
    # None where no check went to a judge.
    judge: JudgeUsage | None
    # None where the bot neither streams nor reports its tokens.
    bot: BotUsage | None
    # None where none was asked for.
    warm_up: WarmUp | None
    # The answers are an earlier run's, so the verdict says nothing about the bot as it is now.
    replay: bool

    @property
    def doubtful(self) -> bool:
        """Whether the run passed although there is something to warn of."""
        return self.verdict == "passed" and bool(self.reasons)

    @property
    def slower(self) -> bool:
        return any(self.metrics[name].judgement == "worse" for name in LATENCIES)

    @property
    def alarming(self) -> bool:
        """Whether something is known to be wrong, and not just suspected."""
        drifted = bool(self.drift.broken or self.drift.slides)
        wrong = self.regressed or bool(self.new_failures) or self.slower or drifted
        return self.verdict != "passed" or (self.doubtful and wrong)

    @property
    def recovered(self) -> bool:
        """Whether nothing is wrong or suspected, apart from what has never passed."""
        return not (self.alarming or self.forbidden or (self.changes and self.changes.unconfirmed))

    @property
    def exit_code(self) -> Exit:
        return EXITS[self.verdict]


@dataclass(frozen=True)
class Analysis:
    """What every report is rendered from."""

    run: Run
    summary: Summary
    # The baseline's result for each case that both runs share.
    before: dict[CaseKey, CaseEnd]
    history: History
    # Only for the cases that are broken or have a try that did not pass, which saves memory.
    trials: dict[CaseKey, Trial]
    baseline: Run | None = None

    def whole(self, case: CaseEnd) -> tuple[CaseEnd, CaseEnd | None]:
        """The case and its result in the baseline, with all that their answers hold."""
        old = self.before.get(case.key)
        return self.run.whole(case), self.baseline.whole(old) if self.baseline and old else old

    @cached_property
    def pasts(self) -> dict[CaseKey, CaseHistory]:
        """Each case's history, which ends with this run."""
        return {(past.suite, past.id): past for past in self.history.cases}


def analyse(run: Run, baseline: Baseline) -> Analysis:
    start = run.start
    gate = Gate(run, baseline.run)
    pairs, past, metrics = gate.pairs, gate.past, gate.metrics
    watcher = gate if baseline.run and start.regression != "off" else None
    regressions = watcher.changes.broke if watcher else []
    worse = watcher.worse if watcher and not start.shard else []
    history = gate.history
    drift = Drift()
    if start.regression != "off" and not (start.shard or start.origin.pull_request):
        drift = find_drift(history, {name: shift.runs for name in worse if (shift := metrics[name].recent)})
    suites = _suites(run, pairs, metrics, past)
    scopes: dict[str | None, dict[str, Metric]] = {name: suite.metrics for name, suite in suites.items()}
    thresholds = judge_thresholds(
        run, {None: metrics} | scopes, _comparable(run, gate, baseline.run), history
    )
    unshared = "The baseline evaluated none of these cases as they are now."
    summary = Summary(
        name=start.name,
        verdict="passed",
        reasons=[],
        counts=count(run.cases),
        errors=_causes(run),
        metrics=metrics,
        suites=suites,
        thresholds=[] if start.shard else list(thresholds),
        regressed=bool(regressions or worse),
        regressions=regressions,
        worse=worse,
        new_failures=watcher.new_failures if watcher else [],
        forbidden=[trial.case.label for trial in gate.trials if trial.said_forbidden],
        known_failures=_known_failures(run),
        changes=gate.changes if baseline.run else None,
        undecided=Undecided(cases=watcher.undecided, scores=watcher.in_doubt) if watcher else Undecided(),
        baseline=_described(baseline, gate),
        baseline_note=unshared if baseline.run and run.cases and not pairs else baseline.absence,
        drift=drift,
        shard=start.shard,
        judge=run.end.judge if run.end and run.end.judge != JudgeUsage() else None,
        bot=bot_usage(run.cases),
        warm_up=_warm_up(gate) if start.warm_up else None,
        replay=start.replay,
    )
    summary.verdict, summary.reasons = decide(run, summary)
    before = {trial.case.key: trial.old for trial in gate.trials if trial.old and trial.comparable}
    trials = {
        trial.case.key: trial
        for trial, past in zip(gate.trials, history.cases, strict=False)
        if past.broken or any(attempt.status != "passed" for attempt in trial.case.all_tries)
    }
    return Analysis(run, summary, before, history, trials, baseline.run)


def _comparable(run: Run, gate: Gate, baseline: Run | None) -> set[str]:
    """The suites that the comparison decides on. It cannot say whether a rescored case got worse."""
    if baseline is None or not baseline.complete or run.start.regression != "fail":
        return set()
    rescored = {trial.case.suite for trial in gate.trials if trial.change == "rescored"}
    return {info.name for info in run.start.suites} - rescored


def _causes(run: Run) -> list[ErrorCause]:
    causes = Counter(
        message
        for case in run.cases
        for message in {text for attempt in case.counted_tries for text in _errors(attempt)}
    )
    ranked = sorted(causes.items(), key=lambda cause: (-cause[1], cause[0]))
    return [ErrorCause(message=message, cases=cases) for message, cases in ranked[:MAX_CAUSES]]


def _errors(attempt: Try) -> list[str]:
    return [*attempt.errors, *(fault.message for fault in attempt.retried or ())]


def _known_failures(run: Run) -> KnownFailures:
    marked = [case for case in run.cases if case.known_failure]
    return KnownFailures(
        failed=[case.label for case in marked if case.status == "failed"],
        passed=[case.label for case in marked if case.status == "passed"],
    )


def _warm_up(gate: Gate) -> WarmUp:
    spent = [questions_spent(trial.case, "warm_up") for trial in gate.trials]
    lacking = sum(lacking_tries(trial) > 0 for trial in gate.trials)
    return WarmUp(cases=sum(map(bool, spent)), questions=sum(spent), lacking=lacking)


def _suites(
    run: Run, pairs: list[Pair], whole: dict[str, Metric], past: History | None
) -> dict[str, SuiteSummary]:
    suites = {}
    for info in run.start.suites:
        cases, metrics = [case for case in run.cases if case.suite == info.name], whole
        if len(cases) < len(run.cases):
            own = [pair for pair in pairs if pair[0].suite == info.name]
            metrics = measure(cases, own, past.runs if past else (), len(run.start.suites))
        suites[info.name] = SuiteSummary(counts=count(cases), metrics=metrics, skip_checks=info.skip_checks)
    return suites


def _described(baseline: Baseline, gate: Gate) -> BaselineInfo | None:
    if baseline.run is None or gate.past is None:
        return None
    return BaselineInfo(
        source=baseline.source,
        origin=baseline.run.start.origin,
        started=baseline.run.start.started,
        shared_cases=len(gate.pairs),
        partial=baseline.run.partial,
        runs=max(1, len(gate.past.runs)),
        cut_short=not baseline.run.complete,
    )
