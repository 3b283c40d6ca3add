"""One label: an answer, one scored check, and whether a person says that the answer should pass it."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from evaluator.checks.base import Sample, ScoredCheck, Scorer
from evaluator.checks.library import CHECKS, family
from evaluator.core.cases import Expectation, Reply, ToolCall
from evaluator.core.errors import suggest
from evaluator.core.settings import Json, Settings, parse_share, typed
from evaluator.core.text import digest

Verdict = Literal["right", "wrong"]
# In place of a check's name, for a verdict from the page on a case that no model's score decided.
RULES = "rules"

# A user's own check may read anything, so a label could not hold all that it needs.
_LABELLED = {
    name: check
    for name, check in CHECKS.items()
    if isinstance(check, ScoredCheck) and "python" not in check.scorers
}


def can_be_labelled(name: str) -> bool:
    return family(name) in _LABELLED


class Criterion(Settings):
    """A check's argument, as the run log has it."""

    text: str = ""
    min: Annotated[float, BeforeValidator(parse_share)]
    negated: bool = False
    scorer: Scorer | None = None
    options: dict[str, Json] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_pass_mark(cls, given: object) -> object:
        return given if isinstance(given, dict) else {"min": given}

    @property
    def demand(self) -> tuple[str, bool, str]:
        """What a verdict is about. The pass mark and the scorer are no part of it."""
        return self.text, self.negated, digest(self.options)


class Label(Settings):
    # As `suite/id`.
    case: str = ""
    check: str
    """Write the name of a scored check."""
    expected: Criterion
    """Write the check's pass mark, such as 0.5."""
    verdict: Verdict
    """Write `right` or `wrong`."""
    note: str = ""
    goal: str = ""
    history: list[tuple[str, str]] = Field(default_factory=list)
    earlier_calls: list[str] = Field(default_factory=list)
    question: str
    answer: str
    tool_calls: Annotated[list[ToolCall], BeforeValidator(typed)] = Field(default_factory=list)
    references: list[str] = Field(default_factory=list)
    context: list[str] = Field(default_factory=list)
    sources: list[Json] = Field(default_factory=list)

    @field_validator("check")
    @classmethod
    def _is_known(cls, name: str) -> str:
        is_known = can_be_labelled(name) and bool(_LABELLED[family(name)].family) == ("." in name)
        if not (is_known or name == RULES):
            known = (f"{own}.NAME" if check.family else own for own, check in _LABELLED.items())
            raise ValueError(f"`{name}` is not a check that a model scores. {suggest(name, known)}")
        return name

    @model_validator(mode="after")
    def _fits_its_check(self) -> Self:
        if self.check == RULES:
            return self
        if self.definition.is_text and not self.expected.text.strip():
            raise ValueError(f"`{self.check}` needs its text. Add `expected: {{text: …, min: 0.5}}`.")
        if self.expected.scorer not in (None, *self.definition.scorers):
            raise ValueError(f"`{self.check}` cannot have the scorer `{self.expected.scorer}`. Remove it.")
        return self

    @property
    def definition(self) -> ScoredCheck:
        return _LABELLED[family(self.check)]

    @property
    def name(self) -> str:
        """What the reports call its check."""
        return f"not {self.check}" if self.expected.negated else self.check

    @property
    def title(self) -> str:
        return f"{self.name} “{self.expected.text}”" if self.expected.text else self.name

    @property
    def expectation(self) -> Expectation:
        return Expectation(self.check, self.expected.model_dump())

    @property
    def sample(self) -> Sample:
        reply = Reply(self.answer, sources=tuple(self.sources), tool_calls=tuple(self.tool_calls))
        return Sample(
            self.question,
            reply,
            tuple(self.references),
            tuple(self.context),
            tuple(self.history),
            self.goal,
            tuple(self.earlier_calls),
        )

    @cached_property
    def key(self) -> str:
        """The same for the same answer to the same demand. A source's rank or score does not count."""
        shown = self.model_dump(exclude={"case", "expected", "verdict", "note", "sources"})
        return digest([shown, self.expected.demand, self.sample.reply.passages], 32)
