"""What is asked, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from evaluator.core.errors import Place

# What a check may need beyond the answer: from the case, or from the target.
Evidence = Literal[
    "reference",
    "context",
    "goal",
    "sources",
    "follow_ups",
    "tools",
    "tokens",
    "fields",
    "feedback",
    "fact_check",
]
# What a page step does. It `sends` a question; it sends one whose request `fails` on purpose; it `leaves` the
# conversation, as a reload does; it `acts` on the page in another way; or it only `verifies` something.
Role = Literal["sends", "fails", "leaves", "acts", "verifies"]
# The answer of a bot whose provider blocked the question, where the case allows that.
BLOCKED = "(blocked by the provider's content filter)"
# The most turns of one case. Each request may carry all the turns before it.
MAX_CASE_TURNS = 1000
# The most messages of a simulated user, unless the case says otherwise.
MAX_TURNS = 5
# A `role` and its `content`.
Message = dict[str, str]


class Record(BaseModel):
    """Data that is written to a file as JSON."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    def compact(self) -> Self:
        """Share pydantic's set of the given fields between records. That saves about 6 kB for each case."""
        object.__setattr__(self, "__pydantic_fields_set__", _field_names(type(self)))
        for value in vars(self).values():
            if isinstance(value, list) and value and isinstance(value[0], Record):
                for part in value:
                    part.compact()
        return self


@cache
def _field_names(kind: type[Record]) -> set[str]:
    return set(kind.model_fields)


class ToolCall(Record):
    name: str
    # A mapping, unless the bot gave something that is not a JSON object.
    arguments: Any = None


class SimulatedUser(Record):
    """A user that the judge's model simulates."""

    goal: str
    persona: str = ""
    max_turns: int = MAX_TURNS


FactKind = Literal[
    "figure", "name", "link", "source", "tool", "argument", "yes_or_no", "answers", "declines", "claim"
]


class Fact(Record):
    """Something that a reply says or does, which `same_facts` can learn."""

    kind: FactKind
    text: str
    # The sentence that held a figure.
    sentence: str = ""


class FactChange(Record):
    kind: FactKind
    was: str
    # None where nothing has clearly taken its place.
    now: str | None = None


@dataclass(frozen=True, slots=True)
class Usual:
    """What the bot always says in one turn of a case, and on which branch that was seen."""

    branch: str
    facts: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class Expectation:
    """One check with its argument: keywords, a limit or a pass mark."""

    check: str
    value: Any


@dataclass(frozen=True, slots=True)
class PageStep:
    # As it was written, but without what it fills in.
    text: str
    wording: str
    role: Role
    arguments: tuple[tuple[str, Any], ...]


@dataclass(frozen=True, slots=True)
class Ask:
    """One turn."""

    # None where a simulated user writes the message.
    text: str | None
    # Whether it starts a new conversation.
    new_conversation: bool = False
    # For the log.
    references: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    # Whether a model's API gets the context in its system prompt.
    context_in_prompt: bool = False
    # Messages that are sent as the conversation so far.
    earlier: tuple[Message, ...] = ()
    # Whether an HTTP rejection, such as status 400, counts as an answer.
    may_reject: bool = False

    @property
    def message(self) -> str:
        assert self.text is not None
        return self.text

    @property
    def joined_context(self) -> str:
        return "\n\n".join(self.context)


@dataclass(frozen=True, slots=True)
class Verify:
    """One check of the latest answer."""

    expectation: Expectation
    references: tuple[str, ...] = ()
    context: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Simulate:
    """Turns that the judge's model takes as a user."""

    user: SimulatedUser
    opening: Ask = Ask(None)
    # The checks of each answer but the last.
    on_the_way: tuple[Verify, ...] = ()


@dataclass(frozen=True, slots=True)
class Restart:
    """Ends the conversation."""


@dataclass(frozen=True, slots=True)
class OwnStep:
    """A step in the user's own code, which behave runs."""

    # Its words, doc string and table.
    content: Any
    verifies: bool


Action = Ask | Verify | Simulate | Restart | PageStep | OwnStep


@dataclass(frozen=True, slots=True)
class Step:
    # None for a step that only sets something for later ones.
    action: Action | None
    # For the log. None continues the step before it, as the parts of an alias do.
    name: str | None
    line: int
    # Whether it is a check that was added for the suite's `expect` or for a reference.
    implied: bool = False


