"""The bridge from a scenario's thread or greenlet to its dialogue on the event loop."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar, cast

from greenlet import greenlet

from evaluator.checks.graded import GOAL_MET
from evaluator.checks.library import ADDITIVE, arguments, expectations, family, for_lead_in, with_outcome
from evaluator.core.cases import PageStep, Question, Reply
from evaluator.core.events import SimulatedUser, Turn
from evaluator.runner.dialogue import Dialogue
from evaluator.runner.gherkin import actions
from evaluator.spec.model import SuiteSpec

Result = TypeVar("Result")


class CheckFailedError(AssertionError):
    """A built-in check did not pass. The dialogue already holds its result."""


class Bot:
    """What users' steps get as `context.bot`."""

    def __init__(self, bridge: "Bridge") -> None:
        self._bridge = bridge

    def say(self, text: str) -> Reply:
        """Take a turn in the current conversation."""
        return self._bridge.send(text, afresh=False)

    def ask(self, text: str) -> Reply:
        """Ask in a new conversation."""
        return self._bridge.send(text, afresh=True)


class Bridge:
    """Made on the event loop; `send` and `perform` are then called from the scenario's thread or greenlet."""

    def __init__(self, dialogue: Dialogue, suite: SuiteSpec) -> None:
        self.dialogue = dialogue
        self.on_reply: Callable[[Reply], None] = lambda reply: None
        self._suite = suite
        self._loop = asyncio.get_running_loop()
        self._pending: Future[Any] | None = None
        self._scenario: greenlet | None = None
        self._abandoned = False
        self._defaulted: Turn | None = None
        self._persona = ""
        # The turn at which a simulated user stopped.
        self._outcome: Turn | None = None

    def send(self, text: str, *, afresh: bool) -> Reply:
        return self._wait(self._turn(text, afresh=afresh))

    async def _turn(self, text: str, *, afresh: bool = False) -> Reply:
        await self.apply_defaults(last=False)
        if afresh:
            await self.dialogue.start_afresh()
        reply = await self.dialogue.say(text)
        self.on_reply(reply)
        return reply

    def perform(self, action: actions.Action) -> None:
        match action:
            case actions.Send(text, afresh):
                self.send(text, afresh=afresh)
            case PageStep():
                if reply := self._wait(self._act(action)):
                    self.on_reply(reply)
            case actions.Restart():
                if self._suite.browser:  # Some checks need the page.
                    self._wait(self.apply_defaults(last=False))
                self._wait(self.dialogue.hang_up())
            case actions.SetContext(passages):
                self.dialogue.context = passages
            case actions.SetReference(answers):
                self.dialogue.references = answers
            case actions.MayReject():
                self.dialogue.may_reject = True
            case actions.SetPersona(text):
                self._persona = text
            case actions.Simulate():
                self._wait(self._simulate(action))
            case actions.PlantMarker() if not self._suite.marker:
                self.dialogue.context += (actions.PLANTED,)
            case actions.VerifyMarker():
                self.perform(action.check(self._suite.marker))
            case actions.Verify(expectation, references) if (
                family(expectation.check) not in self._suite.skip_checks
            ):
                result = self._wait(self.dialogue.check(expectation, references))
                if result.status in {"failed", "errored"}:
                    raise CheckFailedError(result.reason)

    async def _simulate(self, step: actions.Simulate) -> None:
        await self.apply_defaults(last=False)  # An earlier user's outcome, while its goal is the latest.
        user = SimulatedUser(goal=step.goal, persona=self._persona, max_turns=step.max_turns)
        await self.dialogue.simulate(user, self._turn)
        self._outcome = self.dialogue.turns[-1]

    async def _act(self, step: PageStep) -> Reply | None:
        if lack := self._suite.lack(step):  # A step that the user's own code runs has not been vetted.
            raise RuntimeError(lack)
        if step.role in {"sends", "fails", "leaves"}:
            await self.apply_defaults(last=False)
        return await self.dialogue.act(step)

    async def apply_defaults(self, *, last: bool) -> None:
        """Run the suite's `expect` on the answer, except for checks that its steps have replaced."""
        dialogue = self.dialogue
        defaults = arguments(self._suite.expect)
        if not dialogue.answered:
            idle = dialogue.status == "passed" and not (dialogue.verified or dialogue.turns)
            if last and idle and expectations(defaults, self._suite.skip_checks):
                problem = "The scenario got no answer for the suite's `expect` to check."
                dialogue.stop("step", f"{problem} Ask through `context.bot`, or move it to another suite.")
            return
        outcome = {GOAL_MET: with_outcome(defaults)[GOAL_MET]} if dialogue.turns[-1] is self._outcome else {}
        if not last:
            defaults = for_lead_in(defaults, Question("", dialogue.references, dialogue.context).evidence)
        defaults |= outcome
        if dialogue.turns[-1] is self._defaulted:
            return
        self._defaulted = dialogue.turns[-1]
        done = [check.name for check in dialogue.turns[-1].checks if check.name not in ADDITIVE]
        for expectation in expectations(defaults, [*done, *self._suite.skip_checks]):
            await dialogue.check(expectation)

    async def on_loop(self, play: Callable[[], None]) -> None:
        """Play a scenario without a thread, which saves a third of its cost. None of its steps may block."""
        self._scenario = scenario = greenlet(play)
        work = scenario.switch()
        while not scenario.dead:
            try:
                result = await work
            except BaseException as error:
                work = scenario.throw(error)
            else:
                work = scenario.switch(result)

    def abandon(self) -> None:
        """Release the scenario's thread when the run is cancelled."""
        self._abandoned = True
        if self._pending:
            self._pending.cancel()

    def _wait(self, work: Coroutine[Any, Any, Result]) -> Result:
        if self._scenario is not None:
            return cast(Result, self._scenario.parent.switch(work))
        if self._abandoned:
            work.close()
            raise CancelledError
        self._pending = future = asyncio.run_coroutine_threadsafe(work, self._loop)
        return future.result()
