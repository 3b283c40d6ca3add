"""The checks, steps and targets that users' code adds. A later one replaces an earlier one of its name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Plugins:
    checks: dict[str, Callable[..., Any]] = field(default_factory=dict)
    steps: dict[str, Callable[..., Any]] = field(default_factory=dict)
    targets: dict[str, Callable[..., Any]] = field(default_factory=dict)


_PROGRAM = Plugins()


def current() -> Plugins:
    return _PROGRAM


def check(function: Function) -> Function:
    """Add a check, which a spec names as `custom: NAME`.

    It takes a `Sample` and the check's options, and returns a boolean, a score from 0 to 1 or a `Finding`.
    """
    current().checks[_name(function, "check")] = function
    return function


def target(function: Function) -> Function:
    """Add a bot, which a spec names as `target: {python: NAME}`.

    It takes the question, and placeholders by name, and returns the answer.
    """
    current().targets[_name(function, "target")] = function
    return function


def step(wording: str) -> Callable[[Function], Function]:
    """Add a Gherkin step to every suite, for any keyword. It takes behave's context and each `{field}`."""
    if not isinstance(wording, str) or not wording.strip():
        raise TypeError('@evaluator.step needs the wording. Write it like @evaluator.step("it is signed").')

    def add(function: Function) -> Function:
        current().steps[wording] = function
        return function

    return add


def _name(function: object, kind: str) -> str:
    name = getattr(function, "__name__", "")
    if not (callable(function) and name.isidentifier()):
        raise TypeError(f"@evaluator.{kind} takes no arguments. Put it above a function that has a name.")
    return name
