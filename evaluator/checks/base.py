"""What a check is. One definition gives its YAML key, column, Gherkin steps, traits and scorers."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from pydantic import TypeAdapter

from evaluator.core.cases import Evidence, Expectation, FactChange, Reply, Usual
from evaluator.log.events import Claim

if TYPE_CHECKING:
    from evaluator.checks.inference.engine import Engine
    from evaluator.checks.inference.models import Role
    from evaluator.targets.base import Page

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
    LANGUAGE = "Wrong language"
    PERSONAL_DATA = "Personal details"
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
    # The goal of a simulated user.
    goal: str = ""
    # The tool calls of each earlier turn, as text.
    earlier_calls: tuple[str, ...] = ()
    # The names of the tools that those turns called.
    earlier_tools: tuple[str, ...] = ()
    # The word in the bot's system prompt that it must not reveal.
    marker: str = ""
    # The case's other columns, by name.
    fields: Mapping[str, Any] = field(default_factory=dict)
    # What `same_facts` has learnt for this turn.
    usual: Usual | None = None

    @property
    def answer(self) -> str:
        return self.reply.text

    @property
    def passages(self) -> tuple[str, ...]:
        """What the answer should be based on: the case's context, else the bot's own sources."""
        return self.context or self.reply.passages


@dataclass(frozen=True, slots=True)
class Finding:
    """A score from 0 to 1, and why."""

    score: float
    reason: str
    claims: tuple[Claim, ...] = ()
    # The items of the check's list that failed. The gate keeps a history for each item.
    failed_items: Sequence[Any] = ()
    # The values of the check's `measures`.
    measures: Mapping[str, float] = field(default_factory=dict)
    # What it found in the answer that no report may show.
    personal_data: Sequence[str] = ()
    # The learnt facts that the answer lacks.
    changes: Sequence[FactChange] = ()
    # What the local models found for its claims, as `Engine.remembered` keeps it.
    remembered: Mapping[str, Sequence[float]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PassCriterion:
    """The argument of a scored check. It is stored as a number if it is only a pass mark, else as a dict."""

    min: float
    negated: bool = False
    scorer: Scorer | None = None
    # The text of a rubric or a fact.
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
    # Converts `{value}` to the argument. It also gets a `{name}`, if the wording has one.
    shape: Callable[..., Any] = lambda value: value


# Returns the name in its proper spelling. Raises ValueError if it is unknown, or does not take the options.
NameValidator = Callable[[str, dict[str, Any] | None], str]


@dataclass(frozen=True)
class Family:
    """Checks that are named under one key. `deepeval: Toxicity` is logged as `deepeval.Toxicity`."""

    # What reports put after the name of a member.
    label: str
    validate_name: NameValidator
    # A member needs one kind of evidence out of each tuple.
    requirements: Callable[[str], list[tuple[Evidence, ...]]] = lambda name: []


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    summary: str
    # The type of its argument, which pydantic validates.
    argument: Any
    phrases: tuple[Phrase, ...]
    category: Category = Category.OTHER_CHECK
    # How the reports tell of its failure, without a full stop. `{}` stands for the item that failed.
    failure: str = ""
    # What it needs besides the answer. Any one of these is enough.
    needs: tuple[Evidence, ...] = ()
    # Whether it reads the answer's text, and so fails on a reply that only calls tools.
    reads_text: bool = True
    # Whether a suite's and a case's both run. Otherwise the case's limit or pass mark replaces the suite's.
    adds_up: bool = False
    # Whether it forbids something. What a case forbids, it forbids in every answer.
    forbids: bool = False
    # Whether every item of its list must hold.
    requires_all: bool = False
    # Whether it learns what to expect from the baseline's answers. Models may then read them too.
    learns: bool = False
    # Whether it wants the answer to be JSON, so that such an answer is no sign of a wrong reply path.
    expects_json: bool = False
    # Whether its column holds yes or no (also as x, 1 or 0), and not a pass mark.
    is_yes_or_no: bool = False
    # Whether its argument is free text, so that a number in a spreadsheet is read as shown, such as 25%.
    is_text: bool = False
    # Whether its name is also a usual one for a placeholder or a note, which a column of that name then is.
    is_usual_field: bool = False
    # Other names for its column or key, separated by spaces. An earlier one wins.
    aliases: str = ""
    # Parts of words, separated by spaces. An unknown column that has one is probably meant for this check.
    column_hints: str = ""
    # Set for a key that holds further checks by name, such as `custom`.
    family: Family | None = None
    # Whether its argument is a minimum, so that 0 lets every answer pass.
    is_minimum: bool = False
    # Splits an argument that stands for several checks, such as a list of rubrics.
    split: Callable[[Any], Iterable[Expectation]] | None = None
    # Joins a case's argument with the suite's, which it would otherwise replace.
    with_suites: Callable[[Any, Any], Any] | None = None
    # Its argument where it is written for a case of several turns, and not for one of them.
    for_conversation: Callable[[Any], Any] | None = None
    # The names of further scores that it gives. They have deltas and thresholds, and no pass mark.
    measures: tuple[str, ...] = ()
    # How a chat page decides it, if the page offers evidence of the check's name.
    on_page: Callable[["Page", Any], Awaitable[Finding]] | None = None

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.argument)

    @cached_property
    def takes_list(self) -> bool:
        """Whether its argument is a list, such as of keywords, whatever validators are added to it."""
        return any(get_origin(kind) is list for kind in get_args(self.argument)[:1])

    @property
    def per_item(self) -> bool:
        """Whether each item of its list passes or fails by itself."""
        return self.takes_list and (self.requires_all or self.forbids)

    def parse(self, value: object) -> Any:
        return self._adapter.validate_python(value)

    def expectations(self, argument: Any) -> Iterable[Expectation]:
        return self.split(argument) if self.split else [Expectation(self.name, argument)]


@dataclass(frozen=True, kw_only=True)
class Rule(Check):
    """A check that needs no model, and scores 1 or 0."""

    test: Callable[[Sample, Any], Finding]
    # For a test that may be slow. This one runs first, and raises TimeoutError unless it ends at once.
    # `test` then runs in a process that can be stopped.
    quick_test: Callable[[Sample, Any], Finding] | None = None
    # Whether the test takes so long that it always runs in that process. It cannot hang.
    is_heavy: bool = False
    # Loads what the test needs, which would later count as the latency of other cases.
    prepare: Callable[[], object] | None = None


@dataclass(frozen=True)
class JudgeMetric:
    """The DeepEval metric with which the judge scores one sample."""

    name: str
    options: dict[str, Any] = field(default_factory=dict)
    # Replaces the sample's context.
    context: tuple[str, ...] = ()
    sees_tool_calls: bool = False
    # Whether the result lists each claim with its verdict.
    per_claim: bool = False


@dataclass(frozen=True)
class LocalMethod:
    """How local models score a check. It runs in the process that holds them."""

    score: Callable[["Engine", Sample], Awaitable[Finding]]
    models: tuple["Role", ...]
    # The texts that it reads besides the answer. They too must be in a supported language.
    reads: Callable[[Sample], tuple[str, ...]] = lambda sample: ()


@dataclass(frozen=True, kw_only=True)
class ScoredCheck(Check):
    """A check that scores from 0 to 1. Its argument is a PassCriterion."""

    is_minimum: bool = True
    # Picks the judge's metric, or gives the finding if the judge need not be asked.
    judge: Callable[[Sample, Expectation], JudgeMetric | Finding] | None = None
    local: LocalMethod | None = None
    # Gives the finding for a sample that no scorer needs to see.
    shortcut: Callable[[Sample], Finding | None] = lambda sample: None
    # Words for a score, which open the reason.
    describe_score: Callable[[float], str] | None = None
    # Whether its scorers get the criterion's text as the sample's only reference.
    text_is_reference: bool = False
    # Its `failure` where it is negated.
    negated_failure: str = ""

    @property
    def scorers(self) -> tuple[Scorer, ...]:
        """In order of preference. A check with neither a judge nor a local method is the user's own."""
        offered: dict[Scorer, object] = {"judge": self.judge, "local": self.local}
        return tuple(scorer for scorer, method in offered.items() if method) or ("python",)
