"""The bridge from the thread on which behave runs a scenario to its dialogue on the event loop."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager

from evaluator.core.cases import Ask, PageStep, Reply
from evaluator.runner.dialogue import Dialogue
from evaluator.runner.interpreter import run_steps, take
from evaluator.spec.model import SuiteSpec
from evaluator.suites.steps import StepBuilder, SuiteRules, Written


class CheckFailedError(AssertionError):
    """A built-in check did not pass. The dialogue already holds its result."""


class Bot:
    """What users' steps get as `context.bot`."""

    def __init__(self, bridge: "Bridge") -> None:
        self._bridge = bridge

    def say(self, text: str) -> Reply:
        """Take a turn in the current conversation."""
        return self._reply_to(Ask(text))

    def ask(self, text: str) -> Reply:
        """Ask in a new conversation."""
        return self._reply_to(Ask(text, new_conversation=True))

    def _reply_to(self, ask: Ask) -> Reply:
        self._bridge.perform(ask)
        reply = self._bridge.dialogue.reply
        assert reply
        return reply


class Bridge:
    """Users' code decides what comes next, so the steps are built while the scenario runs."""

    def __init__(self, dialogue: Dialogue, suite: SuiteSpec, rules: SuiteRules) -> None:
        self.dialogue = dialogue
        self.on_reply: Callable[[Reply], None] = lambda reply: None
        self._suite = suite
        self._rules = rules
        self._builder = StepBuilder(rules)
        self._loop = asyncio.get_running_loop()
        self._pending: Future[None] | None = None
        self._abandoned = False
        self.deadline = asyncio.timeout(None)
        # The user's own `Then` step that is running, and its thread.
        self.timed_step: tuple[str, threading.Thread] | None = None

    def perform(self, action: Written) -> None:
        """Called from the scenario's thread."""
        if self._abandoned:
            raise CancelledError
        with self.timed(None):  # Our own steps have their own limits.
            self._pending = asyncio.run_coroutine_threadsafe(self._perform(action), self._loop)
            self._pending.result()

    @contextmanager
    def timed(self, step: str | None) -> Iterator[None]:
        """Called from the scenario's thread. The named step has `run.timeout` to end."""
        outer = self.timed_step
        self._start_clock((step, threading.current_thread()) if step else None)
        try:
            yield
        finally:
            self._start_clock(outer)

    def _start_clock(self, timed_step: tuple[str, threading.Thread] | None) -> None:
        def reschedule() -> None:
            if not (self._abandoned or self.deadline.expired()):
                self.deadline.reschedule(timed_step and self._loop.time() + self.dialogue.checker.timeout)

        if timed_step != self.timed_step and not self._abandoned:
            self.timed_step = timed_step
            self._loop.call_soon_threadsafe(reschedule)

    async def _perform(self, action: Written) -> None:
        dialogue = self.dialogue
        if isinstance(action, PageStep) and (problem := self._suite.step_problem(action)):
            raise RuntimeError(problem)  # A step that the user's own code runs has not been validated.
        *due, own = self._builder.add(action, None, 0)
        await run_steps(due, dialogue)
        status = await take(own.action, dialogue)
        if dialogue.reply:
            self.on_reply(dialogue.reply)
        if status in {"failed", "errored"}:
            raise CheckFailedError(dialogue.turns[-1].checks[-1].reason)

    async def finish(self) -> None:
        dialogue = self.dialogue
        await run_steps(self._builder.end_answer(last=True), dialogue)
        did_nothing = dialogue.status == "passed" and not (dialogue.verified or dialogue.turns)
        if did_nothing and (self._rules.checks or self._builder.lost_references):
            problem = "The scenario got no answer for its reference or the suite's `expect` to check."
            dialogue.stop("step", f"{problem} Ask through `context.bot`, or move it to another suite.")

    def abandon(self) -> None:
        """Release the scenario's thread when the run is cancelled."""
        self._abandoned = True
        if self._pending:
            self._pending.cancel()
