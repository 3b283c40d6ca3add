"""The events of the run log, format 1. Readers ignore events and fields that they do not know."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from itertools import chain, repeat
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AwareDatetime, Field, NonNegativeInt, PositiveInt

from evaluator.core.cases import Fact, FactChange, Record, Reply, SimulatedUser, ToolCall
from evaluator.core.metrics import milliseconds
from evaluator.core.secrets import Identifier, Message, Unmasked

FORMAT = 1
# The one kind of fault that fails a case; every other kind is an error.
ASSERTION = "assertion"
# The most extra tries of one case, unless the spec says otherwise.
CONFIRM = 30
# The most questions of a warm-up, unless the spec says otherwise.
WARM_UP_BUDGET = 2000
COLOR = "#1f5fbf"

Status = Literal["passed", "failed", "errored", "skipped"]
ClaimStatus = Literal["supported", "unsupported", "contradicted"]
RegressionMode = Literal["fail", "warn", "off"]
CaseKey = tuple[str, str]
# What a run waits for: the bot's answers, and then their scores.
Stage = Literal["asking", "scoring"]
# Why the gate has a case asked again: to confirm a change, or to give it a history.
ExtraTryKind = Literal["confirm", "warm_up"]
# Passes and failures.
_Tally = tuple[NonNegativeInt, NonNegativeInt]
# GitHub's events that run a branch as it is, and so make its baseline.
BRANCH_EVENTS = frozenset({"push", "schedule", "workflow_dispatch"})


class Claim(Record):
    """One statement of an answer, checked against the context or the sources."""

    text: str
    status: ClaimStatus
    # The passage that decided it. Empty if no passage is about the claim.
    passage: str = ""


class Given(Record):
    """What a scored check was given besides the question and the reply."""

    references: list[str] = Field(default_factory=list)
    context: list[str] = Field(default_factory=list)
    # The conversation's earlier questions and answers, and the tool calls of each as text.
    history: list[tuple[str, str]] = Field(default_factory=list)
    earlier_calls: list[str] = Field(default_factory=list)
    goal: str = ""


class CheckResult(Record):
    name: Identifier
    status: Status
    score: float | None = Field(default=None, ge=0, le=1)
    reason: Message = ""
    # The check's argument: keywords, a limit or a pass mark.
    expected: Any = None
    # Where `expected` is a list of which each item must hold: those that do not.
    failed_items: list[Any] = Field(default_factory=list)
    # For `same_facts`: whether it had no facts to check yet, and those that the answer has changed.
    learning: bool | None = None
    changes: list[FactChange] | None = None
    # Further scores that the check gave, by name.
    measures: dict[str, float] | None = None
    # What gave the score. Scores of different scorers are not comparable.
    scorer: str = "rule"
    claims: list[Claim] = Field(default_factory=list)
    # Why the score may not be trusted, and the remedy.
    warning: str | None = None
    # For a scored check. None if it is the same as for the one before it in the turn, and in older logs.
    given: Given | None = None


class Turn(Record):
    """A question, the bot's `Reply` as the log stores it, and the results of its checks."""

    question: str
    # Empty when no answer could be had.
    answer: str = ""
    # What a reasoning model wrote before it. No check reads this.
    reasoning: str = ""
    # Whether a secret was masked in the reply, so that it cannot be scored again. None in older logs.
    masked: bool | None = None
    # For each part that a reply path misread, why a check of it is an error.
    doubts: dict[str, Message] = Field(default_factory=dict)
    reference: list[str] = Field(default_factory=list)
    sources: list[Any] = Field(default_factory=list)
    follow_ups: list[str] = Field(default_factory=list)
    tool_calls: list[ToolCall] = Field(default_factory=list)
    links: list[str] = Field(default_factory=list)
    # From a page whose answer has links: its text with them.
    markdown: str | None = None
    # What each JSONPath of a `reply_fields` check found.
    fields: dict[str, list[Any]] = Field(default_factory=dict)
    latency_ms: float | None = None
    first_text_ms: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    checks: list[CheckResult] = Field(default_factory=list)

    @property
    def reply(self) -> Reply:
        parts: dict[str, Any] = {name: _as(tuple, getattr(self, name)) for name in _REPLY_PARTS}
        first_text = None if self.first_text_ms is None else self.first_text_ms / 1000
        return Reply(self.answer, (self.latency_ms or 0) / 1000, first_text, **parts)

    @reply.setter
    def reply(self, reply: Reply) -> None:
        vars(self).update(
            {name: _as(list, getattr(reply, name)) for name in _REPLY_PARTS},
            answer=reply.text,
            masked=False,
            latency_ms=milliseconds(reply.latency),
            first_text_ms=None if reply.first_text is None else milliseconds(reply.first_text),
        )


