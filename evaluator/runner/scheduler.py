"""Asking a plan's cases: the suites in turn, and the cases of each suite concurrently."""

import asyncio
import gc
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import ExitStack
from typing import Any, Self

from evaluator.checks.library import is_scored
from evaluator.core.cases import Case
from evaluator.core.metrics import milliseconds
from evaluator.core.process import on_signal
from evaluator.llm.client import JudgeCache
from evaluator.log.events import CaseEnd, CaseKey, ExtraTry, Fault, RerunRequest, RunEnd, Status, Try
from evaluator.runner.attempts import Attempt, SuiteContext
from evaluator.runner.plan import Plan, SuitePlan
from evaluator.runner.replay import Recording
from evaluator.targets.base import FailureArtifacts
from evaluator.targets.throttle import Health, Pace, Slots, Throttle

# The answered cases that may wait for a model's score while the next ones are being asked.
BACKLOG = 256
# After this many cases whose streams had no closing event, the bot is taken to send none.
MAX_UNCLOSED = 32


# Receives a finished case, and the screenshot and trace of its page if it did not pass.
OnCase = Callable[[CaseEnd, FailureArtifacts | None], None]
# Receives an extra try with its case's key in the log. Returns whether to ask that case again.
OnTry = Callable[[CaseKey, ExtraTry], bool]
_AskCase = Callable[[SuiteContext, Case], Awaitable[None]]


