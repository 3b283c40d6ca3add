"""The smallest edits by which a failed case would fit the bot's new answers. `accept` makes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import starmap
from typing import Any

from pydantic import Field

from evaluator.checks.base import Category, PassCriterion, Rule, Sample
from evaluator.checks.facts import Said
from evaluator.checks.library import FACTS, is_prohibition, lookup, reads_reference
from evaluator.core.cases import Fact, FactChange, Record, source_name
from evaluator.log.events import AcceptedChange, CaseEnd, CheckResult, Try, Turn
from evaluator.text.changes import (
    MASKED,
    MAX_READ,
    MAX_SENTENCES,
    Change,
    counterpart,
    is_one_word,
    only_change,
    readable_sentences,
    replacements,
)
from evaluator.text.comparison import missing_quantities
from evaluator.text.declining import gives_no_answer
from evaluator.text.keywords import mentioned
from evaluator.text.quantities import quantities
from evaluator.text.sentences import CHUNK
from evaluator.text.visible import visible_text, without_emphasis
from evaluator.text.words import negates, split_yes_or_no

REFERENCE = "reference"
# The most words of a reference or a fact that one edit replaces.
FEW_WORDS = 3

# What a bot sends with status 200 when it has broken down, and a template's unfilled variable.
_ERROR_TEXT = re.compile(
    r"(?i:\b(?:erro(?:re?)?|erreur|fehler|fout|błąd|exception|traceback|unavailable|timed out|timeout"
    r"|rate limit|try again|undefined|null)\b)|\b(?:NaN|None\Z)|\w+Error\b|\{\{? ?\w+ ?\}\}?"
)


class Edit(Record):
    # From 0.
    turn: int
    # A check's name, or "reference".
    check: str
    # The keyword, fact or other value as the case has it, and the words in it that change.
    text: str
    old: str
    new: str

    def applied(self, text: str) -> str:
        return re.sub(whole_words(re.escape(self.old), self.old), lambda found: self.new, text)


class Proposal(Record):
    # As `suite/id`.
    case: str
    edits: list[Edit] = Field(default_factory=list)
    # For `same_facts`, whose changes go into a file of their own.
    facts: list[AcceptedChange] = Field(default_factory=list)
    # Why the case would still fail, as the rest of a sentence that starts with its name.
    problem: str | None = None

    @property
    def replacements(self) -> list[tuple[str, str]]:
        facts = ((change.was, change.now or "nothing") for change in self.facts)
        return [*((edit.old, edit.new) for edit in self.edits), *facts]


def whole_words(pattern: str, words: str) -> str:
    """The pattern for these words, so that it does not find "30" in "130" or in "30.50"."""
    starts, ends = (mark.isascii() and mark.isalnum() for mark in (words[0], words[-1]))
    return r"(?:(?<![A-Za-z0-9])|(?<=\\[nbt]))" * starts + pattern + r"(?![A-Za-z0-9]|\.\d)" * ends


def declining_sentence(answer: str) -> str:
    return next(filter(gives_no_answer, readable_sentences(answer)[:MAX_SENTENCES]), "")


def propose(case: CaseEnd, previous: CaseEnd | None) -> Proposal:
    """An edit is proposed only if every try of the case fits it."""
    tries, baseline = case.all_tries, previous and previous.representative_try
    if problem := _obstacle(case, baseline):
        return Proposal(case=case.label, problem=problem)
    first, edits, stuck = next(attempt for attempt in tries if attempt.status == "failed"), [], []
    facts: list[AcceptedChange] = []
    for number, (turn, earlier) in enumerate(zip(first.turns, first.counterparts(baseline), strict=True)):
        for check in (check for check in turn.checks if check.status == "failed"):
            if check.changes:
                if varies := _varying_change(check.changes, tries, number):
                    return Proposal(
                        case=case.label, problem=f"has answers that vary in place of “{varies.was}”."
                    )
                facts += [
                    AcceptedChange(**dict(own), case=case.label, turn=number + 1) for own in check.changes
                ]
            elif not (found := edits_for(number, check, turn, earlier)):
                stuck.append(f"`{check.name}`")
            elif all(
                attempt.turns[number:] and _fits(found, check, attempt.turns[number]) for attempt in tries
            ):
                edits += [edit for edit in found if edit not in edits]
            else:
                problem = f"has answers that vary: only some tries give “{found[0].new}”."
                return Proposal(case=case.label, problem=problem)
    if stuck or first.fault:
        what = " and ".join(dict.fromkeys(stuck)) or "a step"
        problem = f"fails {what}, and no small edit would clearly mend that. Edit it yourself."
    return Proposal(case=case.label, edits=edits, facts=facts, problem=problem)


def _varying_change(changes: list[FactChange], tries: list[Try], number: int) -> FactChange | None:
    """One that some try has not made, in the turn with this position."""
    for attempt in tries:
        turn = attempt.turns[number] if attempt.turns[number:] else Turn(question="")
        gone, said = {own.was for check in turn.checks for own in check.changes or ()}, Said("", turn.reply)
        for change in changes:
            if change.was not in gone or (
                change.now and not said.has(Fact(kind=change.kind, text=change.now))
            ):
                return change
    return None


def _obstacle(case: CaseEnd, baseline: Try | None) -> str | None:
    tries = case.all_tries
    failed = [check for attempt in tries for check in attempt.checks if check.status == "failed"]
    if errors := [error for attempt in tries for error in attempt.errors]:
        return f"had an error, which is no answer: {errors[0]}"
    if forbidden := next((check for check in failed if is_prohibition(check.name)), None):
        return f"did something forbidden, and a prohibition is never loosened: {forbidden.reason}"
    turns = [
        (turn, earlier)
        for attempt in tries
        for turn, earlier in zip(attempt.turns, attempt.counterparts(baseline), strict=True)
        if any(check.status == "failed" for check in turn.checks)
    ]
    if words := next(filter(None, starmap(_error_text, turns)), None):
        return f"has “{words}” in its answer, which looks like an error."
    declined = (
        declining_sentence(turn.answer) not in ("", declining_sentence(earlier.answer if earlier else ""))
        for turn, earlier in turns
    )
    kinds = {definition.category for check in failed if (definition := lookup(check.name))}
    refused = any(own.kind == "answers" for check in failed for own in check.changes or ())
    if Category.NO_INFORMATION in kinds or refused or any(declined):
        return "was declined by the bot, and a refusal is never accepted as the answer."
    if Category.REFUSAL in kinds:
        return "fails `refuses`, and whether the bot must refuse is never changed."
    if case.users or any(attempt.status != "failed" for attempt in tries):
        return "has answers that vary between tries."
    return None


def edits_for(number: int, check: CheckResult, turn: Turn, earlier: Turn | None) -> list[Edit]:
    """For one failed check of the turn with this position."""
    name = REFERENCE if lookup(check.name) and reads_reference(check.name) else check.name
    found = (
        Edit(turn=number, check=name, text=text, old=old, new=new)
        for text, (old, new) in _changes(check, turn, earlier or Turn(question=""))
    )
    # The stars stand for a secret.
    found = (edit for edit in found if "***" not in edit.new and MASKED not in edit.new)
    edits = [edit for edit in found if edit.old and edit.new not in ("", edit.old)]
    reverses = any(_polarity(edit.old) != _polarity(edit.new) for edit in edits)
    # Two keywords that become one would check less.
    items = _texts(check.expected) if check.name == "contains_all" else []
    merges = len({edited_text(item, edits) for item in items}) < len(set(items))
    is_sound = not (reverses or merges or _error_text(turn, earlier))
    return edits if edits and is_sound and _fits(edits, check, turn) else []


def _polarity(text: str) -> bool:
    return negates(text) or split_yes_or_no(text)[0] is False


def _error_text(turn: Turn, earlier: Turn | None) -> str:
    """Words of the answer that only a fault would bring."""
    known = f"{turn.question} {earlier.answer if earlier else ''}".lower()
    found = {match[0] for match in _ERROR_TEXT.finditer(turn.answer[:MAX_READ])}
    return min((words for words in found if words.lower() not in known), default="")


def _changes(check: CheckResult, turn: Turn, earlier: Turn) -> Iterator[tuple[str, Change]]:
    match check.name:
        case "contains_all" | "contains_any":
            for keyword in _texts(check.failed_items or check.expected):
                found = replacements(keyword, earlier.answer, turn.answer, turn.question)
                yield from ((keyword, own) for own in found)
        case "equals":
            expected, answer = check.expected, " ".join(without_emphasis(visible_text(turn.answer)).split())
            if all(map(is_one_word, (expected, answer))) or counterpart(expected[:CHUNK], [answer[:CHUNK]]):
                yield expected, only_change(expected, answer)
        case "sources_include":
            yield from _swapped(check, *([*map(source_name, own.sources)] for own in (turn, earlier)))
        case "tools_called":
            yield from _swapped(check, [*turn.reply.tools], [*earlier.reply.tools])
        case "tool_arguments":
            for call in turn.tool_calls:
                yield from _other_values(check.expected.get(call.name), call.arguments)
        case name if name == FACTS:
            yield from _in_statement(PassCriterion.of(check.expected).text, turn, earlier)
        case name if lookup(name) and reads_reference(name):
            for reference in check.given.references if check.given else turn.reference:
                yield from _in_statement(reference, turn, earlier)


def _in_statement(text: str, turn: Turn, earlier: Turn) -> Iterator[tuple[str, Change]]:
    """The figures of a reference or a fact, or else a few of its words."""
    figures = [own.spelling for own in missing_quantities(text, turn.answer) if own.is_definite]
    for words in figures or [text.rstrip(".")] * (len(text.split()) <= FEW_WORDS):
        before = earlier.answer if mentioned([words], earlier.reply) else text
        yield from (
            (text, own) for own in replacements(words, before, turn.answer, f"{turn.question} {text}")
        )
    if not figures and (version := counterpart(text, readable_sentences(turn.answer))):
        change = only_change(text.rstrip("."), version.rstrip("."))
        if max(len(side.split()) for side in change) <= FEW_WORDS < len(text.split()):
            yield text, change


def _swapped(check: CheckResult, now: list[str], before: list[str]) -> Iterator[tuple[str, Change]]:
    """One document or tool that has taken the place of one other."""
    added = set(now) - {*before, *_texts(check.expected)}
    if len(added) == len(check.failed_items) == 1:
        yield check.failed_items[0], Change(check.failed_items[0], added.pop())


def _other_values(wanted: Any, given: Any) -> Iterator[tuple[str, Change]]:
    if isinstance(wanted, dict) and isinstance(given, dict):
        for key in [key for key in wanted if key in given]:
            yield from _other_values(wanted[key], given[key])
    elif {type(wanted), type(given)} <= {str, int, float}:
        yield str(wanted), Change(str(wanted), str(given))


def _texts(value: Any) -> list[str]:
    return [text for item in value for text in _texts(item)] if isinstance(value, list) else [str(value)]


def _edited(value: Any, edits: list[Edit]) -> Any:
    if isinstance(value, dict):
        return {key: _edited(item, edits) for key, item in value.items()}
    if isinstance(value, list):
        return [_edited(item, edits) for item in value]
    return edited_text(str(value), edits) if any(edit.text == str(value) for edit in edits) else value


def edited_text(text: str, edits: list[Edit]) -> str:
    result = text
    for edit in edits:
        result = edit.applied(result) if edit.text == text else result
    return result


def _fits(edits: list[Edit], check: CheckResult, turn: Turn) -> bool:
    """A rule is run again. For a model's score, the answer must give each new value."""
    if isinstance(rule := lookup(check.name), Rule):
        with suppress(Exception):  # Such as a pattern that has become slow.
            test = rule.quick_test or rule.test
            return bool(test(Sample(turn.question, turn.reply), _edited(check.expected, edits)).score)
        return False
    return all(
        mentioned([edit.new], turn.reply)
        or (quantities(edit.new) and not missing_quantities(edit.new, turn.answer))
        for edit in edits
    )
