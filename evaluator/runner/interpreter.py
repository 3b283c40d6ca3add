"""Running a suite's cases step by step, whether fixtures or scenarios gave them."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from evaluator.core.cases import Action, Ask, Case, PageStep, Restart, Simulate, Step, Verify
from evaluator.core.errors import PageFailedError, ScorerError, TargetError
from evaluator.core.metrics import milliseconds
from evaluator.log import events
from evaluator.log.events import ASSERTION, Fault, Status
from evaluator.runner.dialogue import Dialogue

# Asks these cases concurrently. It calls the suite's `perform` once for each try.
AskCases = Callable[[Sequence[Case]], Awaitable[None]]


class Suite:
    """Fixtures, or scenarios of built-in steps. `BehaveSuite` adds users' own steps and hooks."""

    # Whether users' code may run checks that the cases do not declare.
    may_add_checks = False
    has_users_code = False

    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases

    async def run(self, cases: Sequence[Case], ask: AskCases, concurrency: int) -> list[Fault]:
        """Ask the cases between any set-up and tear-down hooks, and return the faults of the hooks."""
        await ask(cases)
        return []

    async def perform(self, case: Case, dialogue: Dialogue) -> None:
        await run_steps(case.steps, dialogue)


# A step of several parts has the first of these that any part has.
_WORST_FIRST: tuple[Status, ...] = ("errored", "failed", "passed", "skipped")


async def run_steps(steps: Sequence[Step], dialogue: Dialogue) -> None:
    """A failed check does not stop the case. Otherwise the mean scores would leave out bad answers."""
    entry, stopped = events.Step(name="", status="skipped"), False
    for step in steps:
        if step.name is not None:
            entry = events.Step(name=step.name, status="skipped")
        if not stopped and (dialogue.answered or not step.implied):
            started = time.perf_counter()
            status, stopped = await _run_step(step.action, entry.name, dialogue)
            entry.status = min(entry.status, status, key=_WORST_FIRST.index)
            entry.duration_ms += milliseconds(time.perf_counter() - started)
        if step.name is not None:
            dialogue.steps.append(entry)


async def _run_step(action: Action | None, name: str, dialogue: Dialogue) -> tuple[Status, bool]:
    """The step's status, and whether the case must stop."""
    try:
        return await take(action, dialogue), False
    except PageFailedError as error:
        dialogue.stop(ASSERTION, f"{name}: {error}")
        return "failed", True
    except (TargetError, ScorerError):  # The dialogue has noted the fault, or the skip.
        return "skipped" if dialogue.skipped else "errored", True


async def take(action: Action | None, dialogue: Dialogue) -> Status:
    match action:
        case Ask():
            await dialogue.say(action)
        case Verify():
            return (await dialogue.check(action)).status
        case Simulate():
            await _simulate(action, dialogue)
        case PageStep():
            await dialogue.act(action)
        case Restart():
            await dialogue.end_conversation()
    return "passed"


async def _simulate(simulation: Simulate, dialogue: Dialogue) -> None:
    ask, is_first = simulation.opening, True

    async def say(text: str) -> None:
        nonlocal ask, is_first
        # The answer before has turned out not to be the last.
        for verify in () if is_first else simulation.on_the_way:
            await dialogue.check(verify)
        await dialogue.say(replace(ask, text=text))
        ask, is_first = replace(ask, earlier=(), may_reject=False), False

    await dialogue.simulate(simulation.user, say, simulation.opening.text)
