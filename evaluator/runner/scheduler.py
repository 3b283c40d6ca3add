"""Asking a plan's cases: as many at once as the spec allows."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, ExitStack
from itertools import groupby
from typing import Any, Self

from evaluator.core.cases import Case
from evaluator.core.metrics import milliseconds
from evaluator.core.process import on_signal
from evaluator.log.events import (
    CaseEnd,
    CaseKey,
    CheckResult,
    ExtraTry,
    Fault,
    RerunRequest,
    RunEnd,
    Stage,
    Status,
    Step,
    Try,
    Turn,
)
from evaluator.log.score_cache import ScoreCache
from evaluator.runner.attempts import Attempt, SuiteContext
from evaluator.runner.plan import Plan, SuitePlan
from evaluator.runner.replay import Recording
from evaluator.targets.base import FailureArtifacts, Target
from evaluator.targets.throttle import Health, Pace, Slots, Throttle

# The answered cases that may wait for a model's score while the next ones are being asked.
BACKLOG = 256
# After this many cases whose streams had no closing event, the bot is taken to send none.
MAX_UNCLOSED = 32


# Receives a finished case, and the screenshot and trace of its page if it did not pass.
OnCase = Callable[[CaseEnd, FailureArtifacts | None], None]
# Receives an extra try with its case's key in the log. Returns whether to ask that case again.
OnTry = Callable[[CaseKey, ExtraTry], bool]
# Is told of each case that has had its last answer, and of each score.
OnProgress = Callable[[Stage], None]
_AskCase = Callable[[SuiteContext, Case], Awaitable[None]]


class Scheduler:
    """Use it in a `with`. SIGINT or SIGTERM stops the asking; the finished cases are reported by then."""

    def __init__(
        self,
        plan: Plan,
        *,
        score_cache: ScoreCache | None = None,
        recording: Recording | None = None,
        headed: bool = False,
    ) -> None:
        """With a `recording`, its answers take the place of the bot's."""
        self.interrupted = False
        self._plan, self._recording, self._headed = plan, recording, headed
        self._score_cache = score_cache or ScoreCache()
        self._checker = plan.source.checker(self._score_cache)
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

    def ask(self, part: Plan, on_case: OnCase, on_progress: OnProgress = lambda stage: None) -> None:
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
                on_case(ended, None if ended.went_well else artifacts)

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
                    on_progress("asking")
        self._checker.on_score = lambda: on_progress("scoring")
        self._run(self._ask_suites(part, ask_case, lambda: on_progress("asking")))
        self._checker.on_score = lambda: None
        if cut_off := release_held():
            again = part.select(lambda suite, case: (suite, case.id) in cut_off)
            self._run(self._ask_suites(again, ask_case))
            release_held()

    def ask_again(self, request: RerunRequest, on_try: OnTry) -> bool:
        """Make the tries that the gate wants. Returns False if the plan has none of those cases."""
        plan = self._plan

        async def ask_case(context: SuiteContext, case: Case) -> None:
            key = plan.logged_key(context.plan.spec.name, case)
            for left in reversed(range(request.tries.get(key, 0))):
                result, _ = await Attempt(context, case, is_last=not left, confirming=True).make()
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
            judge=self._score_cache.usage,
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

    async def _ask_suites(
        self, part: Plan, ask_case: _AskCase, on_asked: Callable[[], None] = lambda: None
    ) -> None:
        unasked = {id(case) for suite in part.suites for case in suite.runnable}

        def asked(case: Case) -> None:
            if id(case) in unasked:
                unasked.remove(id(case))
                on_asked()
                if not unasked:
                    self._checker.leave_a_core(False)

        self._checker.leave_a_core(not self._recording)
        self._checker.prepare(check for suite in part.suites for check in suite.for_scorers)
        # pydantic builds a validator when it is first used, which would count as the bot's latency.
        for record in (Turn, Step, CheckResult, Try, CaseEnd):
            record.model_rebuild()
        # With DeepEval loaded, a full collection takes about 250 ms, which would count as the bot's latency.
        gc.freeze()
        for _, group in groupby(part.suites, lambda suite: suite.runs_alone and suite.spec.name):
            async with AsyncExitStack() as opened:
                await self._ask_together([*group], ask_case, asked, opened)

    async def _ask_together(
        self,
        suites: list[SuitePlan],
        ask_case: _AskCase,
        asked: Callable[[Case], None],
        opened: AsyncExitStack,
    ) -> None:
        """The suites' cases start in their order, each as soon as a slot is free."""
        settings = self._plan.settings
        concurrency = suites[0].concurrency(settings.concurrency)
        slots = Slots(concurrency)
        targets: dict[int, Target] = {}
        contexts: list[SuiteContext] = []
        for suite in suites:
            config = suite.target
            wait_for = None if self._recording else config.startup_wait or settings.wait_for
            health = self._healths.setdefault(id(config), Health(wait_for, settings.max_errors))
            if id(config) not in targets:
                targets[id(config)] = config.open(
                    settings.timeout, self._plan.source.redact, headed=self._headed
                )
                opened.push_async_callback(targets[id(config)].close)
            await health.wait_until_ready(config)
            throttle = Throttle(self._pace, slots, health, settings.retries)
            # A page stays open for its screenshot, so a browser's case keeps its slot to the end.
            scores_later = suite.may_wait_for_scores and not config.has_page
            shared = self._recording, self._checker, throttle, asked, scores_later
            contexts.append(SuiteContext(suite, targets[id(config)], *shared))
        workers = concurrency + BACKLOG * any(context.scores_later for context in contexts)
        context_of = {id(case): context for context in contexts for case in context.plan.runnable}

        async def ask_concurrently(cases: Sequence[Case]) -> None:
            waiting = iter(cases)

            async def work() -> None:
                for case in waiting:
                    await ask_case(context := context_of[id(case)], case)
                    asked(case)
                    if self._recording or context.throttle.health.down or self._checker.outage(case):
                        await asyncio.sleep(0)  # These cases await no I/O. Yield, so that Ctrl-C works.

            async with asyncio.TaskGroup() as group:
                for _ in range(min(workers, len(cases))):
                    group.create_task(work())

        # Only a suite that runs alone has hooks.
        cases = [case for suite in suites for case in suite.runnable]
        self._faults += await suites[0].suite.run(cases, ask_concurrently, workers)

    async def _first_tries(
        self, context: SuiteContext, case: Case
    ) -> tuple[CaseEnd, FailureArtifacts | None, bool]:
        """The finished case, its first screenshot and trace, and whether a stream may have been cut off."""
        repeat = self._plan.settings.repeat
        attempts = [Attempt(context, case, is_last=repeat == 1)]
        first, artifacts = await attempts[0].make()
        repeats: list[ExtraTry] = []
        for number in range(1, 1 if first.status == "skipped" else repeat):
            attempts.append(Attempt(context, case, number, is_last=number + 1 == repeat))
            result, later_artifacts = await attempts[-1].make()
            repeats.append(ExtraTry(kind="repeat", **dict(result)))
            artifacts = artifacts or later_artifacts
        status = _majority([first.status, *(extra.status for extra in repeats)])
        may_be_cut_off = any(attempt.may_be_cut_off for attempt in attempts)
        return self._case_end(context.plan, case, first, status, repeats), artifacts, may_be_cut_off

    def _case_end(
        self, suite: SuitePlan, case: Case, first: Try, status: Status, repeats: list[ExtraTry]
    ) -> CaseEnd:
        learning = status == "passed" and any(check.learning for check in first.checks)
        fields: dict[str, Any] = vars(first) | {"status": "skipped" if learning else status}
        return CaseEnd(
            **fields,
            learning=learning,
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
    half, passed = (len(statuses) - statuses.count("skipped")) / 2, statuses.count("passed")
    if not half:
        return "skipped"
    if passed > half:
        return "passed"
    return "errored" if passed + statuses.count("errored") > half else "failed"