# A field of `Reply` is logged and replayed if `Turn` has one of the same name.
_REPLY_PARTS = [part.name for part in fields(Reply) if part.name in Turn.model_fields]


def _as(sequence: type, value: object) -> object:
    return sequence(value) if isinstance(value, (list, tuple)) else value


class Fault(Record):
    """Why a try did not pass, where no check says it."""

    kind: Identifier
    message: Message


class Step(Record):
    name: str
    status: Status
    duration_ms: float = 0
    # Why the step did not pass, where the try went on all the same. Only imported logs have it.
    fault: Fault | None = None


class PageLog(Record):
    """What the browser noticed during a try that did not pass."""

    console_errors: list[Message] = Field(default_factory=list)
    failed_requests: list[Message] = Field(default_factory=list)


class Try(Record):
    status: Status
    duration_ms: float = 0
    turns: list[Turn] = Field(default_factory=list)
    steps: list[Step] = Field(default_factory=list)
    fault: Fault | None = None
    # How often the try was restarted after a transient fault.
    retries: int = 0
    # The faults behind those restarts, except rate limits and a bot that was still starting.
    retried: list[Fault] | None = None
    # The case was not sent, because the bot was down.
    unasked: bool = False
    page: PageLog | None = None
    users: list[SimulatedUser] = Field(default_factory=list)

    @property
    def answered(self) -> bool:
        """Whether its status says anything about the quality of the answers."""
        return self.status in {"passed", "failed"}

    @property
    def checks(self) -> list[CheckResult]:
        return [check for turn in self.turns for check in turn.checks]

    @property
    def retried_errors(self) -> int:
        """The first release logged only how many retries there were."""
        return self.retries if self.retried is None else len(self.retried)

    def counterparts(self, old: "Try | None") -> list[Turn | None]:
        """For each turn, the same turn in another try. None where a simulated user asked something else."""
        pairs = zip(self.turns, chain(old.turns if old else (), repeat(None)), strict=False)
        return [
            then if then and (not self.users or then.question == now.question) else None
            for now, then in pairs
        ]

    def scored_otherwise(self, other: "Try") -> set[str]:
        """The checks that both tries ran, but with different scorers."""
        theirs = {(check.name, check.scorer) for check in other.checks}
        names = {name for name, _ in theirs}
        return {own.name for own in self.checks if own.name in names and (own.name, own.scorer) not in theirs}

    @property
    def errors(self) -> list[str]:
        """Why no answer or no score could be had."""
        unscored = [check.reason for check in self.checks if check.status == "errored"]
        return [self.fault.message, *unscored] if self.fault and self.fault.kind != ASSERTION else unscored


class ExtraTry(Try):
    # A repeat counts in the scores; the others are evidence for the gate only.
    kind: Literal["repeat"] | ExtraTryKind


class TryEnd(Record):
    """An extra try that has just ended. When the run ends, it moves into its case's `tries`."""

    event: Literal["try_end"] = "try_end"
    suite: Identifier
    id: Identifier
    result: ExtraTry


class RerunRequest(NamedTuple):
    """The gate's request for extra tries: the most that each of these cases may have."""

    kind: ExtraTryKind
    tries: dict[CaseKey, int]


