"""The verdict on a run, and the `Summary` of everything it rests on, which is `summary.json`."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import AwareDatetime, Field

from evaluator.analysis.comparison import Changes
from evaluator.analysis.drift import Drift
from evaluator.analysis.edits import Proposal
from evaluator.analysis.formatting import metric_name, value_text
from evaluator.analysis.metrics import Counts, Metric, count
from evaluator.analysis.recent import has_frequent_errors
from evaluator.analysis.sources import SourceChange
from evaluator.analysis.thresholds import ThresholdResult
from evaluator.core.cases import Record
from evaluator.core.errors import Exit
from evaluator.core.metrics import ERROR_RATE, LATENCIES
from evaluator.core.text import plural
from evaluator.log.events import BRANCH_EVENTS, FORMAT, JudgeUsage, Origin, Run, Shard

RunVerdict = Literal["passed", "failed", "error"]

EXITS = {"passed": Exit.PASSED, "failed": Exit.FAILED, "error": Exit.NOT_EVALUATED}
MAX_SHARDS_NAMED = 10

_BELOW = "is below its threshold", "are below their thresholds"
_ABOVE = "is above its threshold", "are above their thresholds"
_UNSCORED = "has a threshold but no score", "have thresholds but no score"


class BaselineInfo(Record):
    source: str
    origin: Origin
    started: AwareDatetime | None
    shared_cases: int
    # It was filtered, interrupted or a shard.
    partial: bool
    cut_short: bool
    # The runs in its history.
    runs: int


class KnownFailures(Record):
    """The cases that are marked as known failures, by their result in this run."""

    failed: list[str]
    passed: list[str]


class WarmUp(Record):
    # The cases that were asked again, and the questions that this took.
    cases: int
    questions: int
    # The cases whose history is still short, because of the budget or of errors.
    lacking: int


class Undecided(Record):
    """What needed extra tries that could not be made, or that errored."""

    cases: list[str] = Field(default_factory=list)
    scores: list[str] = Field(default_factory=list)


class ErrorCause(Record):
    message: str
    cases: int


class Cause(Record):
    """What some failures have in common."""

    # A sentence without its full stop.
    title: str
    kind: str
    # False for failures that this run did not bring, and that did not decide its verdict.
    is_news: bool
    cases: list[str]
    # What most of the cases share, each with the number of them.
    tags: dict[str, int]
    documents: dict[str, int]
    # What else is wrong in most of them.
    also: list[str]


class BotUsage(Record):
    # Of every logged try, extra ones included.
    input_tokens: int | None
    output_tokens: int | None
    # In seconds, over the streamed turns.
    first_text_p50: float | None
    first_text_p95: float | None


class SuiteSummary(Record):
    counts: Counts
    metrics: dict[str, Metric]
    skip_checks: list[str]


class Summary(Record):
    format: int = FORMAT
    name: str
    verdict: RunVerdict
    # What decided the verdict, as clauses.
    reasons: list[str]
    # Why cases did not pass. What decided the verdict comes first.
    causes: list[Cause] = Field(default_factory=list)
    # What `accept` would do about each of them.
    proposals: list[Proposal] = Field(default_factory=list)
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
    # The documents that came into the answers' sources, or went from them. The most lost comes first.
    sources: list[SourceChange] = Field(default_factory=list)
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
    # None without a warm-up.
    warm_up: WarmUp | None
    # The answers are an earlier run's, so the verdict says nothing about the bot as it is now.
    replay: bool

    @property
    def has_warnings(self) -> bool:
        """Whether the run passed although there is something to warn of."""
        return self.verdict == "passed" and bool(self.reasons)

    @property
    def slower(self) -> bool:
        return any(self.metrics[name].judgement == "worse" for name in LATENCIES)

    @property
    def has_confirmed_problem(self) -> bool:
        drifted = bool(self.drift.broken or self.drift.slides)
        wrong = self.regressed or bool(self.new_failures) or self.slower or drifted
        return self.verdict != "passed" or (self.has_warnings and wrong)

    @property
    def recovered(self) -> bool:
        """Whether nothing is wrong or suspected, apart from cases that have never passed."""
        return not (
            self.has_confirmed_problem or self.forbidden or (self.changes and self.changes.unconfirmed)
        )

    @property
    def maybe_intended(self) -> set[str]:
        """The failures that a change of the bot may have brought on purpose.

        Not those of the baseline, nor those of a check that this change wrote: accepting would undo that.
        """
        others = {*self.new_failures, *(self.changes.still_failing if self.changes else ())}
        return {label for cause in self.causes if cause.is_news for label in cause.cases} - others

    @property
    def exit_code(self) -> Exit:
        return EXITS[self.verdict]


def decide(run: Run, summary: Summary) -> tuple[RunVerdict, list[str]]:
    """The verdict and its reasons, from the other fields of the summary."""
    regressions = [f"{plural(len(summary.regressions), 'case')} broke"] if summary.regressions else []
    if regressions and (more := len(summary.undecided.cases)):
        regressions[0] += f" and {more:,} more stopped passing"
    if errors := list(_errors(run, summary)):
        return "error", errors + regressions
    if summary.shard:
        return "passed", []
    if summary.worse:
        regressions.append(
            _clause([metric_name(name).lower() for name in summary.worse], "got worse", "got worse")
        )
    if summary.new_failures:
        regressions.append(f"{plural(len(summary.new_failures), 'case')} failed a new or edited check")
    critical = sum(case.fails_as_critical for case in run.cases)
    missed = [f"{plural(critical, 'critical case')} did not pass"] if critical else []
    missed += _missed_thresholds(run, summary)
    # An earlier break fails only a run of the base branch itself. Only the Action logs such an event.
    still_broken = run.start.origin.event in BRANCH_EVENTS and not set(summary.drift.broken).isdisjoint(
        case.label for case in run.cases
    )
    failed = bool(missed) or (run.start.regression == "fail" and bool(regressions or still_broken))
    reasons = regressions + missed
    unmarked = [case for case in run.cases if not case.known_failure and case.status != "skipped"]
    # In the other modes, a run in which nothing passed has failed already, unless `pass_rate` is 0.
    needs_a_pass = run.start.regression == "fail" if unmarked else not summary.counts.learning
    if needs_a_pass and not (failed or any(case.status == "passed" for case in unmarked)):
        failed = True
        reasons.append("no case passed" if unmarked else "every case is marked as a known failure")
    if run.start.regression != "off" and summary.slower:
        reasons.append("latency got worse")
    reasons += _drift(summary)
    return ("failed", reasons) if failed else ("passed", [*reasons, *_warnings(run, summary)])


def _missed_thresholds(run: Run, summary: Summary) -> Iterator[str]:
    """One clause for each way of missing a threshold."""
    missed = [threshold for threshold in summary.thresholds if not threshold.met]
    if any(threshold.implied for threshold in missed):
        counts = count(case for case in run.cases if not case.known_failure)
        if not_passed := counts.failed + counts.errored:
            yield f"{not_passed:,} of {plural(counts.evaluated, 'case')} did not pass"
        else:
            yield "not every repeat passed"
    groups: dict[tuple[str, str], list[str]] = {}
    for threshold in missed:
        if not threshold.implied:
            wording = _UNSCORED if threshold.value is None else _BELOW if threshold.max is None else _ABOVE
            where = f" in {threshold.suite}" if threshold.suite else ""
            groups.setdefault(wording, []).append(metric_name(threshold.metric).lower() + where)
    for wording, names in groups.items():
        yield _clause(names, *wording)


def _clause(names: Sequence[str], for_one: str, for_several: str) -> str:
    subject = " and ".join(names) if len(names) < 3 else f"{len(names)} scores"
    return f"{subject} {for_one if len(names) == 1 else for_several}"


def _warnings(run: Run, summary: Summary) -> Iterator[str]:
    """What does not fail the run, but turns its heading into a warning."""
    reported = {*summary.regressions, *summary.new_failures, *summary.drift.broken}
    if learning := summary.counts.learning:
        yield f"{plural(learning, 'case')} {'is' if learning == 1 else 'are'} only learning the usual facts"
    if forbidden := len(set(summary.forbidden) - reported):
        yield f"something forbidden appeared in {plural(forbidden, 'case')}"
    if changes := summary.changes:
        if changes.unconfirmed and run.start.regression != "off":
            yield f"{plural(len(changes.unconfirmed), 'new failure')} cannot be confirmed yet"
        if failing := len(set(changes.still_failing) - reported):
            yield f"{plural(failing, 'case')} failed in the baseline too"
    if ERROR_RATE not in summary.worse and has_frequent_errors(run.cases):
        yield f"{value_text(ERROR_RATE, summary.metrics[ERROR_RATE].value)} of the tries errored"


def _drift(summary: Summary) -> Iterator[str]:
    if earlier := len(set(summary.drift.broken) - {*summary.regressions, *summary.new_failures}):
        yield f"{plural(earlier, 'case')} broke earlier and did not recover"
    for decline in summary.drift.slides:
        if decline.metric in summary.worse:
            continue
        before, now = (value_text(decline.metric, value) for value in (decline.before, decline.now))
        yield f"{metric_name(decline.metric).lower()} has drifted from {before} to {now}"


def _errors(run: Run, summary: Summary) -> Iterator[str]:
    unsharded, counts = run.start.shard is None, summary.counts
    if run.end and (missing := run.end.missing_shards):
        listed = ", ".join(map(str, missing[:MAX_SHARDS_NAMED])) + (
            ", …" if missing[MAX_SHARDS_NAMED:] else ""
        )
        subject, verb = ("shard", "is") if len(missing) == 1 else ("shards", "are")
        yield f"{subject} {listed} of {run.end.shards} {verb} missing"
    elif not run.complete:
        yield f"the run was interrupted after {len(run.cases):,} of {plural(run.planned, 'case')}"
    elif unsharded and not (counts.evaluated or counts.learning):
        yield "no case was run"
    if counts.errored > run.start.max_errors or (
        unsharded and 0 < counts.errored == counts.evaluated + counts.learning
    ):
        yield f"{counts.errored:,} of {plural(counts.evaluated, 'case')} could not be evaluated"
    if run.end and any(fault.kind != "shard" for fault in run.end.faults):
        yield "a tear-down hook failed"
    decided = summary.regressed or summary.new_failures
    if unsharded and summary.undecided.cases and run.start.regression == "fail" and not decided:
        # No threshold may cover these cases, so passing here could hide a break.
        yield f"{plural(len(summary.undecided.cases), 'new failure')} could not be asked again"
