"""The built-in steps: what each wording means. Those that check an answer come from the check library."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from evaluator.checks.base import Check, Phrase
from evaluator.checks.library import CHECKS
from evaluator.checks.rules import Keywords
from evaluator.core.cases import Expectation, PageStep
from evaluator.core.wording import pattern_of
from evaluator.spec.tree import explain
from evaluator.targets.browser import steps as page_steps

_TABLE_HEADINGS = re.compile(
    r"(keyword|word|term|phrase|text|value|tool|name|answer|reference|passage)s?", re.I
)
FREE_TEXT = re.compile(r"the response should\s+(?=\S)", re.IGNORECASE)
_BETWEEN_QUOTES = re.compile(r'["”](?:\s*[,;|]?\s*(?:n?or|and)\s*|\s*[,;|/]\s*|\s+)["“]', re.I)


@dataclass(frozen=True)
class Send:
    text: str
    afresh: bool


@dataclass(frozen=True)
class Restart:
    pass


@dataclass(frozen=True)
class SetContext:
    passages: tuple[str, ...]


@dataclass(frozen=True)
class SetReference:
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Verify:
    expectation: Expectation
    references: tuple[str, ...] = ()
    # Whether the step has no wording of ours, and is taken for a rubric.
    free_text: bool = False


Action = Send | Restart | SetContext | SetReference | Verify | PageStep


class BadStepError(ValueError):
    """A built-in step with an argument that it cannot take."""


@dataclass(frozen=True)
class Written:
    """A step's arguments, as they stand in the feature file."""

    inline: dict[str, str]
    doc_string: str | None
    cells: list[str]

    @property
    def items(self) -> list[str]:
        """The quoted text, else the doc string, else the cells of the table."""
        given = (
            [*self.inline.values()] or ([] if self.doc_string is None else [self.doc_string]) or self.cells
        )
        if not given:
            raise BadStepError('has nothing after it. Add a doc string between """ lines, or a table.')
        return given


@dataclass(frozen=True)
class BuiltIn:
    wording: str
    summary: str
    meaning: Callable[[Written], Action]

    @property
    def pattern(self) -> re.Pattern[str]:
        return pattern_of(self.wording)


def _send(afresh: bool, written: Written) -> Send:
    return Send("\n".join(written.items), afresh)


def _verify(check: Check, phrase: Phrase, written: Written) -> Verify:
    value: Any = written.inline.get("value", phrase.fixed)
    if value is None:
        lines = [line.strip() for item in written.items for line in item.split("\n") if line.strip()]
        value = lines if check.argument is Keywords else "\n".join(written.items)
    elif check.argument is Keywords:
        value = _keywords(check, phrase, value)
    try:
        parsed = check.parse(phrase.shape(value))
    except ValidationError as error:
        raise BadStepError(explain(error.errors()[0])) from None
    references = _not_blank([written.inline["reference"]]) if "reference" in written.inline else ()
    if parsed is None:
        raise BadStepError("switches the check off. Remove the step.")
    [expectation] = check.expectations(parsed)
    return Verify(expectation, references)


def _keywords(check: Check, phrase: Phrase, text: str) -> str | list[str]:
    """Read as one keyword, `"refund" or "voucher"` would never be found, and so never be forbidden."""
    joints = _BETWEEN_QUOTES.findall(text)
    if check.name in {"contains_all", "tools_called"} and any("or" in joint.lower() for joint in joints):
        raise BadStepError("says `or`, but this step needs them all. Use `should mention one of`, or `and`.")
    return _BETWEEN_QUOTES.split(text) if joints or phrase.whole else text


def _not_blank(items: list[str]) -> tuple[str, ...]:
    if not all(item.strip() for item in items):
        raise BadStepError("is empty. Give it some text.")
    return tuple(items)


def _built_ins() -> Iterator[BuiltIn]:
    def both(start: str, summary: str, meaning: Callable[[Written], Action]) -> list[BuiltIn]:
        return [BuiltIn(start + ' "{text}"', summary, meaning), BuiltIn(start + ":", summary, meaning)]

    restart = "Drops the history, session and cookies."
    yield BuiltIn("the … chatbot is initialized", restart, lambda _: Restart())
    yield BuiltIn("a new conversation is started", restart, lambda _: Restart())
    yield from both(
        "the chatbot has the following context",
        "Gives a context to the scorers, and to the bot where the request has {{context}}.",
        lambda written: SetContext(_not_blank(written.items)),
    )
    yield from both(
        "the reference answer is",
        "Sets the accepted answers for the checks that follow.",
        lambda written: SetReference(_not_blank(written.items)),
    )
    yield from both("I ask", "Asks in a new conversation.", partial(_send, True))
    for start in ("I say", "I continue with"):
        yield from both(start, "Takes a turn in the current conversation.", partial(_send, False))
    for check in CHECKS.values():
        for phrase in check.phrases:
            yield BuiltIn(phrase.text, f"{check.name}: {check.summary}", partial(_verify, check, phrase))


BUILT_INS = tuple(_built_ins())
# Every wording, with its summary.
WORDINGS = {one.wording: one.summary for one in BUILT_INS} | {
    one.wording: f"In a browser: {one.summary}" for one in page_steps.FORMS.values()
}


def interpret(step: Any) -> Action | None:
    """What behave's step means, if it is one of ours."""
    try:
        if page_step := page_steps.parse(step.name.replace('\\"', '"')):
            if step.text or step.table:
                raise ValueError("has a doc string or table, which this step does not take. Remove it.")
            return page_step
    except ValueError as error:
        raise BadStepError(str(error)) from None
    for built_in in BUILT_INS:
        if match := built_in.pattern.fullmatch(step.name):
            inline = {name: text.replace('\\"', '"') for name, text in match.groupdict().items()}
            doc_string = None if step.text is None else str(step.text)
            written = Written(inline, doc_string, _cells(step.table))
            if inline and (doc_string or written.cells):
                raise BadStepError("has a doc string or table as well as its own argument. Keep one of them.")
            return built_in.meaning(written)
    if FREE_TEXT.match(step.name) and step.text is None and step.table is None:
        rubric = CHECKS["rubric"]
        [expectation] = rubric.expectations(rubric.parse(step.name))
        return Verify(expectation, free_text=True)
    return None


def _cells(table: Any) -> list[str]:
    """Gherkin calls a table's first row its headings, but people write lists with and without any."""
    if table is None:
        return []
    headed = table.rows and all(_TABLE_HEADINGS.fullmatch(cell) for cell in table.headings)
    rows = ([] if headed else [table.headings]) + [row.cells for row in table.rows]
    return [str(cell) for row in rows for cell in row if cell]