class Scheduler:
    """Use it in a `with`. SIGINT or SIGTERM stops the asking; the finished cases are reported by then."""

    def __init__(
        self,
        plan: Plan,
        *,
        judge_cache: JudgeCache | None = None,
        recording: Recording | None = None,
        headed: bool = False,
    ) -> None:
        """With a `recording`, its answers take the place of the bot's."""
        self.interrupted = False
        self._plan, self._recording, self._headed = plan, recording, headed
        self._judge_cache = judge_cache or JudgeCache()
        self._checker = plan.source.checker(self._judge_cache)
        self._pace = Pace(None if recording else plan.settings.rate)
        # By the identity of each target, which several suites may share.
        self._healths: dict[int, Health] = {}
        self._faults: list[Fault] = []
        self._loop = asyncio.Runner()
        self._task: asyncio.Task[None] | None = None
        self._exits = ExitStack()
        self._started = time.perf_counter()

    def __enter__(self) -> Self:
        self._exits.enter_context(self._plan.source.plugins.active())
        self._exits.enter_context(self._loop)
        self._exits.enter_context(on_signal(self._interrupt))
        self._exits.callback(gc.unfreeze)
        self._exits.callback(lambda: self._loop.run(self._checker.close()))
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def ask(self, part: Plan, on_case: OnCase) -> None:
        """Give each case of this part of the plan its first try and its repeats."""
        # A stream without a closing event is whole if the bot never sends one, and cut off if it does.
        # Such a case is held back until the other cases have shown which is true.
        held: list[tuple[CaseEnd, Health]] = []

        async def ask_case(context: SuiteContext, case: Case) -> None:
            ended, artifacts, may_be_cut_off = await self._first_tries(context, case)
            health = context.throttle.health
            if may_be_cut_off and (health.closes_streams or health.unclosed_cases < MAX_UNCLOSED):
                health.unclosed_cases += 1
                held.append((ended, health))
            else:
                on_case(ended, None if ended.status == "passed" else artifacts)

        def release_held() -> set[CaseKey]:
            """Report the whole ones, and return those that were cut off."""
            cut_off = {case.key for case, health in held if health.closes_streams}
            for case, _ in held:
                if case.key not in cut_off:
                    on_case(case, None)
            held.clear()
            return cut_off

        for suite in part.suites:
            for case in suite.cases:
                if case.skip:
                    on_case(self._case_end(suite, case, Try(status="skipped"), "skipped", []), None)
        self._run(self._ask_suites(part, ask_case))
        if cut_off := release_held():
            self._run(
                self._ask_suites(part.select(lambda suite, case: (suite, case.id) in cut_off), ask_case)
            )
            release_held()

    def ask_again(self, request: RerunRequest, on_try: OnTry) -> bool:
        """Make the tries that the gate wants. Returns False if the plan has none of those cases."""
        plan = self._plan

        async def ask_case(context: SuiteContext, case: Case) -> None:
            key = plan.logged_key(context.plan.spec.name, case)
            for _ in range(request.tries.get(key, 0)):
                result, _ = await Attempt(context, case, confirming=True).make()
                if not on_try(key, ExtraTry(kind=request.kind, **dict(result))):
                    return

        part = plan.select(
            lambda suite, case: not case.skip and plan.logged_key(suite, case) in request.tries
        )
        self._run(self._ask_suites(part, ask_case))
        return bool(part.suites)

    def run_end(self) -> RunEnd:
        return RunEnd(
            duration_ms=milliseconds(time.perf_counter() - self._started),
            interrupted=self.interrupted,
            faults=self._faults,
            judge=self._judge_cache.usage,
        )

    def _interrupt(self) -> None:
        self.interrupted = True
        if self._task:
            self._loop.get_loop().call_soon_threadsafe(self._task.cancel)

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        self._task = self._loop.get_loop().create_task(work)
        if self.interrupted:
            self._task.cancel()
        try:
            self._loop.get_loop().run_until_complete(self._task)
        except asyncio.CancelledError:
            self.interrupted = True
        finally:
            self._task = None

    async def _ask_suites(self, part: Plan, ask_case: _AskCase) -> None:
        """Suites take turns, so that one's hooks or browsers cannot disturb another's answers and timings."""
        self._checker.prepare(check for suite in part.suites for check in suite.for_scorers)
        # With DeepEval loaded, a full collection takes about 250 ms, which would count as the bot's latency.
        gc.freeze()
        for suite in part.suites:
            await self._ask_suite(suite, ask_case)

    async def _ask_suite(self, suite: SuitePlan, ask_case: _AskCase) -> None:
        settings = self._plan.settings
        wait_for = None if self._recording else suite.target.startup_wait or settings.wait_for
        health = self._healths.setdefault(id(suite.target), Health(wait_for, settings.max_errors))
        concurrency = suite.concurrency(settings.concurrency)
        # A page stays open for its screenshot, so a browser's case keeps its slot to the end.
        scores_later = any(map(is_scored, suite.checks)) and not suite.target.has_page
        workers = concurrency + (BACKLOG if scores_later else 0)
        target = suite.target.open(settings.timeout, self._plan.source.redact, headed=self._headed)
        throttle = Throttle(self._pace, Slots(concurrency), health, settings.retries)
        context = SuiteContext(suite, target, self._recording, self._checker, throttle, scores_later)

        async def ask_concurrently(cases: Sequence[Case]) -> None:
            waiting = iter(cases)

            async def work() -> None:
                for case in waiting:
                    await ask_case(context, case)
                    if self._recording or health.down or self._checker.outage(case):
                        await asyncio.sleep(0)  # These cases await no I/O. Yield, so that Ctrl-C works.

            async with asyncio.TaskGroup() as group:
                for _ in range(min(workers, len(cases))):
                    group.create_task(work())

        try:
            await health.wait_until_ready(suite.target)
            self._faults += await suite.suite.run(suite.runnable, ask_concurrently, workers)
        finally:
            await target.close()

    async def _first_tries(
        self, context: SuiteContext, case: Case
    ) -> tuple[CaseEnd, FailureArtifacts | None, bool]:
        """The finished case, its first screenshot and trace, and whether a stream may have been cut off."""
        attempts = [Attempt(context, case)]
        first, artifacts = await attempts[0].make()
        repeats: list[ExtraTry] = []
        for number in range(1, 1 if first.status == "skipped" else self._plan.settings.repeat):
            attempts.append(Attempt(context, case, number))
            result, later_artifacts = await attempts[-1].make()
            repeats.append(ExtraTry(kind="repeat", **dict(result)))
            artifacts = artifacts or later_artifacts
        status = _majority([first.status, *(repeat.status for repeat in repeats)])
        may_be_cut_off = any(attempt.may_be_cut_off for attempt in attempts)
        return self._case_end(context.plan, case, first, status, repeats), artifacts, may_be_cut_off

    def _case_end(
        self, suite: SuitePlan, case: Case, first: Try, status: Status, repeats: list[ExtraTry]
    ) -> CaseEnd:
        fields: dict[str, Any] = vars(first) | {"status": status}
        return CaseEnd(
            **fields,
            suite=suite.spec.name,
            id=case.id,
            derived_id=case.derived_id,
            name=case.name,
            file=case.place.file,
            line=case.place.line,
            order=self._plan.order[suite.spec.name, case.id],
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
            tries=repeats,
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