class CaseEnd(Try):
    """A finished case. The fields of `Try` describe its first try, but `status` covers all repeats."""

    event: Literal["case_end"] = "case_end"
    suite: Identifier
    id: Identifier
    derived_id: bool = False
    name: str = ""
    file: str = ""
    line: int | None = None
    # The case's position in the plan, which reports follow however the cases finished.
    order: int = 0
    tags: list[str] = Field(default_factory=list)
    priority: Identifier | None = None
    # Hashes of the case's meaning: of all that it asks and expects, and of what it asks alone.
    fingerprint: Unmasked = ""
    asks: Unmasked = ""
    # A scenario's hash by its wording, which is the `fingerprint` in logs that have no `asks`.
    former_fingerprint: Unmasked | None = None
    # The user's reason why the case may fail.
    known_failure: str | None = None
    # Its bookkeeping columns, such as an owner or a date.
    notes: dict[str, Any] = Field(default_factory=dict)
    # The checks that the case has, including those that did not run.
    planned_checks: list[Identifier] = Field(default_factory=list)
    first_status: Status | None = None
    # Its tries passed, but `same_facts` had no facts to check yet. Its status is then "skipped".
    learning: bool = False
    # Why it could not run here, with the remedy. None if the user asked for the skip.
    skip_reason: str | None = None
    # Paths within the output folder.
    screenshot: Identifier | None = None
    trace: Identifier | None = None
    tries: list[ExtraTry] = Field(default_factory=list)
    # In memory only: its answers are cut short and its sources only named, and `Run.load_full` has them.
    truncated: bool = Field(default=False, exclude=True)

    @property
    def answered(self) -> bool:
        return self.learning or super().answered

    @property
    def went_well(self) -> bool:
        return self.status == "passed" or self.learning

    @property
    def left_out(self) -> bool:
        return self.status == "skipped" and not self.learning

    @property
    def why_skipped(self) -> str:
        return "learning the usual facts" if self.learning else self.skip_reason or "skipped on request"

    @property
    def key(self) -> CaseKey:
        return self.suite, self.id

    @property
    def label(self) -> str:
        return f"{self.suite}/{self.id}"

    @property
    def title(self) -> str:
        """What people know the case by."""
        return self.name if self.derived_id and self.name.strip() else self.id

    @property
    def heading(self) -> str:
        return f"{self.suite} / {self.title}"

    @property
    def confirming_tries(self) -> list[ExtraTry]:
        return [extra for extra in self.tries if extra.kind == "confirm"]

    @property
    def counted_tries(self) -> list[Try]:
        """The first try and the repeats."""
        same = self.first_status in (None, self.status)
        first = self if same else self.model_copy(update={"status": self.first_status})
        return [first, *(extra for extra in self.tries if extra.kind == "repeat")] if self.tries else [first]

    @property
    def all_tries(self) -> list[Try]:
        return [self.counted_tries[0], *self.tries]

    @property
    def sampled_tries(self) -> list[Try]:
        """The tries whose mean is unbiased: all but those that were made to confirm a change."""
        warm_up = (extra for extra in self.tries if extra.kind == "warm_up" and extra.answered)
        return [*self.counted_tries, *warm_up]

    @property
    def fails_as_critical(self) -> bool:
        """A critical case must pass in every repeat, unless it is marked as a known failure."""
        if self.priority != "critical" or self.known_failure:
            return False
        return any(attempt.status in {"failed", "errored"} for attempt in self.counted_tries)

    @property
    def representative_try(self) -> Try:
        """The try that best explains the case's status."""
        return next((attempt for attempt in self.counted_tries if attempt.status == self.status), self)


class Threshold(Record):
    metric: Identifier
    suite: Identifier | None = None
    min: float | None = None
    max: float | None = None


class SuiteInfo(Record):
    name: Identifier
    kind: Identifier = ""
    target: str = ""
    # A hash of the target's settings, without its headers and secrets.
    bot: Unmasked = ""
    # A hash of all settings that affect its answers and scores, without secrets.
    settings: Unmasked | None = None
    cases: int = 0
    skip_checks: list[str] = Field(default_factory=list)
    # A `ui` whose selectors have never been run against the real page.
    untried_preset: str | None = None


