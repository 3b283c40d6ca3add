"""`{{name}}` placeholders, replaced once and inside the parsed structure."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")


class Verbatim(str):
    """Text in a template's place whose braces are no placeholders, such as a prompt from a file."""

    __slots__ = ()


def names(template: Any) -> set[str]:
    if isinstance(template, str):
        return set() if isinstance(template, Verbatim) else set(_PLACEHOLDER.findall(template))
    items = template.values() if isinstance(template, dict) else template
    return {name for item in items for name in names(item)} if isinstance(template, dict | list) else set()


def without(template: Any, unknown: Collection[str]) -> Any:
    """The template less each key whose whole value is one of these placeholders."""
    if isinstance(template, list):
        return [without(item, unknown) for item in template]
    if not isinstance(template, dict):
        return template
    return {
        key: without(item, unknown)
        for key, item in template.items()
        if not (isinstance(item, str) and (whole := _PLACEHOLDER.fullmatch(item)) and whole[1] in unknown)
    }


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A placeholder that is a whole value keeps its type; in a list, a list is spliced in."""
    if isinstance(template, dict):
        return {key: fill(item, values) for key, item in template.items()}
    if isinstance(template, list):
        filled: list[Any] = []
        for item in template:
            value = fill(item, values)
            filled.extend(value if isinstance(item, str) and isinstance(value, list) else [value])
        return filled
    if not isinstance(template, str) or isinstance(template, Verbatim):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return values[whole[1]] if whole else fill_text(template, values)


def fill_text(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    def replace(match: re.Match[str]) -> str:
        value = values[match[1]]
        return escape(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

    return template if isinstance(template, Verbatim) else _PLACEHOLDER.sub(replace, template)
