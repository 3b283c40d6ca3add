"""How a page step is defined."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from evaluator.core.cases import Role
from evaluator.core.settings import parse_seconds, parse_share

Action = TypeVar("Action", bound=Callable[..., Awaitable[Any]])


@dataclass(frozen=True)
class Form:
    wording: str
    role: Role
    # Takes the ChatPage, the wording's arguments and the fixed ones. One that sends returns a Sending.
    action: Callable[..., Awaitable[Any]]
    # The selectors that it needs.
    parts: tuple[str, ...]
    needs_answer: bool
    fixed: Mapping[str, Any]

    @property
    def summary(self) -> str:
        return self.action.__doc__ or ""


class Steps:
    """A decorator that collects a module's steps. Users read each function's docstring."""

    def __init__(self) -> None:
        self.forms: list[Form] = []

    def __call__(
        self, role: Role, wording: str, *parts: str, needs_answer: bool = False, **fixed: Any
    ) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            first = next((at for at, form in enumerate(self.forms) if form.action is action), len(self.forms))
            self.forms.insert(first, Form(wording, role, action, parts, needs_answer, fixed))
            return action

        return register


def argument(name: str, text: str) -> Any:
    """A placeholder's name gives its type."""
    if name in {"number", "status"}:
        least, most = (400, 599) if name == "status" else (1, 999)
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ValueError(f"`{text}` is not a {name} from {least} to {most}. Correct it.")
        return int(text)
    if name in {"share", "duration"}:
        return parse_share(text) if name == "share" else parse_seconds(text)
    if not text.strip() and name != "value":
        raise ValueError("has nothing between its quotes. Give it some text.")
    return text
