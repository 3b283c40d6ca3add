"""The expectations in a row of a dataset, such as DeepEval's goldens or a sheet of questions."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from evaluator.checks.library import CHECKS
from evaluator.core.errors import Place, Problem
from evaluator.core.lists import split_list
from evaluator.importers.logs.found import Found
from evaluator.importers.logs.messages import normalized, parsed, part_of
from evaluator.suites.columns import USUAL_FIELDS
from evaluator.suites.fixtures.other_tools import TOOL_CALLS, tool_checks

# What the bot once said or did is no expectation, though a fixture's column of that name may be one.
_ANSWERS = ("answer", "actualoutput", "output", "response")
_LOGGED = {"toolscalled", "feedback", "references", "retrievalcontext", "retrievedcontexts", *USUAL_FIELDS}
_EXPECTED = (
    "expected",
    "reference",
    "ground",
    "gold",
    "correct",
    "ideal",
    "best",
    "truth",
    "erwartet",
    "attendu",
    "esperad",
    "attesa",
    "verwacht",
    "ожидаем",
)


def expectations_of(fields: Mapping[str, Any], place: Place, found: Found) -> dict[str, Any]:
    """As a fixture's keys. Empty if the row, given by its normalized keys, expects nothing."""
    keys: dict[str, Any] = {}
    expect: dict[str, Any] = {}
    if "exampleid" in fields or ("datasetid" in fields and "outputs" in fields):  # A dataset of LangSmith.
        fields = {"expectedoutput": fields.get("outputs"), **fields}
    for key, value in fields.items():
        part = _expecting_part(key)
        if part == "reference" and (reference := _reference(value)):
            keys["reference"] = reference
        elif part:
            checks = tool_checks(parsed(value)) if part == TOOL_CALLS else {part: parsed(value)}
            for name, argument in (parsed(value) if part == "expect" else checks).items():
                if problem := add_check(expect, name, argument):
                    found.untranslated.append(Problem(place, f"`{name}`: {problem}"))
        elif key in {"expectations", "expectedlabels"}:
            found.untranslated.append(Problem(place, f"`{key}`: has no counterpart here."))
    if isinstance(scenario := fields.get("scenario"), str) and fields.keys() & {
        "expectedoutcome",
        "userdescription",
    }:
        keys["goal"] = f"{scenario}\n{fields.get('expectedoutcome', '')}".strip()
        keys |= {"persona": fields["userdescription"]} if "userdescription" in fields else {}
    keys |= {"expect": expect} if expect else {}
    if keys and (context := parsed(fields.get("context"))):
        keys["context"] = [*map(str, context)] if isinstance(context, list) else str(context)
    return keys


def is_copied(keys: Mapping[str, Any], fields: Mapping[str, Any]) -> bool:
    """Whether the reference is only what the bot once said."""
    return any(_reference(fields[name]) == keys.get("reference") for name in _ANSWERS if name in fields)


@lru_cache(maxsize=1024)
def _expecting_part(key: str) -> str | None:
    part = None if key in _LOGGED else part_of(key)
    if part == "reference":
        return part if any(word in key for word in _EXPECTED) else None
    return part if part in (*CHECKS, "expect") else None


def _reference(value: Any) -> str | list[str]:
    value = parsed(value)
    if isinstance(value, dict):
        inner = normalized(value)
        known = [
            text
            for key, text in inner.items()
            if part_of(key) == "reference" or key in (*_ANSWERS, "content")
        ]
        return _reference(next(iter(known or (inner.values() if len(inner) == 1 else ())), ""))
    return [*map(str, value)] if isinstance(value, list) else str(value).strip()


def add_check(expect: dict[str, Any], name: str, argument: Any) -> str | None:
    """Add the check to an `expect` section, or say why that cannot be."""
    if name not in CHECKS:
        return "is no check."
    check = CHECKS[name]
    if name in expect and (check.per_item or check.split):
        listed = (own if isinstance(own, list) else split_list(own) for own in (expect[name], argument))
        argument = [item for items in listed for item in items]
    elif name in expect and expect[name] != argument:
        return f"would be a second `{name}`, and a case takes one."
    try:
        check.parse(argument)
    except ValidationError as error:
        return error.errors()[0]["msg"].removeprefix("Value error, ")
    expect[name] = argument
    return None
