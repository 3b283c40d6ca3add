"""One try at a case, restarted after each transient fault while retries are left."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from evaluator.checks.checker import Checker
from evaluator.core.cases import Case, Reply
from evaluator.core.errors import BrowserLostError, CutOffError, TargetError, describe
from evaluator.log.events import Fault, Try
from evaluator.runner.dialogue import Dialogue, TurnHooks
from evaluator.runner.plan import SuitePlan
from evaluator.runner.replay import Recording
from evaluator.targets.base import FailureArtifacts, Target
from evaluator.targets.throttle import Retries, Throttle


@dataclass(frozen=True)
class SuiteContext:
    """What all tries of a suite share."""

    plan: SuitePlan
    target: Target
    # Answers in the target's place.
    recording: Recording | None
    checker: Checker
    throttle: Throttle
    # Called with each case that has had its last answer.
    on_asked: Callable[[Case], None]
    # Whether a case gives up its slot after its last answer, to wait for its scores.
    scores_later: bool


class Attempt:
    """A fault restarts the whole case, because the old conversation may have received the turn."""

    def __init__(
        self, context: SuiteContext, case: Case, repeat: int = 0, *, is_last: bool, confirming: bool = False
    ) -> None:
        """`is_last` says that the case gets no further try in this round."""
        self._is_last = is_last
        self._context = context
        recording = context.recording
        self._target = recording.target(context.plan.spec.name, case, repeat) if recording else context.target
        self._case = case
        self._confirming = confirming
        self._holds_slot = False
        self._retries = Retries(context.throttle)
        self._restarts = 0
        # Whether a stream lacked a closing event before the bot was seen to send one.
        self.may_be_cut_off = False
        self._retried: list[Fault] = []
        self._turns = 0
        self._sent = 0.0
        # The pause between this case's turns. It is needed if the case has more turns than the bot's quota.
        self._spacing = 0.0

    async def make(self) -> tuple[Try, FailureArtifacts | None]:
        context = self._context
        while True:
            await context.throttle.slots.acquire()
            self._holds_slot = True
            try:
                cause = context.throttle.health.down or context.checker.outage(self._case)
                if cause and not self._restarts:
                    refusal = Fault(kind=cause.kind, message=str(cause))
                    return Try(status="errored", fault=refusal, unasked=True, retried=[]), None
                dialogue = await self._converse()
                fault, retries = dialogue.target_error, self._retries.used
                wait = self._wait_after(fault) if fault else None
                result = dialogue.record(self._restarts)
                await dialogue.end_conversation(keep_artifacts=wait is None)
            finally:
                self._free_slot()
            if fault and wait is not None:
                await asyncio.sleep(wait)
                if not context.throttle.should_give_up(fault):
                    self._restarts += 1
                    # A rate limit or a slow start uses up no retry. A lost browser is not the bot's error.
                    if self._retries.used > retries and not isinstance(fault, BrowserLostError):
                        self._retried.append(Fault(kind=fault.kind, message=str(fault)))
                    continue
            if fault:
                context.throttle.health.case_failed(fault, self._sent)
            result.retried = self._retried
            result.page = dialogue.artifacts.log if dialogue.artifacts else None
            return result, dialogue.artifacts

    async def _converse(self) -> Dialogue:
        context, case = self._context, self._case
        self._turns, self._sent, self.may_be_cut_off = 0, monotonic(), False
        turns = case.turns if context.scores_later else None
        hooks = TurnHooks(turns, self._before_turn, self._answered, self._asked, self._confirming)
        dialogue = Dialogue(self._target, context.checker, case, hooks)
        try:
            await context.plan.suite.perform(case, dialogue)
        except Exception as error:  # A fault of our own costs one case, not the run's results.
            dialogue.stop("internal", f"The case could not be run: {describe(error)}")
        return dialogue

    async def _before_turn(self) -> None:
        if self._turns and self._spacing:
            await asyncio.sleep(self._spacing)
        self._turns += 1
        self._sent = await self._context.throttle.pace.wait_for_turn()

    def _answered(self, reply: Reply) -> None:
        health = self._context.throttle.health
        self._context.throttle.answered()
        health.closes_streams |= bool(reply.closed)
        if reply.closed is False and health.closes_streams:
            problem = "The stream ended without the closing event that the bot's other streams have"
            raise CutOffError(f"{problem}, so the answer is cut off.", retry=True)
        self.may_be_cut_off |= reply.closed is False

    def _asked(self) -> None:
        self._free_slot()
        if self._is_last:
            self._context.on_asked(self._case)

    def _free_slot(self) -> None:
        if self._holds_slot:
            self._holds_slot = False
            self._context.throttle.slots.release()

    def _wait_after(self, fault: TargetError) -> float | None:
        wait = self._retries.wait_after(fault, self._sent)
        if fault.kind == "rate_limit" and self._turns > 1 and self._retries.rate_limits > 1:
            self._spacing = max(self._spacing, self._context.throttle.pace.pause)
        return wait
