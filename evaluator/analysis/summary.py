"""The verdict on a run, with everything it rests on. This is `summary.json`."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pydantic import AwareDatetime, Field

from evaluator.analysis.comparison import Changes
from evaluator.analysis.drift import Drift, find_drift
from evaluator.analysis.gate import Gate
from evaluator.analysis.history import extended
from evaluator.analysis.metrics import Counts, Metric, Pair, count, measure
from evaluator.analysis.odds import runs_needed
from evaluator.analysis.thresholds import ThresholdResult, judge_thresholds
from evaluator.analysis.usage import BotUsage, bot_usage
from evaluator.analysis.verdict import Verdict, decide
from evaluator.core.errors import Exit
from evaluator.core.events import (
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
)
from evaluator.core.metrics import LATENCIES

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
    # The runs in its history, and how many a case of a noisy bot must have passed to be named if it breaks.
    runs: int
    runs_needed: int | None
    # No case has been seen to both pass and fail.
    deterministic: bool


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
    # Why cases errored, the commonest cause first.
    errors: list[ErrorCause]
    metrics: dict[str, Metric]
    suites: dict[str, SuiteSummary]
    thresholds: list[ThresholdResult]
    regressed: bool
    # The cases that broke, and the scores that are confirmed to have fallen.
    regressions: list[str]
    worse: list[str]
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
    # The answers are an earlier run's, so the verdict says nothing about the bot as it is now.
    replay: bool

    @property
    def doubtful(self) -> bool:
        """Whether the run passed although something broke, drifted, slowed down or newly fails."""
        return self.verdict == "passed" and bool(self.reasons)

    @property
    def slower(self) -> bool:
        return any(self.metrics[name].judgement == "worse" for name in LATENCIES)

    @property
    def alarming(self) -> bool:
        """Whether something is known to be wrong, and not just suspected."""
        drifted = bool(self.drift.broken or self.drift.slides)
        return self.verdict != "passed" or (self.doubtful and (self.regressed or self.slower or drifted))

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
    gate = Gate(run, baseline.run) if baseline.run else None
    pairs, past = (gate.pairs, gate.history) if gate else ([], None)
    metrics = gate.metrics if gate else measure(run.cases, [])
    watcher = gate if start.regression != "off" else None
    regressions = watcher.changes.broke if watcher else []
    worse = watcher.worse if watcher and not start.shard else []
    history = extended(run, past, metrics, set(regressions))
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
        changes=gate.changes if gate else None,
        undecided=Undecided(cases=watcher.unasked, scores=watcher.in_doubt) if watcher else Undecided(),
        baseline=_described(run, baseline, gate),
        baseline_note=unshared if baseline.run and run.cases and not pairs else baseline.absence,
        drift=drift,
        shard=start.shard,
        judge=run.end.judge if run.end and run.end.judge != JudgeUsage() else None,
        bot=bot_usage(run.cases),
        replay=start.replay,
    )
    summary.verdict, summary.reasons = decide(run, summary)
    return Analysis(run, summary, {case.key: old for case, old in pairs}, history, baseline.run)


def _comparable(run: Run, gate: Gate | None, baseline: Run | None) -> set[str]:
    """The suites that the comparison decides on.

    It cannot say whether a rescored case got worse, nor whether one that a partial baseline lacks is new.
    """
    if gate is None or baseline is None or run.start.regression != "fail":
        return set()
    unknown = {*gate.changes.rescored, *(gate.changes.new if baseline.partial else ())}
    return {case.suite for case, _ in gate.pairs} - {one.suite for one in run.cases if one.label in unknown}


def _causes(run: Run) -> list[ErrorCause]:
    causes = Counter(
        message
        for case in run.cases
        for message in {text for one in case.counted_tries for text in one.errors}
    )
    ranked = sorted(causes.items(), key=lambda cause: (-cause[1], cause[0]))
    return [ErrorCause(message=message, cases=cases) for message, cases in ranked[:MAX_CAUSES]]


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


def _described(run: Run, baseline: Baseline, gate: Gate | None) -> BaselineInfo | None:
    if baseline.run is None or gate is None:
        return None
    return BaselineInfo(
        source=baseline.source,
        origin=baseline.run.start.origin,
        started=baseline.run.start.started,
        shared_cases=len(gate.trials),
        partial=baseline.run.partial,
        runs=max(1, len(gate.history.runs)),
        runs_needed=runs_needed(run.whole_size, run.start.repeat, run.start.confirm),
        deterministic=gate.steady,
    )
