"""Playing a plan: suites in turn, the cases of each concurrently."""

import asyncio
import gc
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from evaluator.checks.checker import Checker
from evaluator.checks.library import is_graded
from evaluator.core.cases import Case
from evaluator.core.metrics import milliseconds
from evaluator.core.process import on_signal
from evaluator.llm.cache import JudgeCache
from evaluator.log.events import CaseEnd, CaseKey, ExtraTry, Fault, Round, RunEnd, Status, Try
from evaluator.runner.attempts import Attempt, SuiteContext
from evaluator.runner.plan import open_target
from evaluator.runner.plan_model import Plan, SuitePlan
from evaluator.runner.replay import Recording
from evaluator.targets.base import FailureArtifacts
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.health import Health
from evaluator.targets.pace import Pace, Slots, Throttle

# The answered cases that may wait for a model's score while the next ones are being asked.
BACKLOG = 256
# After this many cases whose streams had no closing event, the bot is taken to send none.
MAX_UNCLOSED = 32


@dataclass(frozen=True)
class RunCallbacks:
    """What the scheduler needs besides the plan."""

    # Receives each finished case, with what is kept of its page if it did not pass.
    record: Callable[[CaseEnd, FailureArtifacts | None], None]
    # Receives each further try of a case that the gate asked for, and says whether to ask it again.
    record_try: Callable[[CaseKey, ExtraTry], bool] = lambda key, extra: False
    # What the gate wants asked next, given all that has been recorded.
    next_round: Callable[[], Round | None] = lambda: None
    headed: bool = False
    ledger: JudgeCache = field(default_factory=JudgeCache)
    # Answers in the bot's place.
    recording: Recording | None = None


def play(plan: Plan, playing: RunCallbacks, due: Plan | None) -> RunEnd:
    """SIGINT and SIGTERM cut the run short. The finished cases have been recorded by then."""

    async def until_signalled() -> Sequence[Fault] | None:
        task = asyncio.ensure_future(_play_plan(plan, playing, due))
        with on_signal(lambda: task.get_loop().call_soon_threadsafe(task.cancel)):
            try:
                return await task
            except asyncio.CancelledError:
                return None

    started = time.perf_counter()
    faults = asyncio.run(until_signalled())
    duration = milliseconds(time.perf_counter() - started)
    return RunEnd(
        duration_ms=duration,
        interrupted=faults is None,
        faults=list(faults or ()),
        judge=playing.ledger.usage,
    )


async def _play_plan(plan: Plan, playing: RunCallbacks, due: Plan | None) -> list[Fault]:
    """Ask the part of the plan that is due, and then whatever the gate wants, round by round.

    Suites take turns, so that one's hooks or browsers cannot disturb another's answers and timings.
    """
    source = plan.source
    local = source.spec.local.within(source.path.parent)
    checker = Checker(
        source.spec.judge,
        local,
        keyless=source.keyless,
        ledger=playing.ledger,
        redact=source.redact,
        timeout=plan.settings.timeout,
        max_errors=plan.settings.max_errors,
    )
    shared = _Shared(plan, playing, checker, Pace(None if playing.recording else plan.settings.rate))
    faults: list[Fault] = []
    try:
        await checker.prepare(one for suite in plan.suites for one in suite.for_scorers)
        # A collection that walks all of DeepEval's objects would pause every request that is under way.
        gc.freeze()
        for suite in due.suites if due else ():
            faults += await _SuitePlayer(shared, suite).run()
        for suite in plan.only(shared.release_unclosed()).suites if shared.unclosed else ():
            faults += await _SuitePlayer(shared, suite).run()
        while further := playing.next_round():
            for suite in plan.only(further.tries).suites:
                faults += await _SuitePlayer(shared, suite, further).run()
    finally:
        gc.unfreeze()
        shared.release_unclosed()
        await checker.close()
    return faults


@dataclass
class _Shared:
    """What outlasts a suite's turn."""

    plan: Plan
    playing: RunCallbacks
    checker: Checker
    pace: Pace
    _healths: dict[int, Health] = field(default_factory=dict)
    # The cases whose streams had no closing event. They are logged once it is known that the bot sends none.
    unclosed: list[tuple[CaseEnd, Health]] = field(default_factory=list)

    def release_unclosed(self) -> set[CaseKey]:
        """Returns those that were cut off, which must be asked again."""
        held, self.unclosed = self.unclosed, []
        for case, health in held:
            if not health.closes_streams:
                self.playing.record(case, None)
        return {case.key for case, health in held if health.closes_streams}

    def health(self, suite: SuitePlan) -> Health:
        settings, own = self.plan.settings, suite.http.wait_for if suite.http else None
        wait_for = None if self.playing.recording else own or settings.wait_for
        return self._healths.setdefault(id(suite.target), Health(wait_for, settings.max_errors))


