"""What a check is. One definition gives its YAML key, its Gherkin steps and its schema."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from evaluator.core.cases import Evidence, Reply
from evaluator.core.events import Claim


@dataclass(frozen=True, slots=True)
class Sample:
    """Everything that a check may look at."""

    question: str
    reply: Reply
    references: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    # Earlier turns of the conversation, as (question, answer).
    history: tuple[tuple[str, str], ...] = ()

    @property
    def passages(self) -> tuple[str, ...]:
        """What the answer should rest on: the case's context, else the bot's own sources."""
        return self.context or self.reply.passages


@dataclass(frozen=True, slots=True)
class Finding:
    score: float
    reason: str
    claims: tuple[Claim, ...] = ()
    warning: str | None = None


@dataclass(frozen=True)
class Phrase:
    """A Gherkin wording. `{value}` is the check's argument, `{reference}` an accepted answer.

    Without `{value}`, the argument is `fixed`; without that either, the step's table or doc string.
    """

    text: str
    fixed: Any = None
    # Whether `{value}` is one keyword although it may hold commas.
    whole: bool = False


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    summary: str
    argument: Any
    phrases: tuple[Phrase, ...]
    # The check can run when any one of these is there.
    needs: tuple[Evidence, ...] = ()

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.argument)

    def parse(self, value: object) -> Any:
        return self._adapter.validate_python(value)


@dataclass(frozen=True, kw_only=True)
class Rule(Check):
    """A check that needs no model, and scores 1 or 0."""

    test: Callable[[Reply, Any], Finding]


@dataclass(frozen=True, kw_only=True)
class Graded(Check):
    """A check that a model scores from 0 to 1. Its argument is the pass mark."""

    local: bool
    judged: bool
