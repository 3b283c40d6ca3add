"""The arguments of checks that give a value for each of several names, such as `{refund: 1}`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from evaluator.core.cases import Expectation
from evaluator.core.lists import literal
from evaluator.core.settings import typed
from evaluator.text.visible import fold

_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
# Between `{` and `}`, people leave out the quotes, as YAML lets them.
_WORDS = re.compile(rf"{_QUOTED}|([^\s{{}}\[\],:](?:[^{{}}\[\],:]|:(?=\S))*+)")
# A name, which may be a JSONPath with a filter, and its value.
_PAIR = re.compile(
    rf"\s*(?P<name>{_QUOTED}|(?:\[[^\]]*+\]|[^:=\[])++)[:=]+\s*"
    rf"(?P<value>{_QUOTED}|\{{.*?\}}|\[.*?\]|.+?)\s*(?:[|;\n]|,(?=\s*[\"'$\w][^\s:=]*\s*[:=])|\Z)"
)


def parse_mapping(value: object, example: str) -> dict[str, Any]:
    """A mapping, also where a cell has it as JSON or as `name: value` with `|`, `;` or lines between."""
    try:
        mapping = _from_text(value.strip()) if isinstance(value, str) else typed(value)
    except ValueError:
        mapping = None
    if not (mapping and isinstance(mapping, dict)):
        raise ValueError(f"does not give names with their values. Write it like {example}.")
    return {str(name).strip(): given for name, given in mapping.items()}


def _from_text(text: str) -> Any:
    if text.startswith("{"):
        return _value(text)
    pairs, position = {}, 0
    while position < len(text):
        if not (pair := _PAIR.match(text, position)) or (name := _value(pair["name"].strip())) in pairs:
            return None
        pairs[name], position = _value(pair["value"]), pair.end()
    return pairs


def _value(text: str) -> Any:
    if text.startswith(("{", "[")):
        quoted = _WORDS.sub(lambda found: json.dumps(_value(found[0].strip())), text)
        return json.loads(json.dumps(literal(quoted)))
    if re.fullmatch(_QUOTED, text):
        return literal(text)
    return {"null": None, "true": True, "false": False}.get(text.lower(), text)


def one_for_each(check: str, mapping: dict[str, Any]) -> Iterator[Expectation]:
    """Each name is a check of its own, with its own history in the gate."""
    return (Expectation(check, {name: value}) for name, value in mapping.items())


def fits(given: Any, wanted: Any) -> bool:
    """Further keys are allowed. Text is compared as `equals` does, and `12` is the same as `"12"`."""
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(fits(given.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(given, list) and len(given) == len(wanted) and all(map(fits, given, wanted))
    if type(given) in (int, float) and (number := _number(wanted)) is not None:
        return bool(given == number)
    texts = (value if isinstance(value, str) else json.dumps(value) for value in (given, wanted))
    return (given is None) == (wanted is None) and len(set(map(fold, texts))) == 1


def _number(value: Any) -> Any:
    is_written = isinstance(value, str) and re.fullmatch(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?", value)
    return json.loads(value) if is_written else value if type(value) in (int, float) else None