class Origin(Record):
    """The code that a run tested."""

    commit: str | None = None
    branch: str | None = None
    pull_request: int | None = None
    # In the Action: GitHub's event, and the commit that a pull request was merged onto for this run.
    event: Identifier | None = None
    base_commit: Unmasked | None = None


class Shard(Record):
    """One part of a run that is spread over several machines."""

    # From 1.
    index: int
    total: int
    cases: int = 0
    # A hash of the whole run's cases and gate, which all of its shards share.
    plan: Unmasked = ""

    def __str__(self) -> str:
        return f"{self.index}/{self.total}"


class Branding(Record):
    title: str | None = None
    color: Unmasked = Field(default=COLOR, pattern="^#[0-9a-f]{6}$")
    # A PNG, in base64.
    logo: Unmasked | None = Field(default=None, pattern="^[A-Za-z0-9+/=]+$")


class PastRun(Record):
    started: AwareDatetime | None = None
    commit: str | None = None
    # The pass rate, the models' scores and the latencies, over all of its cases.
    scores: dict[str, float] = Field(default_factory=dict)
    # The metrics that it showed to be better or worse than before.
    moved: list[str] = Field(default_factory=list)
    # Its tries that went through and those that errored, retried ones included. None for an outage.
    attempts: _Tally | None = None


class AcceptedChange(FactChange):
    """An intended change of a fact that `same_facts` has learnt."""

    # As `suite/id`.
    case: Identifier
    # From 1.
    turn: int = 1


class RunStart(Record):
    event: Literal["run_start"] = "run_start"
    format: int = FORMAT
    version: Identifier = ""
    name: str = "Chatbot"
    spec: str = ""
    started: AwareDatetime | None = None
    origin: Origin = Field(default_factory=Origin)
    # In a shard too, these describe the whole run.
    suites: list[SuiteInfo] = Field(default_factory=list)
    # A hash of each file of cases, by which `accept` tells that it has changed.
    files: dict[str, Unmasked] = Field(default_factory=dict)
    shard: Shard | None = None
    # Whether the answers are an earlier run's, and so say nothing about this commit's bot.
    replay: bool = False
    # When and on what code those answers were given.
    replayed: PastRun | None = None
    # The cases that were taken over from the run that this one finishes.
    resumed: int = 0
    # The flags that left cases out, if any did.
    filter: Identifier | None = None
    thresholds: list[Threshold] = Field(default_factory=list)
    regression: RegressionMode = "warn"
    max_errors: int = 0
    repeat: int = 1
    # The most extra tries of one case, and the most questions that all such tries may ask.
    confirm: int = CONFIRM
    confirm_budget: int | None = None
    # Whether cases that lack a history are asked until they have one, and the most questions for that.
    warm_up: bool = False
    warm_up_budget: int = WARM_UP_BUDGET
    branding: Branding = Field(default_factory=Branding)
    accepted: list[AcceptedChange] = Field(default_factory=list)


class CachedScore(Record):
    """A reply of the judge, or a local score, for later runs to use again."""

    event: Literal["verdict"] = "verdict"
    # A hash of the scorer and of all that it was given.
    key: Unmasked
    # An empty verdict cancels the earlier one with this key.
    verdict: dict[str, Any]


class JudgeUsage(Record):
    calls: int = 0
    # The calls that were saved by a stored verdict.
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # In dollars, where the spec gives prices.
    cost: float | None = None

    def __add__(self, other: "JudgeUsage") -> "JudgeUsage":
        sums = {name: (own or 0) + (getattr(other, name) or 0) for name, own in self}
        unpriced = self.cost is None and other.cost is None
        return JudgeUsage.model_validate(sums | ({"cost": None} if unpriced else {}))


