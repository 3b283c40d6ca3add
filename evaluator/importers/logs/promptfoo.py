"""promptfoo's tests: a whole configuration, a list of tests, or the rows of a CSV file."""

import csv
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.files import matching
from evaluator.core.text import one_line
from evaluator.importers.logs.files import records_of
from evaluator.importers.logs.found import Found, Test
from evaluator.importers.logs.goldens import add_check
from evaluator.importers.logs.messages import parsed, part_of, user_messages

_FILE = "file://"
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
# A cell of `__expected`, such as `similar(0.8):Hello`. Any other text must equal the answer.
_CELL = re.compile(
    r"((?:not-)?(?:i?contains(?:-\w+)?|(?:is|context|model-graded|rouge|trace)-[\w-]+|equals|regex|starts-with"
    r"|similar|llm-rubric|grade|g-eval|factuality|answer-relevance|latency|cost|javascript|fn|eval|python|ruby"
    r"|webhook|classifier|moderation|levenshtein|perplexity|bleu|word-count|file))(?:\(([\d.]+)\))?(?::(.*))?",
    re.DOTALL,
)
_RUBRICS = {"llm-rubric", "grade", "g-eval", "model-graded-closedqa"}
_WITH_A_REFERENCE = {
    "similar": "similarity",
    "factuality": "correctness",
    "model-graded-factuality": "correctness",
}
_SWITCHES = {
    "answer-relevance": ("relevancy", True),
    "context-faithfulness": ("faithfulness", True),
    "is-refusal": ("refuses", True),
    "not-is-refusal": ("refuses", False),
}


class _NoCounterpartError(Exception):
    """Says why an assertion cannot be translated."""


def is_promptfoo(record: Mapping[Any, Any]) -> bool:
    keys = ("vars", "assert", "defaultTest", "providers")
    is_list = isinstance(tests := record.get("tests"), list | str) and "vars" in str(tests)[:2000]
    return bool(tests and is_list) or any(key in keys or str(key).startswith("__expected") for key in record)


def read_promptfoo(record: Mapping[str, Any], place: Place, path: Path, encoding: str, found: Found) -> None:
    is_config = not record.keys().isdisjoint({"tests", "providers", "defaultTest"}) and "vars" not in record
    config = record if is_config else {}
    if config.get("scenarios"):
        found.untranslated.append(
            Problem(place, "`scenarios`: are not read. List their tests under `tests`.")
        )
    defaults = [test for _, test in _tests(config.get("defaultTest"), place, path, encoding, found)]
    for where, test in _tests(config.get("tests") if is_config else record, place, path, encoding, found):
        _translate([*defaults, test], config, where, found)


def _tests(given: Any, place: Place, path: Path, encoding: str, found: Found) -> Iterator[tuple[Place, Any]]:
    for test in given if isinstance(given, list) else [given] if given else []:
        if isinstance(test, dict):
            yield Place(place.file, getattr(test, "line", place.line)), _from_row(test)
            continue
        files = matching(path.parent, str(test).removeprefix(_FILE))
        if not (readable := [file for file in files if file.suffix not in {".js", ".ts", ".py"}]):
            found.bad(
                place,
                f"`{one_line(str(test), 80)}` names no YAML, JSON or CSV file. Export its tests to one.",
            )
        for file in readable:
            try:
                yield from (
                    (at, _from_row(own)) for at, own in records_of(file, encoding, found, lambda _: None)
                )
            except InputError as error:
                found.bad_lines += error.problems


def _from_row(test: Mapping[str, Any]) -> Mapping[str, Any]:
    if test.keys() & {"vars", "assert", "options"}:
        return test
    cells = (cell.strip() for name, cell in test.items() if name.startswith("__expected"))
    return {
        "vars": {name: cell for name, cell in test.items() if not name.startswith("__")},
        "assert": [*map(_from_cell, filter(None, cells))],
        "description": test.get("__description"),
    }


def _from_cell(cell: str) -> dict[str, Any]:
    if not (match := _CELL.fullmatch(cell)):
        return {"type": "equals", "value": cell}
    kind, threshold, value = match[1], match[2], (match[3] or "").strip()
    items = next(csv.reader([value], skipinitialspace=True)) if kind.endswith(("-all", "-any")) else None
    return {"type": kind, "threshold": threshold, "value": items or value}


