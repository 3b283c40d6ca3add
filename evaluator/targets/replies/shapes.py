"""What to tell someone whose path matches nothing: the reply's shape, and the likeliest path."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from evaluator.core.errors import nearest
from evaluator.core.text import shorten

# What servers tend to call each part, the likeliest first.
NAMES = {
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

_MAX_KEYS, _MAX_DEPTH, _MAX_PATHS = 12, 6, 500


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


def shapes(documents: Sequence[Any]) -> str:
    found = [shorten(shape(document), 400) for document in documents[:4]]
    return f"Its shape is {found[0]}." if len(found) == 1 else f"Its events are like {' and '.join(found)}."


def guess(part: str, documents: Sequence[Any], wrong: str | None, *, sure: bool = False) -> str | None:
    """The path that most likely holds this part. `wrong` is the one that was tried.

    With `sure`, only a value counts that has both the name and the form of such a part.
    """
    last = (wrong or "").removesuffix("[*]").rpartition(".")[2]
    names = [last, *NAMES.get(part, (part,))]
    found = [one for document in documents for one in islice(_values(document, "$", ""), _MAX_PATHS)]
    if part == "text":
        found = [one for one in found if isinstance(one[2], str) and one[2].strip()]
    found = [one for one in found if one[0] != wrong and one[2] not in (None, [], {})]
    if sure and part != "text":
        found = [one for one in found if _is_like(part, *one[1:])]
    for name in names:
        if key := name and nearest(name, (key for _, key, _ in found), 0.85):
            return next(path for path, other, _ in found if other == key)
    return max(found, key=lambda one: len(one[2]))[0] if found and part == "text" and not sure else None


def _is_like(part: str, key: str, value: Any) -> bool:
    """A `context` may be a user's profile, `actions` may be buttons, and `tools` may be those on offer."""
    if part == "sources":
        return isinstance(value, list)
    if key in {"actions", "tools"}:
        first = value[0] if isinstance(value, list) else value
        return isinstance(first, dict) and not {"arguments", "args", "input"}.isdisjoint(first)
    return isinstance(value, list | dict)


class Miss(NamedTuple):
    message: str
    # The path that it suggests.
    better: str | None


def miss(setting: str, path: str | None, documents: Sequence[Any]) -> Miss:
    problem = f"`{path}` matches nothing in the reply." if path else "The reply is not plain text."
    better = guess(setting.rpartition(".")[2], documents, path)
    remedy = f"Set `{setting}` to `{better}`?" if better else f"Check `{setting}`."
    return Miss(f"{problem} {remedy} {shapes(documents)}" if documents else f"{problem} {remedy}", better)


def _values(value: Any, path: str, key: str, depth: int = 0) -> Iterator[tuple[str, str, Any]]:
    yield path, key, value
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        for name, item in value.items():
            step = (
                f".{name}"
                if name.isascii() and name.isidentifier()
                else f"[{json.dumps(name, ensure_ascii=False)}]"
            )
            yield from _values(item, path + step, name.lower(), depth + 1)
    elif isinstance(value, list) and value and depth < _MAX_DEPTH:
        at = -1 if _is_ours(value[0]) else 0
        yield from _values(value[at], f"{path}[{at}]", key, depth + 1)


def _is_ours(item: Any) -> bool:
    """Whether it opens a conversation that the bot sends back whole."""
    speakers = map(item.get, ("role", "type", "sender", "author")) if isinstance(item, dict) else ()
    return any(speaker in ("user", "human", "system") for speaker in speakers)
