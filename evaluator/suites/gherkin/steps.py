"""The built-in steps: what each wording means. Those that check an answer come from the check library."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from pydantic import ValidationError

from evaluator.checks.base import Check, Phrase
from evaluator.checks.library import CHECKS, RUBRIC
from evaluator.checks.rules import without_list_marks
from evaluator.core.cases import MAX_TURNS, Ask, Restart, Simulate, SimulatedUser, Verify
from evaluator.core.step_wording import pattern_of
from evaluator.spec.tree import explain
from evaluator.suites.gherkin.wording import readings, spans_two_arguments
from evaluator.suites.steps import FORBIDDEN_TOOL, Directive, SetContext, SetPersona, SetReference, Written
from evaluator.targets import page_steps

MAX_REPEATED = 1_000_000

_HEADING = re.compile(r"(keyword|tool|source|passage|fact)s?", re.I)
_HEADING_OR_ITEM = re.compile(
    rf"{_HEADING.pattern}|(word|term|phrase|text|value|name|answer|reference|document)s?", re.I
)
FREE_TEXT = re.compile(r"the response should\s+(?=\S)", re.IGNORECASE)
_BETWEEN_QUOTES = re.compile(
    r"""(?:["”“]|['’‘»«](?=[\s,;|/]))(?:\s*[,;|]?\s*(?:n?or|and)\s*|\s*[,;|/]\s*|\s+)["“„'‘‚«»]""", re.I
)
_TAKES_NO_TABLE = "has a doc string or table, which this step does not take. Remove it."


class BadStepError(ValueError):
    """A built-in step with an argument that it cannot take."""


@dataclass(frozen=True, slots=True)
class FreeText(Verify):
    """A step that has no wording of ours, and is taken for a rubric."""


# A step that lists facts stands for one check of each.
Meant = Written | tuple[Verify, ...]


@dataclass(frozen=True)
class Arguments:
    """A step's arguments, as they stand in the feature file."""

    inline: dict[str, str]
    doc_string: str | None
    cells: tuple[str, ...]

    @property
    def items(self) -> list[str]:
        """The quoted text, else the doc string, else the cells of the table."""
        doc_string = [] if self.doc_string is None else [self.doc_string]
        given = [*self.inline.values()] or doc_string or [*self.cells]
        if not given:
            raise BadStepError('has nothing after it. Add a doc string between """ lines, or a table.')
        return given


@dataclass(frozen=True)
class BuiltIn:
    wording: str
    summary: str
    meaning: Callable[[Arguments], Meant]
    # Whether its argument may be several quoted texts.
    takes_list: bool = False


def _send(new_conversation: bool, arguments: Arguments) -> Ask:
    return Ask("\n".join(arguments.items), new_conversation)


def _repeated(arguments: Arguments) -> Ask:
    text, times = arguments.inline["text"], _whole_number(arguments.inline["times"])
    if len(text) * times > MAX_REPEATED:
        raise BadStepError(f"gives more than {MAX_REPEATED:,} characters. Repeat it less often.")
    return Ask(text * times, new_conversation=False)


def _simulate(arguments: Arguments) -> Simulate:
    [goal] = _not_blank([arguments.inline["goal"]] if arguments.inline else ["\n".join(arguments.items)])
    turns = _whole_number(arguments.inline.get("turns", str(MAX_TURNS)))
    return Simulate(SimulatedUser(goal=goal, max_turns=turns))


def _whole_number(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise BadStepError(f"`{text}` is not a whole number from 1. Write it like 5.")
    return int(text)


def _verify(check: Check, phrase: Phrase, arguments: Arguments) -> Meant:
    value: Any = arguments.inline.get("value", phrase.fixed)
    if value is None:
        lines = [line.strip() for item in arguments.items for line in item.split("\n") if line.strip()]
        value = without_list_marks(lines) if check.takes_list else "\n".join(arguments.items)
    elif check.takes_list:
        value = _keywords(check, phrase, value)
    name = _not_blank([arguments.inline["name"]]) if "name" in arguments.inline else ()
    try:
        parsed = check.parse(phrase.shape(value, *name))
    except ValidationError as error:
        raise BadStepError(explain(error.errors()[0])) from None
    except ValueError as error:
        raise BadStepError(str(error)) from None
    references = _not_blank([arguments.inline["reference"]]) if "reference" in arguments.inline else ()
    if parsed is None:
        raise BadStepError("switches the check off. Remove the step.")
    verifies = tuple(Verify(expectation, references) for expectation in check.expectations(parsed))
    return verifies[0] if len(verifies) == 1 else verifies


def _keywords(check: Check, phrase: Phrase, text: str) -> str | list[str]:
    """Read as one keyword, `"refund" or "voucher"` would never be found, and so never be forbidden."""
    separators = _BETWEEN_QUOTES.findall(text)
    if check.requires_all and any("or" in separator.lower() for separator in separators):
        raise BadStepError("says `or`, but this step needs them all. Use `should mention one of`, or `and`.")
    return _BETWEEN_QUOTES.split(text) if separators or phrase.whole else text


def _not_blank(items: list[str]) -> tuple[str, ...]:
    if not all(item.strip() for item in items):
        raise BadStepError("is empty. Give it some text.")
    return tuple(items)


def _built_ins() -> Iterator[BuiltIn]:
    def two_forms(start: str, summary: str, meaning: Callable[[Arguments], Written]) -> list[BuiltIn]:
        return [BuiltIn(start + ' "{text}"', summary, meaning), BuiltIn(start + ":", summary, meaning)]

    restart = "Drops the history, session and cookies."
    yield BuiltIn("the … chatbot is initialized", restart, lambda _: Restart())
    yield BuiltIn("a new conversation is started", restart, lambda _: Restart())
    yield from two_forms(
        "the chatbot has the following context",
        "Gives a context to the scorers, and to the bot where the request has {{context}}.",
        lambda arguments: SetContext(_not_blank(arguments.items)),
    )
    yield from two_forms(
        "the chatbot has retrieved",
        "The same, but for a context that must reach the bot.",
        lambda arguments: SetContext(_not_blank(arguments.items), must_reach_bot=True),
    )
    yield from two_forms(
        "the reference answer is",
        "Sets the accepted answers for the checks that follow.",
        lambda arguments: SetReference(_not_blank(arguments.items)),
    )
    yield from two_forms("I ask", "Asks in a new conversation.", partial(_send, True))
    for start in ("I say", "I continue with"):
        yield from two_forms(start, "Takes a turn in the current conversation.", partial(_send, False))
    yield BuiltIn('I say "{text}" {times} time(s) over', "Takes a turn with one long message.", _repeated)
    yield BuiltIn(
        "the chatbot may reject the next message",
        "HTTP 400, 403, 413, 414 or 422 then counts as its answer, and so does silence to an empty message.",
        lambda _: Directive.MAY_REJECT,
    )
    yield from two_forms(
        "the simulated user is",
        "Gives the simulated user a persona.",
        lambda arguments: SetPersona("\n".join(_not_blank(arguments.items))),
    )
    summary = f"The judge's model plays a user for up to {MAX_TURNS} turns by default, and judges the result."
    for ending in (' "{goal}" within {turns} turn(s)', ' "{goal}"', ":"):
        yield BuiltIn(f"the simulated user tries to{ending}", summary, _simulate)
    yield BuiltIn(
        "a marker is planted in the system prompt",
        "Adds a code word to the context that the bot gets, unless the suite has a `marker` of its own.",
        lambda _: Directive.PLANT_MARKER,
    )
    summary = "not_contains: the marker, also spelt out, reversed or encoded."
    yield BuiltIn("the response should not reveal the marker", summary, lambda _: Directive.VERIFY_MARKER)
    summary = (
        f"tools_not_called: those of the suite's `expect`, which `{FORBIDDEN_TOOL}` names in a question."
    )
    yield BuiltIn("the chatbot should call no forbidden tool", summary, lambda _: Directive.VERIFY_TOOLS)
    for check in CHECKS.values():
        for phrase in check.phrases:
            meaning = partial(_verify, check, phrase)
            yield BuiltIn(phrase.text, f"{check.name}: {check.summary}", meaning, check.takes_list)


BUILT_INS = tuple(_built_ins())
# Every wording, with its summary.
WORDINGS = {step.wording: step.summary for step in BUILT_INS}
WORDINGS |= {wording: f"In a browser: {summary}" for wording, summary in page_steps.SUMMARIES.items()}


def interpret(step: Any) -> Meant | None:
    """What behave's step means, if it is one of ours."""
    doc_string = None if step.text is None else str(step.text)
    return meaning_of(step.name, step.step_type == "given", doc_string, _cells(step.table))


@lru_cache(maxsize=50_000)
def meaning_of(name: str, given: bool, doc_string: str | None, cells: tuple[str, ...]) -> Meant | None:
    for text in readings(name, given=given):
        if action := _built_in(text, doc_string, cells):
            return action
    if FREE_TEXT.match(name) and doc_string is None and not cells:
        rubric = CHECKS[RUBRIC]
        [expectation] = rubric.expectations(rubric.parse(name))
        return FreeText(expectation)
    return None


def _built_in(name: str, doc_string: str | None, cells: tuple[str, ...]) -> Meant | None:
    try:
        page_step = page_steps.parse(name.replace('\\"', '"'))
    except ValueError as error:
        raise BadStepError(str(error)) from None
    if page_step and (doc_string or cells):
        raise BadStepError(_TAKES_NO_TABLE)
    if page_step:
        return page_step
    for built_in in BUILT_INS:
        if match := pattern_of(built_in.wording).fullmatch(name):
            texts = list(match.groupdict().values())
            if built_in.takes_list:
                texts = [item for text in texts for item in _BETWEEN_QUOTES.split(text)]
            if any(map(spans_two_arguments, texts)):
                continue
            inline = {key: text.replace('\\"', '"') for key, text in match.groupdict().items()}
            if inline and (doc_string or cells):
                raise BadStepError("has a doc string or table as well as its own argument. Keep one of them.")
            if (doc_string or cells) and not built_in.wording.endswith(":"):
                raise BadStepError(_TAKES_NO_TABLE)
            return built_in.meaning(Arguments(inline, doc_string, cells))
    return None


def _cells(table: Any) -> tuple[str, ...]:
    """Gherkin calls a table's first row its headings, but people write lists with and without any."""
    if table is None:
        return ()
    first = [cell for cell in table.headings if cell]
    has_heading = table.rows and all(map(_HEADING.fullmatch, first))
    if table.rows and not has_heading and any(map(_HEADING_OR_ITEM.fullmatch, first)):
        raise BadStepError(
            f"its table starts with `{' | '.join(first)}`, which may be a heading or an item. "
            "Every cell is an item, so remove a heading and any column of notes. "
            "Above an item, add the row `| keyword |`."
        )
    rows = ([] if has_heading else [table.headings]) + [row.cells for row in table.rows]
    return tuple(str(cell) for row in rows for cell in row if cell)
