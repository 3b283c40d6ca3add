"""From the text of a request's body to its structure."""

import contextlib
import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qsl

from evaluator.core.errors import TargetError
from evaluator.scaffold.draft import Section
from evaluator.targets.http.jsonpaths import storable

_PART = re.compile(r'\bname="([^"]*)"(; filename)?.*?\r?\n\r?\n(.*?)\r?\n\Z', re.DOTALL)


def read(data: str, content_type: str) -> Section:
    """The `body`, and its `format`. ValueError says what is wrong with it."""
    if boundary := re.search(r'boundary="?([^";\s]+)', content_type):
        parts = [part for text in data.split(f"--{boundary[1]}") if (part := _PART.search(text))]
        if any(part[2] for part in parts):
            raise ValueError("uploads a file, which a spec cannot do. Copy a request that has only text.")
        return {"format": "multipart", "body": fields((part[1], part[3]) for part in parts)}
    if "json" in content_type.lower() or re.match(r'\s*(\{\s*"|\[\s*[{"])', data):
        try:
            body = _json(data)
        except ValueError as error:
            raise ValueError(
                f"has data that is not valid JSON ({error}). Check its quotes and commas."
            ) from None
        return {"format": "json", "body": body}
    if "urlencoded" in content_type.lower() or (not content_type and re.match(r"[^\s=]+=", data)):
        return {"format": "form", "body": fields(parse_qsl(data, keep_blank_values=True))}
    return {"format": "text", "body": data}


def fields(pairs: Iterable[tuple[str, str]]) -> Section:
    """A field that is repeated becomes a list, and one that holds JSON its structure."""
    found: dict[str, list[Any]] = {}
    for name, text in pairs:
        found.setdefault(name, []).append(text)
        with contextlib.suppress(ValueError):
            if re.match(r"\{|\[\s*[]{]", text):
                found[name][-1] = _json(text)
    return {name: values if len(values) > 1 else values[0] for name, values in found.items()}


def _json(text: str) -> Any:
    try:
        return storable(json.loads(text, strict=False))
    except (RecursionError, TargetError):
        raise ValueError("it is nested too deeply") from None