class RunEnd(Record):
    event: Literal["run_end"] = "run_end"
    duration_ms: float = 0
    interrupted: bool = False
    # Faults outside any case, such as a failed `after_all` hook.
    faults: list[Fault] = Field(default_factory=list)
    judge: JudgeUsage = Field(default_factory=JudgeUsage)
    # In a merged run: how many shards there should be, and those that were not there.
    shards: int | None = None
    missing_shards: list[int] = Field(default_factory=list)

    def followed_by(self, later: "RunEnd") -> "RunEnd":
        return self.model_copy(
            update={
                "duration_ms": self.duration_ms + later.duration_ms,
                "interrupted": self.interrupted or later.interrupted,
                "faults": self.faults + later.faults,
                "judge": self.judge + later.judge,
            }
        )


class Series(Record):
    metric: Identifier
    scorer: str = ""
    # One for each run, ending with this one. None where the case had no result.
    values: list[float | None]
    # The tries behind the last values. Earlier values have one each.
    weights: list[PositiveInt] = Field(default_factory=list)
    # The case's mean before a gradual decline from which it has not recovered.
    before_slide: float | None = None

    def recent(self, runs: int) -> list[float]:
        return [value for value in self.values[-runs:] if value is not None]

    def mean(self, runs: int) -> float:
        """Over the tries of the last runs, of which one at least must have a value."""
        weighted = zip(reversed(self.values[-runs:]), chain(reversed(self.weights), repeat(1)), strict=False)
        known = [(value, weight) for value, weight in weighted if value is not None]
        return sum(value * weight for value, weight in known) / sum(weight for _, weight in known)


class CheckHistory(NamedTuple):
    """One check of one case, since it last broke or was fixed. A tuple, because a log has very many."""

    # Oldest first, ending with the latest run in which it had a result.
    tries: Annotated[tuple[_Tally, ...], Field(min_length=1)]
    scorer: str
    # It is confirmed to fail, and has not been fixed or marked since.
    broken: bool


class SeenFact(Fact):
    # From 0.
    turn: int
    # For each of the latest tries, oldest first: 1 if it had the fact, and 0 if not.
    seen: Unmasked


class CaseHistory(Record):
    suite: Identifier
    id: Identifier
    fingerprint: Unmasked
    asks: Unmasked = ""
    # It broke in this run or an earlier one, and has not been fixed or marked since.
    broken: bool = False
    series: list[Series]
    # The passes and failures, extra tries included, of each run in which it had a result.
    tries: list[_Tally] = Field(default_factory=list)
    # The runs since it last broke or was fixed, that one included.
    settled: PositiveInt = 1
    # By a hash of each check's turn, name and argument. None in logs of the first release.
    checks: dict[str, CheckHistory] | None = None
    facts: list[SeenFact] | None = None

    @classmethod
    def blank(cls, case: CaseEnd) -> "CaseHistory":
        return cls(suite=case.suite, id=case.id, fingerprint=case.fingerprint, asks=case.asks, series=[])


class History(Record):
    event: Literal["history"] = "history"
    cases: list[CaseHistory]
    # Oldest first, ending with this one.
    runs: list[PastRun] = Field(default_factory=list)


@dataclass(frozen=True)
class Run:
    start: RunStart
    cases: list[CaseEnd]
    end: RunEnd | None
    history: History | None = None
    # The `verdict` of each CachedScore, by its key.
    cached_scores: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Gives a truncated case back as it was logged.
    load_full: Callable[[CaseEnd], CaseEnd] = field(default=lambda case: case, compare=False)

    @property
    def planned(self) -> int:
        parts = [self.start.shard] if self.start.shard else self.start.suites
        return max(sum(part.cases for part in parts), len(self.cases))

    @property
    def size_of_all_shards(self) -> int:
        """The number of cases in all shards together."""
        return max(sum(suite.cases for suite in self.start.suites), len(self.cases))

    @property
    def complete(self) -> bool:
        ended = self.end is not None and not self.end.interrupted and not self.end.missing_shards
        return ended and len(self.cases) == self.planned

    @property
    def partial(self) -> bool:
        """Whether the spec may have cases that this run lacks."""
        return not self.complete or bool(self.start.filter or self.start.shard)
