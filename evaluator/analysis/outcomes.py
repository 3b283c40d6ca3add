"""The result of each check in one try, under a key that stays the same from run to run.

A key is a hash of the turn, the check's name and its argument. Each item of a list such as `not_contains`
has its own key, so that one forbidden word on the base branch does not excuse another.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from evaluator.checks.library import is_graded, is_prohibition
from evaluator.core.text import digest
from evaluator.log.events import ASSERTION, CheckResult, Step, Try

# The checks that pass only if each item of their list does.
_ITEMISED = frozenset(
    {"contains_all", "not_contains", "tools_called", "tools_not_called", "sources_include", "sources_exclude"}
)
_KEYWORD = re.compile(r"^(?:Given|When|Then|And|But|\*) ")
STEP = "step-"


class Outcome(NamedTuple):
    key: str
    passed: bool
    # None for a step that asserts something by itself.
    check: CheckResult | None = None

    @property
    def scorer(self) -> str:
        return self.check.scorer if self.check else ""

    @property
    def forbids(self) -> bool:
        return self.check is not None and is_prohibition(self.check.name)


def outcomes(attempt: Try) -> Iterator[Outcome]:
    """A try that errored has some too, if its first answers or some of its checks came through."""
    for number, turn in enumerate(attempt.turns):
        # A simulated user takes another number of turns each time.
        place = -1 if attempt.users else number
        twins: Counter[str] = Counter()
        for check in turn.checks:
            if check.status not in {"passed", "failed"}:
                continue
            if check.name in _ITEMISED and isinstance(check.expected, list) and check.expected:
                wrong = _failed_items(check) if check.status == "failed" else []
                for item in check.expected:
                    yield Outcome(_key(place, check.name, _text(item)), item not in wrong, check)
                continue
            key = _key(place, check.name, _text(check.expected))
            if is_graded(check.name):  # Two steps may hold one answer against two references.
                twins[key] += 1
                key += f"-{twins[key]}" if twins[key] > 1 else ""
            yield Outcome(key, check.status == "passed", check)
    if attempt.fault and attempt.fault.kind == ASSERTION:
        failed = [key for key, step in _keyed_steps(attempt) if step.status == "failed"]
        yield from (Outcome(key, passed=False) for key in failed[-1:])


def _keyed_steps(attempt: Try) -> Iterator[tuple[str, Step]]:
    """A step that follows several turns is another check each time."""
    earlier: Counter[str] = Counter()
    for step in attempt.steps:
        words = _KEYWORD.sub("", step.name)
        yield STEP + _key(earlier[words], words, ""), step
        earlier[words] += 1


def passed_steps(attempt: Try) -> set[str]:
    return {key for key, step in _keyed_steps(attempt) if step.status == "passed"}


def _failed_items(check: CheckResult) -> list[Any]:
    """The first release logged them only as quotations in the reason."""
    told = check.reason.partition(" Forbidden: ")[0].rpartition("; missing: ")[2]
    named = [item for item in check.expected if item in check.failed_items]
    return named or [item for item in check.expected if f"“{item}”" in told] or list(check.expected)


def _text(argument: Any) -> str:
    if isinstance(argument, int | float):
        return repr(float(argument))
    return argument if isinstance(argument, str) else json.dumps(argument, sort_keys=True, default=str)


@lru_cache(maxsize=10_000)
def _key(turn: int, name: str, argument: str) -> str:
    return digest([turn, name, argument], 10)
