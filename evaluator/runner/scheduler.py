"""Playing a plan: suites in turn, the cases of each concurrently."""

import asyncio
import gc
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from evaluator.checks.checker import Checker
from evaluator.checks.judge.ledger import Ledger
from evaluator.checks.library import is_graded
from evaluator.core.cases import MAX_ERRORS, Again, Case
from evaluator.core.errors import BrowserLostError, TargetError, describe
from evaluator.core.events import CaseEnd, CaseKey, ExtraTry, Fault, Status, Try
from evaluator.runner.dialogue import Dialogue, Terms
from evaluator.runner.plan import Plan, SuitePlan
from evaluator.targets.base import Remains, Target
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.http import HttpTarget
from evaluator.targets.transport import backoff

# A bot that has answered nothing, and turned this many cases away at the door, is not asked again.
GIVE_UP_AFTER = 8
# The answered cases that may wait for a model's score while the next ones are being asked.
BACKLOG = 256


Requests = Mapping[CaseKey, Again]


@dataclass(frozen=True)
class Playing:
    """What the scheduler needs besides the plan."""

    # Receives each finished case, with what is kept of its page if it did not pass.
    record: Callable[[CaseEnd, Remains | None], None]
    # Receives each further try of a case that the gate asked for.
    record_try: Callable[[CaseKey, ExtraTry], None]
    # What the gate wants asked next, given all that has been recorded.
    requests: Callable[[], Requests]
    headed: bool = False
    ledger: Ledger = field(default_factory=Ledger)


async def play_plan(plan: Plan, playing: Playing, *, asked: bool = False) -> list[Fault]:
    """Ask every case, unless that was done elsewhere, and then whatever the gate wants, round by round.

    Suites take turns, so that one's hooks or browsers cannot disturb another's answers and timings.
    """
    source = plan.source
    local = source.spec.local.within(source.path.parent)
    checker = Checker(source.spec.judge, local, keyless=source.keyless, ledger=playing.ledger)
    faults: list[Fault] = []
    try:
        await checker.prepare(one for suite in plan.suites for one in suite.for_scorers)
        # A collection that walks all of DeepEval's objects would pause every request that is under way.
        gc.freeze()
        for suite in () if asked else plan.suites:
            faults += await _SuitePlayer(plan, suite, checker, playing).run()
        while requests := playing.requests():
            for suite in plan.only(requests).suites:
                faults += await _SuitePlayer(plan, suite, checker, playing, requests).run()
    finally:
        gc.unfreeze()
        await checker.close()
    return faults


def _open_target(plan: Plan, suite: SuitePlan, headed: bool) -> Target:
    timeout = plan.settings.timeout
    if isinstance(suite.target, BrowserConfig):
        from evaluator.targets.browser.target import BrowserTarget

        return BrowserTarget(suite.target, timeout, plan.source.sessions.get(suite.spec.name), headed=headed)
    return HttpTarget(suite.target, timeout)


class _SuitePlayer:
    def __init__(
        self,
        plan: Plan,
        suite: SuitePlan,
        checker: Checker,
        playing: Playing,
        requests: Requests | None = None,
    ) -> None:
        self._plan = suite
        self._requests = requests
        self._settings = plan.settings
        self._checker = checker
        self._playing = playing
        self._order = plan.order
        concurrency = suite.concurrency(plan.settings.concurrency)
        self._slots = asyncio.Semaphore(concurrency)
        # A page stays open for its screenshot, so a browser's case keeps its slot to the end.
        self._scores_later = any(map(is_graded, suite.checks)) and not isinstance(suite.target, BrowserConfig)
        self._workers = concurrency + (BACKLOG if self._scores_later else 0)
        self._target = _open_target(plan, suite, playing.headed)
        self._has_answered = False
        self._refusals: list[TargetError] = []

    async def run(self) -> list[Fault]:
        for case in self._plan.cases:
            if case.skip:
                self._playing.record(self._ended(case, Try(status="skipped"), "skipped", []), None)
        try:
            return await self._plan.suite.run(self._plan.runnable, self._play, self._workers)
        finally:
            await self._target.close()

    async def _play(self, cases: Sequence[Case]) -> None:
        waiting = iter(cases)

        async def work() -> None:
            for case in waiting:
                if self._requests is None:
                    self._playing.record(*await self._ask(case))
                else:
                    await self._confirm(case, self._requests[self._plan.spec.name, case.id])

        async with asyncio.TaskGroup() as workers:
            for _ in range(min(self._workers, len(cases))):
                workers.create_task(work())

    async def _ask(self, case: Case) -> tuple[CaseEnd, Remains | None]:
        first, remains = await self._try(case)
        extra: list[ExtraTry] = []
        for _ in range(0 if first.status == "skipped" else self._settings.repeat - 1):
            repeat, later = await self._try(case)
            extra.append(ExtraTry(kind="repeat", **dict(repeat)))
            remains = remains or later
        status = _majority([first.status, *(one.status for one in extra)])
        return self._ended(case, first, status, extra), None if status == "passed" else remains

    async def _confirm(self, case: Case, again: Again) -> None:
        errors = 0
        for _ in range(again.tries):
            result, _ = await self._try(case, confirming=True)
            self._playing.record_try(
                (self._plan.spec.name, case.id), ExtraTry(kind="confirm", **dict(result))
            )
            errors += not result.answered
            if result.status == again.until or errors == MAX_ERRORS:
                return

    async def _try(self, case: Case, *, confirming: bool = False) -> tuple[Try, Remains | None]:
        """Holds one of the slots until the bot has given its last answer."""
        with ExitStack() as slot:
            await self._slots.acquire()
            slot.callback(self._slots.release)

            def answered() -> None:
                self._has_answered = True
                slot.close()

            terms = Terms(case.turns if self._scores_later else None, answered, confirming)
            return await self._try_until_answered(case, terms)

    async def _try_until_answered(self, case: Case, terms: Terms) -> tuple[Try, Remains | None]:
        """A transient fault restarts the case, because the old conversation may have got the turn."""
        if not self._has_answered and len(self._refusals) >= GIVE_UP_AFTER:
            cause = self._refusals[0]
            return Try(status="errored", fault=Fault(kind=cause.kind, message=str(cause))), None
        retries = 0
        while True:
            dialogue = Dialogue(self._target, self._checker, {**case.fields, "id": case.id}, terms)
            try:
                await self._plan.suite.perform(case, dialogue)
            except Exception as error:  # A fault of our own costs one case, not the run's results.
                dialogue.stop("internal", f"The case could not be run: {describe(error)}")
            self._has_answered = self._has_answered or any(turn.answer for turn in dialogue.turns)
            fault = dialogue.target_error
            # The cases that merely shared a browser with its crash are not to pay for it.
            allowed = max(self._settings.retries, isinstance(fault, BrowserLostError))
            again = fault is not None and fault.retry and retries < allowed
            result = dialogue.record(retries)
            await dialogue.hang_up(photograph=not again)
            if not (fault and again):
                if fault and fault.kind in {"unreachable", "auth"}:
                    self._refusals.append(fault)
                result.page = dialogue.remains.log if dialogue.remains else None
                return result, dialogue.remains
            await asyncio.sleep(backoff(retries) if fault.wait is None else fault.wait)
            retries += 1

    def _ended(self, case: Case, first: Try, status: Status, extra: list[ExtraTry]) -> CaseEnd:
        return CaseEnd(
            **dict(first.model_copy(update={"status": status})),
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
            planned_checks=sorted({need.check for need in case.needs}),
            first_status=first.status,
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
