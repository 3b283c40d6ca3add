"""What the scheduler needs from a suite, and the suite of fixtures."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from evaluator.core.cases import Case
from evaluator.log.events import Fault
from evaluator.runner.dialogue import Dialogue
from evaluator.runner.interpreter import run_steps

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
        await run_steps(case.steps, dialogue)