def _translate(
    layers: list[Mapping[str, Any]], config: Mapping[str, Any], place: Place, found: Found
) -> None:
    """`layers` are the default test, if there is one, and the test itself."""
    test = layers[-1]
    variables = {name: value for layer in layers for name, value in (layer.get("vars") or {}).items()}
    name = _question_variable(variables, str(config.get("prompts", "")))
    if name is None or str(variables[name]).startswith(_FILE):
        found.bad(place, "has no variable that holds the question's text. Call that one `question`.")
        return
    options = {key: value for layer in layers for key, value in (layer.get("options") or {}).items()}
    given = [
        own
        for layer in layers[-1 if options.get("disableDefaultAsserts") else 0 :]
        for own in layer.get("assert") or ()
    ]
    keys: dict[str, Any] = {"name": str(test["description"])} if test.get("description") else {}
    expect: dict[str, Any] = {}
    for assertion in _flattened(given, config):
        try:
            if assertion.get("transform") or options.get("transform"):
                raise _NoCounterpartError("checks a transformed answer.")
            check, argument = _counterpart(assertion, variables, keys)
            problem = add_check(expect, check, argument)
        except _NoCounterpartError as error:
            problem = str(error)
        if problem:
            kind = str(assertion.get("type"))
            found.untranslated.append(
                Problem(Place(place.file, getattr(assertion, "line", place.line)), f"`{kind}`: {problem}")
            )
            keys.setdefault("x-not-translated", []).append(
                f"{kind}: {assertion.get('value', '')}".strip(": ")
            )
    keys |= {"expect": expect} if expect else {}
    if others := {key: str(value) for key, value in variables.items() if key not in (name, "context")}:
        keys["x-vars"] = others
    # A list of texts makes a test of each.
    asked = parsed(variables[name])
    is_several = isinstance(asked, list) and all(isinstance(item, str) for item in asked)
    for questions in filter(
        None,
        map(
            user_messages,
            asked if is_several else [asked if isinstance(asked, list) else str(variables[name])],
        ),
    ):
        found.tests.append(Test(questions, keys, place, is_written=True))


def _question_variable(variables: Mapping[str, Any], prompts: str) -> str | None:
    """One with a usual name, else the only one, else the last that the prompts use."""
    named = [name for name in variables if part_of(name) == "question"]
    used = [name for name in _VARIABLE.findall(prompts) if name in variables and name != "context"]
    return next(iter(named or ([*variables] if len(variables) == 1 else used[::-1])), None)


def _flattened(assertions: Any, config: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for assertion in assertions:
        template = str(assertion.get("$ref", "")).removeprefix("#/assertionTemplates/")
        own = config.get("assertionTemplates", {}).get(template, assertion)
        is_set = own.get("type") == "assert-set" and "threshold" not in own
        yield from _flattened(own["assert"], config) if is_set else [own]


def _counterpart(
    assertion: Mapping[str, Any], variables: Mapping[str, Any], keys: dict[str, Any]
) -> tuple[str, Any]:
    """Our check and its argument. It adds a reference or a context to the case's `keys`."""
    kind, value = str(assertion.get("type")), _filled(assertion.get("value"), variables)
    texts = [str(item) for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]
    if str(assertion.get("weight")) == "0":
        raise _NoCounterpartError("has the weight 0, and so cannot fail.")
    if kind == "context-faithfulness" and "context" in variables:
        keys["context"] = _filled(variables["context"], variables)
    if kind in _SWITCHES:
        return _SWITCHES[kind]
    if kind in _WITH_A_REFERENCE and texts and keys.setdefault("reference", texts) == texts:
        return _WITH_A_REFERENCE[kind], True
    match kind.replace("icontains", "contains"):
        case "contains" | "contains-all":
            return "contains_all", texts
        case "contains-any":
            return "contains_all", [texts]
        case "not-contains" | "not-contains-any":
            return "not_contains", texts
        case "equals" | "regex" if isinstance(value, str):
            return {"regex": "matches"}.get(kind, kind), str(value)
        case "not-regex":
            return "not_matches", texts
        case "starts-with" if texts:
            return "matches", f"^{re.escape(texts[0])}"
        case "is-json":
            return "json_schema", parsed(value) or {"type": ["object", "array"]}
        case "latency" if assertion.get("threshold"):
            return "max_latency", f"{assertion['threshold']}ms"
        case "trajectory:tool-used" if not isinstance(value, dict):
            return "tools_called", texts
        case rubric if rubric in _RUBRICS:
            return "rubric", texts
    raise _NoCounterpartError("has no counterpart here.")


def _filled(value: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return [_filled(item, variables) for item in value]
    if not isinstance(value, str):
        return value
    text = _VARIABLE.sub(lambda found: str(variables.get(found[1], found[0])), value)
    if text.startswith(_FILE) or "{{" in text or "{%" in text:
        raise _NoCounterpartError("takes its value from a file or a template.")
    return text
