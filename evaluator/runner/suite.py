"""How the scheduler runs a suite's cases."""

from collections.abc import Awaitable, Callable, Sequence

from evaluator.core.cases import Case
from evaluator.log.events import Fault
from evaluator.runner.dialogue import Dialogue
from evaluator.runner.interpreter import run_steps

# Asks these cases concurrently. It calls the suite's `perform` once for each try.
AskCases = Callable[[Sequence[Case]], Awaitable[None]]


class Suite:
    """Fixtures, or scenarios of built-in steps. `BehaveSuite` adds users' own steps and hooks."""

    # Whether users' code may run checks that the cases do not declare.
    open_ended = False

    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases

    async def run(self, cases: Sequence[Case], ask: AskCases, concurrency: int) -> list[Fault]:
        """Ask the cases between any set-up and tear-down hooks, and return the faults of the hooks."""
        await ask(cases)
        return []

    async def perform(self, case: Case, dialogue: Dialogue) -> None:
        await run_steps(case.steps, dialogue)
