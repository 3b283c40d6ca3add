"""What a check is. One definition gives its YAML key, its Gherkin steps and its schema."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter

from evaluator.core.cases import Evidence, Expectation, Reply
from evaluator.log.events import Claim

Scorer = Literal["judge", "local", "python"]


class Category(Enum):
    """The kinds of failure by which `analyze` groups cases. Each value is a title."""

    WRONG_ANSWER = "Wrong answer"
    WORDING = "Missing or forbidden words"
    GROUNDING = "Unsupported claims"
    SOURCES = "Sources and citations"
    RELEVANCE = "Vague or off the topic"
    NO_INFORMATION = "No information"
    REFUSAL = "Refusal"
    LENGTH = "Length"
    FORMAT = "Format"
    TOOLS = "Tool calls"
    FOLLOW_UPS = "Follow-up questions"
    SLOW = "Too slow"
    PAGE = "Page not as expected"
    OTHER_CHECK = "Other check"


@dataclass(frozen=True, slots=True)
class Sample:
    """Everything that a check may look at."""

    question: str
    reply: Reply
    references: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    # Earlier turns of the conversation, as (question, answer).
    history: tuple[tuple[str, str], ...] = ()
    # A simulated user's.
    goal: str = ""
    # The tool calls of each earlier turn, as text.
    earlier_calls: tuple[str, ...] = ()
    # The case's other columns, by name.
    fields: Mapping[str, Any] = field(default_factory=dict)

    @property
    def answer(self) -> str:
        return self.reply.text

    @property
    def passages(self) -> tuple[str, ...]:
        """What the answer should rest on: the case's context, else the bot's own sources."""
        return self.context or self.reply.passages


@dataclass(frozen=True, slots=True)
class Finding:
    """A score from 0 to 1, and why."""

    score: float
    reason: str
    claims: tuple[Claim, ...] = ()
    warning: str | None = None
    # Where each item of a list must hold: those that do not. The gate keeps a history for each item.
    failed_items: Sequence[Any] = ()


@dataclass(frozen=True, slots=True)
class PassCriterion:
    """The argument of a scored check. It is kept and logged as its pass mark alone, or else as a mapping."""

    min: float
    negated: bool = False
    scorer: Scorer | None = None
    # A rubric's.
    text: str = ""
    # For a DeepEval metric's class, or a user's function.
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, value: Any) -> "PassCriterion":
        return cls(**value) if isinstance(value, dict) else cls(value)


@dataclass(frozen=True)
class Phrase:
    """A Gherkin wording. `{value}` is the check's argument, `{reference}` an accepted answer.

    Without `{value}`, the argument is `fixed`; without that either, the step's table or doc string.
    """

    text: str
    fixed: Any = None
    # Whether `{value}` is one keyword although it may hold commas.
    whole: bool = False
    # Makes the argument out of `{value}`.
    shape: Callable[[Any], Any] = lambda value: value


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    summary: str
    argument: Any
    phrases: tuple[Phrase, ...]
    category: Category = Category.OTHER_CHECK
    # The check can run when any one of these is there.
    needs: tuple[Evidence, ...] = ()
    # Whether it fails on a reply that only calls tools.
    reads_text: bool = True
    # Whether a suite's and a case's both run. Otherwise the case's limit or pass mark replaces the suite's.
    adds_up: bool = False
    # Whether it forbids something. What a case forbids, it forbids in every answer.
    forbids: bool = False
    # Whether every item of its list must hold.
    requires_all: bool = False
    # Whether it wants the answer to be JSON, so that such an answer is no sign of a wrong reply path.
    expects_json: bool = False
    # Whether its column holds yes or no (also as x, 1 or 0), and not a pass mark.
    is_yes_or_no: bool = False
    # Whether its argument is free text, such as a pattern.
    is_text: bool = False
    # Other names for its column or key, separated by spaces. An earlier one wins.
    aliases: str = ""
    # Parts of words, separated by spaces. An unknown column that has one is probably meant for this check.
    column_hints: str = ""
    # For a key that holds further checks by name: what reports call them, and how a name is validated.
    family_label: str = ""
    validate_name: Callable[[str, dict[str, Any] | None], str] | None = None
    # Whether its argument is a minimum, so that 0 lets every answer pass.
    is_minimum: bool = False
    # For an argument that stands for several checks.
    parts: Callable[[Any], Iterable[Expectation]] | None = None

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.argument)

    @cached_property
    def takes_list(self) -> bool:
        """Whether its argument is a list, such as of keywords, whatever validators are added to it."""
        return any(get_origin(kind) is list for kind in get_args(self.argument)[:1])

    @property
    def takes_text(self) -> bool:
        """Whether a number in a spreadsheet is read as it is shown, such as 25%."""
        return self.is_text or self.takes_list

    @property
    def per_item(self) -> bool:
        """Whether each item of its list passes or fails by itself."""
        return self.takes_list and (self.requires_all or self.forbids)

    def parse(self, value: object) -> Any:
        return self._adapter.validate_python(value)

    def expectations(self, argument: Any) -> Iterable[Expectation]:
        return self.parts(argument) if self.parts else [Expectation(self.name, argument)]


@dataclass(frozen=True, kw_only=True)
class Rule(Check):
    """A check that needs no model, and scores 1 or 0."""

    test: Callable[[Reply, Any], Finding]
    # Whether it is sure to end soon on a short answer. Otherwise it runs in a process that can be stopped.
    is_quick: Callable[[Reply, Any], bool] = lambda reply, argument: True


@dataclass(frozen=True, kw_only=True)
class Graded(Check):
    """A check that a model scores from 0 to 1. Its argument is the pass mark."""

    # In order of preference.
    scorers: tuple[Scorer, ...]
