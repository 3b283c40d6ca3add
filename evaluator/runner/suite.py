"""What the scheduler needs from a suite, and the suite of fixtures."""

import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from evaluator.core.cases import Case
from evaluator.core.errors import TargetError
from evaluator.core.events import Fault, Status, Step
from evaluator.runner.dialogue import Dialogue, milliseconds

# Runs these cases concurrently, calling the suite's `perform` once for each try.
Play = Callable[[Sequence[Case]], Awaitable[None]]


class Suite(Protocol):
    cases: list[Case]
    # Whether users' code may run checks that the cases do not declare.
    open_ended: bool

    async def run(self, cases: Sequence[Case], play: Play, concurrency: int) -> list[Fault]:
        """Play the cases between any set-up and tear-down, and return the faults of the latter."""

    async def perform(self, case: Case, dialogue: Dialogue) -> None: ...


class FixtureSuite:
    open_ended = False

    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases

    async def run(self, cases: Sequence[Case], play: Play, concurrency: int) -> list[Fault]:
        await play(cases)
        return []

    async def perform(self, case: Case, dialogue: Dialogue) -> None:
        since = time.perf_counter()

        def note(name: str, status: Status) -> None:
            nonlocal since
            now = time.perf_counter()
            dialogue.steps.append(Step(name=name, status=status, duration_ms=milliseconds(now - since)))
            since = now

        for question in case.questions:
            dialogue.references, dialogue.context = question.references, question.context
            try:
                await dialogue.say(question.text)
            except TargetError:
                note("ask", "errored")
                return
            note("ask", "passed")
            for expectation in question.expectations:
                note(expectation.check, (await dialogue.check(expectation)).status)
