"""`{{name}}` placeholders, replaced once and inside the parsed structure."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")


def names(template: Any) -> set[str]:
    if isinstance(template, str):
        return set(_PLACEHOLDER.findall(template))
    items = template.values() if isinstance(template, dict) else template
    return {name for item in items for name in names(item)} if isinstance(template, dict | list) else set()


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
    if not isinstance(template, str):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return values[whole[1]] if whole else fill_text(template, values)


def fill_text(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    def replace(match: re.Match[str]) -> str:
        value = values[match[1]]
        return escape(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))

    return _PLACEHOLDER.sub(replace, template)
