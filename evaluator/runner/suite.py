"""What the scheduler needs from a suite, and the suite of fixtures."""

import contextlib
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

from evaluator.core.cases import Case, Expectation, PageStep
from evaluator.core.errors import PageFailedError, ScorerError, TargetError
from evaluator.core.events import ASSERTION, Fault, Step
from evaluator.core.metrics import milliseconds
from evaluator.runner.dialogue import Dialogue

# Runs these cases concurrently, calling the suite's `perform` once for each try.
Play = Callable[[Sequence[Case]], Awaitable[None]]


class Suite(Protocol):
    cases: list[Case]
    # Whether users' code may run checks that the cases do not declare.
    open_ended: bool
    has_users_code: bool

    async def run(self, cases: Sequence[Case], play: Play, concurrency: int) -> list[Fault]:
        """Play the cases between any set-up and tear-down, and return the faults of the latter."""

    async def perform(self, case: Case, dialogue: Dialogue) -> None: ...


class FixtureSuite:
    open_ended = has_users_code = False

    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases

    async def run(self, cases: Sequence[Case], play: Play, concurrency: int) -> list[Fault]:
        await play(cases)
        return []

    async def perform(self, case: Case, dialogue: Dialogue) -> None:
        # The dialogue has the fault by then.
        with contextlib.suppress(TargetError, PageFailedError, ScorerError):
            for question in case.questions:
                dialogue.references, dialogue.context = question.references, question.context
                await _act(dialogue, question.steps_before)
                if question.user:
                    say = partial(_ask, dialogue, after=question.on_the_way)
                    await dialogue.simulate(question.user, say, question.text)
                elif question.text is not None:
                    await _ask(dialogue, question.text)
                await _check(dialogue, question.expectations)
                await _act(dialogue, question.steps_after)


async def _ask(dialogue: Dialogue, text: str, after: Sequence[Expectation] = ()) -> None:
    """`after` are the checks of the answer before, which has turned out not to be the last."""
    if after and dialogue.answered:
        await _check(dialogue, after)
    with _logged(dialogue, "ask"):
        await dialogue.say(text)


async def _check(dialogue: Dialogue, expectations: Sequence[Expectation]) -> None:
    for expectation in expectations:
        with _logged(dialogue, expectation.check) as step:
            step.status = (await dialogue.check(expectation)).status


async def _act(dialogue: Dialogue, steps: Sequence[PageStep]) -> None:
    for step in steps:
        with _logged(dialogue, step.text):
            await dialogue.act(step)


@contextlib.contextmanager
def _logged(dialogue: Dialogue, name: str) -> Iterator[Step]:
    step, started = Step(name=name, status="passed"), time.perf_counter()
    try:
        yield step
    except PageFailedError as error:
        step.status = "failed"
        dialogue.stop(ASSERTION, f"{name}: {error}")
        raise
    except Exception:
        step.status = "errored"
        raise
    finally:
        step.duration_ms = milliseconds(time.perf_counter() - started)
        dialogue.steps.append(step)