class _SuitePlayer:
    def __init__(self, shared: _Shared, suite: SuitePlan, further: Round | None = None) -> None:
        plan = shared.plan
        self._plan = suite
        self._further = further
        self._settings = plan.settings
        self._playing = shared.playing
        self._order = plan.order
        concurrency = suite.concurrency(plan.settings.concurrency)
        # A page stays open for its screenshot, so a browser's case keeps its slot to the end.
        scores_later = any(map(is_graded, suite.checks)) and not isinstance(suite.target, BrowserConfig)
        self._workers = concurrency + (BACKLOG if scores_later else 0)
        self._shared, self._health = shared, shared.health(suite)
        throttle = Throttle(shared.pace, Slots(concurrency), self._health, plan.settings.retries)
        self._stage = SuiteContext(suite.suite, shared.checker, throttle, scores_later)
        self._target = open_target(plan.source, suite.spec, suite.target, shared.playing.headed)

    async def run(self) -> list[Fault]:
        for case in self._plan.cases:
            if case.skip:
                self._playing.record(self._ended(case, Try(status="skipped"), "skipped", []), None)
        try:
            await self._health.wait(self._plan.http)
            return await self._plan.suite.run(self._plan.runnable, self._play, self._workers)
        finally:
            await self._target.close()

    async def _play(self, cases: Sequence[Case]) -> None:
        waiting = iter(cases)

        async def work() -> None:
            for case in waiting:
                if self._further is None:
                    await self._ask(case)
                else:
                    await self._ask_again(case, self._further)
                if self._playing.recording or self._health.down or self._stage.checker.outage(case):
                    await asyncio.sleep(0)  # Nothing else would let a signal in.

        async with asyncio.TaskGroup() as workers:
            for _ in range(min(self._workers, len(cases))):
                workers.create_task(work())

    async def _ask(self, case: Case) -> None:
        attempts = [self._attempt(case)]
        first, remains = await attempts[0].make()
        extra: list[ExtraTry] = []
        for number in range(1, 1 if first.status == "skipped" else self._settings.repeat):
            attempts.append(self._attempt(case, number))
            repeat, later = await attempts[-1].make()
            extra.append(ExtraTry(kind="repeat", **dict(repeat)))
            remains = remains or later
        status = _majority([first.status, *(one.status for one in extra)])
        ended, health = self._ended(case, first, status, extra), self._health
        is_unclosed = any(attempt.may_be_cut_off for attempt in attempts)
        if is_unclosed and (health.closes_streams or health.unclosed_cases < MAX_UNCLOSED):
            health.unclosed_cases += 1
            self._shared.unclosed.append((ended, health))
        else:
            self._playing.record(ended, None if status == "passed" else remains)

    async def _ask_again(self, case: Case, further: Round) -> None:
        key = self._plan.spec.name, case.id
        for _ in range(further.tries[key]):
            result, _ = await self._attempt(case, confirming=True).make()
            if not self._playing.record_try(key, ExtraTry(kind=further.kind, **dict(result))):
                return

    def _attempt(self, case: Case, repeat: int = 0, *, confirming: bool = False) -> Attempt:
        recording = self._playing.recording
        target = recording.target(self._plan.spec.name, case, repeat) if recording else self._target
        return Attempt(self._stage, target, case, confirming=confirming)

    def _ended(self, case: Case, first: Try, status: Status, extra: list[ExtraTry]) -> CaseEnd:
        fields: dict[str, Any] = vars(first) | {"status": status}
        return CaseEnd(
            **fields,
            suite=self._plan.spec.name,
            id=case.id,
            derived_id=case.derived_id,
            name=case.name,
            file=case.place.file,
            line=case.place.line,
            order=self._order[self._plan.spec.name, case.id],
            tags=list(case.tags),
            priority=case.priority,
            fingerprint=case.fingerprint,
            asks=case.asks,
            former_fingerprint=case.former_fingerprint,
            known_failure=case.known_failure,
            notes=dict(case.notes),
            planned_checks=sorted({need.check for need in case.needs}),
            first_status=first.status,
            skip_reason=case.skip_reason,
            tries=extra,
        )


def _majority(statuses: list[Status]) -> Status:
    """Passed if most tries passed; errored if the errors leave that open."""
    count = Counter(statuses)
    half = (len(statuses) - count["skipped"]) / 2
    if not half:
        return "skipped"
    if count["passed"] > half:
        return "passed"
    return "errored" if count["passed"] + count["errored"] > half else "failed"
