"""JSONPaths into a reply: following them, and suggesting a better one for a path that matches nothing."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator

from evaluator.core.errors import TargetError, nearest
from evaluator.core.text import shorten

MAX_DEPTH = 30

# What servers tend to call each part, the likeliest first.
USUAL_NAMES = {
    "text": (
        "answer",
        "text",
        "content",
        "reply",
        "response",
        "result",
        "output",
        "delta",
        "token",
        "message",
    ),
    "sources": ("sources", "source_documents", "documents", "docs", "citations", "references", "context"),
    "follow_ups": ("follow_ups", "followups", "related_questions", "suggestions", "suggested_questions"),
    "tools": ("tool_calls", "tools", "function_calls", "calls", "actions"),
    "input_tokens": ("input_tokens", "prompt_tokens"),
    "output_tokens": ("output_tokens", "completion_tokens"),
}

# Most paths only name keys and positions. Following those here is quicker than with the library.
_PLAIN_PATH = re.compile(r"\$(?:\.[A-Za-z_]\w*|\[(?:0|[1-9]\d{0,8})\])*", re.ASCII)

_MAX_KEYS, _MAX_DEPTH, _MAX_PATHS = 12, 6, 500


def dig(value: Any, *steps: str | int) -> Any:
    """The value that these keys and indices lead to, or else None."""
    for step in steps:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value


def select(path: str, document: Any, *, spread: bool = True) -> list[Any]:
    """The values at `path`, but no null. With `spread`, `$.sources` means the same as `$.sources[*]`."""
    values = _finder(path)(document)
    if spread:
        values = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [value for value in values if value is not None]


def last_values(path: str, documents: Sequence[Any]) -> list[Any]:
    """The values at `path` in the last of a stream's events that has any. A null counts only if all are."""
    found = [values for values in map(_finder(path), documents) if values]
    given = (values for values in reversed(found) if any(value is not None for value in values))
    return list(storable(next(given, found[-1] if found else [])))


def storable(value: Any, depth: int = 0) -> Any:
    """The value with null for NaN and infinity, which strict JSON cannot hold."""
    if depth > MAX_DEPTH:
        raise TargetError("bad_reply", f"The reply is nested more than {MAX_DEPTH} levels deep.")
    if isinstance(value, dict):
        return {key: storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item, depth + 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@cache
def _finder(path: str) -> Callable[[Any], list[Any]]:
    if _PLAIN_PATH.fullmatch(path):
        return partial(_follow, [int(step) if step.isdigit() else step for step in re.findall(r"\w+", path)])
    import jsonpath_rfc9535 as jsonpath

    try:
        query = jsonpath.compile(path)
    except jsonpath.JSONPathError as error:
        example = "$.choices[0].text" if path.startswith("$") else f"$.{path}"
        raise ValueError(f"`{path}` is not a JSONPath ({error}). Write it like {example}.") from None

    def find(document: Any) -> list[Any]:
        try:
            found = query.find(document).values()
            # A filter looks at a value's children, but on a stream people mean the event itself.
            if not found and path.startswith("$[?") and isinstance(document, dict):
                found = query.find([document]).values()
        except jsonpath.JSONPathError as error:
            raise TargetError("bad_reply", f"`{path}` cannot be applied to the reply: {error}") from None
        return list(found)

    return find


def _follow(steps: list[str | int], value: Any) -> list[Any]:
    for step in steps:
        if not isinstance(value, dict if isinstance(step, str) else list):
            return []
        try:
            value = value[step]  # type: ignore[index]
        except LookupError:
            return []
    return [value]


def validate_path(path: str) -> str:
    _finder(path)
    return path


JsonPath = Annotated[str, AfterValidator(validate_path)]


def shape(value: Any, depth: int = 0) -> str:
    """Such as {data: {reply: text, id: number}}. It holds keys, but no value."""
    if isinstance(value, dict | list) and value and depth == _MAX_DEPTH:
        return "…"
    if isinstance(value, dict):
        parts = [f"{key}: {shape(item, depth + 1)}" for key, item in islice(value.items(), _MAX_KEYS)]
        return "{" + ", ".join(parts + ["…"] * (len(value) > _MAX_KEYS)) + "}"
    if isinstance(value, list):
        return f"[{shape(value[0], depth + 1)}]" if value else "[]"
    return {str: "text", bool: "true or false", type(None): "null"}.get(type(value), "number")


def describe_shapes(documents: Sequence[Any]) -> str:
    found = [shorten(shape(document), 400) for document in documents[:4]]
    return f"Its shape is {found[0]}." if len(found) == 1 else f"Its events are like {' and '.join(found)}."


def likeliest_path(
    part: str, documents: Sequence[Any], wrong: str | None, *, sure: bool = False
) -> str | None:
    """The path that most likely holds this part. `wrong` is the one that was tried.

    With `sure`, only a value counts that has both the name and the form of such a part.
    """
    last = (wrong or "").removesuffix("[*]").rpartition(".")[2]
    names = [last, *USUAL_NAMES.get(part, (part,))]
    nodes = [node for document in documents for node in islice(_nodes(document, "$", ""), _MAX_PATHS)]
    nodes = [node for node in nodes if node.path != wrong and node.value not in (None, [], {})]
    if part == "text":
        nodes = [node for node in nodes if isinstance(node.value, str) and node.value.strip()]
    elif sure:
        nodes = [node for node in nodes if _has_form_of(part, node.key, node.value)]
    for name in names:
        if key := name and nearest(name, (node.key for node in nodes), 0.85):
            return next(node.path for node in nodes if node.key == key)
    return (
        max(nodes, key=lambda node: len(node.value)).path if nodes and part == "text" and not sure else None
    )


def _has_form_of(part: str, key: str, value: Any) -> bool:
    """A `context` may be a user's profile, `actions` may be buttons, and `tools` may be those on offer."""
    if part == "sources":
        return isinstance(value, list)
    if key in {"actions", "tools"}:
        first = value[0] if isinstance(value, list) else value
        return isinstance(first, dict) and not {"arguments", "args", "input"}.isdisjoint(first)
    return isinstance(value, list | dict)


def no_match_message(setting: str, path: str | None, documents: Sequence[Any]) -> str:
    problem = f"`{path}` matches nothing in the reply." if path else "The reply is not plain text."
    better = likeliest_path(setting.rpartition(".")[2], documents, path)
    remedy = f"Set `{setting}` to `{better}`?" if better else f"Check `{setting}`."
    return f"{problem} {remedy} {describe_shapes(documents)}" if documents else f"{problem} {remedy}"


class _Node(NamedTuple):
    path: str
    key: str
    value: Any


def _nodes(value: Any, path: str, key: str, depth: int = 0) -> Iterator[_Node]:
    yield _Node(path, key, value)
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        for name, item in value.items():
            step = (
                f".{name}"
                if name.isascii() and name.isidentifier()
                else f"[{json.dumps(name, ensure_ascii=False)}]"
            )
            yield from _nodes(item, path + step, name.lower(), depth + 1)
    elif isinstance(value, list) and value and depth < _MAX_DEPTH:
        # A list that begins with our own message is the whole conversation, which ends with the answer.
        at = -1 if is_from_user(value[0]) else 0
        yield from _nodes(value[at], f"{path}[{at}]", key, depth + 1)


def is_from_user(item: Any) -> bool:
    speakers = map(item.get, ("role", "type", "sender", "author")) if isinstance(item, dict) else ()
    return any(speaker in ("user", "human", "system") for speaker in speakers)