@dataclass(frozen=True, slots=True)
class PlannedCheck:
    """A check that a case will run, so that it can be validated before anything is sent."""

    expectation: Expectation
    place: Place
    evidence: tuple[Evidence, ...]

    @property
    def check(self) -> str:
        return self.expectation.check


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    id: str
    derived_id: bool
    name: str
    place: Place
    # A hash of what is asked and expected. If it differs from the baseline's, the case was edited.
    fingerprint: str
    # A hash of what is asked alone. By this, a case is found in the baseline even if its checks were edited.
    asks: str
    former_fingerprint: str | None = None
    known_failure: str | None = None
    notes: Mapping[str, Any] = field(default_factory=dict)
    needs: tuple[PlannedCheck, ...]
    tags: tuple[str, ...] = ()
    priority: str | None = None
    skip: bool = False
    skip_reason: str | None = None
    # Whether a step that does not apply to the page skips the case. Otherwise that step is an error.
    optional: bool = False
    # Values for the request's placeholders.
    fields: Mapping[str, Any] = field(default_factory=dict)
    # The columns under `ignore_columns`. Only a user's own check can read them.
    ignored: Mapping[str, Any] = field(default_factory=dict)
    # The word in the bot's system prompt that it must not reveal.
    marker: str = ""
    steps: tuple[Step, ...] = ()
    # How many answers it takes. None where users' own code may go on asking.
    turns: int | None = None
    # For `same_facts`, by the position of each turn whose facts have been learnt.
    usual: Mapping[int, Usual] = field(default_factory=dict)

    @property
    def simulated(self) -> bool:
        return any(isinstance(step.action, Simulate) for step in self.steps)

    @property
    def questions(self) -> list[Ask]:
        """The turns whose words are written down, and the opening of each simulated user."""
        actions = (step.action for step in self.steps)
        asks = (action.opening if isinstance(action, Simulate) else action for action in actions)
        return [ask for ask in asks if isinstance(ask, Ask)]


@dataclass(frozen=True, slots=True)
class Reply:
    """One whole answer. Users' steps see it as `context.reply`. Times are in seconds."""

    text: str
    latency: float = 0.0
    first_text: float | None = None
    sources: tuple[Any, ...] = ()
    follow_ups: tuple[str, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    input_tokens: int | None = None
    output_tokens: int | None = None
    # For each of the spec's reply paths that matched nothing, a sentence that says so.
    unmatched: Mapping[str, str] = field(default_factory=dict)
    # For each part that a reply path has misread, a sentence that says so. `json` is an object read as text.
    doubts: Mapping[str, str] = field(default_factory=dict)
    # From a page, whose `text` is what a visitor sees: the addresses of its links, and the text with them.
    links: tuple[str, ...] = ()
    markdown: str | None = None
    # What a reasoning model wrote before `text`.
    reasoning: str = ""
    # Whether its stream ended with a closing event. None if it was no stream, or had to have one.
    closed: bool | None = None
    # The JSON of its body, or of each of its events. It is not logged, so a replayed reply has none.
    documents: tuple[Any, ...] | None = None
    # What the paths that its checks named found in them.
    fields: Mapping[str, list[Any]] = field(default_factory=dict)

    @property
    def tools(self) -> tuple[str, ...]:
        return tuple(call.name for call in self.tool_calls)

    @property
    def transcript_text(self) -> str:
        """For a model that reads the conversation: the text, or else what the bot did."""
        if self.text.strip():
            return self.text
        offers = f"(offers the buttons {', '.join(self.follow_ups)})"
        return f"(calls the tools {self.written_calls})" if self.tool_calls else offers

    @property
    def written_calls(self) -> str:
        return ", ".join(f"{call.name}({call.arguments or ''})" for call in self.tool_calls)

    @property
    def passages(self) -> tuple[str, ...]:
        """The text of the sources, for those that have any."""
        return tuple(filter(None, map(source_text, self.sources)))


_TEXT_KEYS = ("text", "content", "page_content", "snippet", "passage", "excerpt", "cited_text", "blurb")
_FILE_KEYS = ("source", "file_name", "title", "url")
_LABEL_KEYS = ("title", "name", "document_name", "url", "link", "source", "id")


def source_field(source: Any, keys: tuple[str, ...]) -> str:
    if not isinstance(source, dict):
        return str(source)
    return next((source[key] for key in keys if isinstance(source.get(key), str) and source[key]), "")


def source_text(source: Any) -> str:
    return source_field(source, _TEXT_KEYS)


def source_name(source: Any) -> str:
    """Its title or address. Empty for a source that is only a passage."""
    # LangChain and LlamaIndex nest it.
    nested = source.get("metadata") if isinstance(source, dict) else None
    name = source_field(nested if isinstance(nested, dict) else {}, _FILE_KEYS) or source_field(
        source, _LABEL_KEYS
    )
    return name if len(name) <= 150 and "\n" not in name else ""


def source_label(source: Any) -> str:
    return source_field(source, _LABEL_KEYS + _TEXT_KEYS) or str(source)
