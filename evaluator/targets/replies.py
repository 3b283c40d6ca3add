"""Picking the answer, its sources and so on out of a JSON reply or a stream of events."""

import json
import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

import jsonpath_rfc9535 as jsonpath

from evaluator.core.cases import Reply, source_field
from evaluator.core.errors import TargetError
from evaluator.targets.config import ReplyPaths
from evaluator.targets.streams import Event

MAX_DEPTH = 30

# Servers put words such as `ping` or `END` between their JSON events.
_SIGNAL = re.compile(r"\s*(:.*|\[?(?!error)[\w-]{0,20}\]?)\s*", re.IGNORECASE)
_SIGNAL_EVENTS = {"ping", "keepalive", "keep-alive", "heartbeat", "start", "done", "end", "close"}
_WEB_PAGE = re.compile(r"\s*<(!doctype )?html", re.IGNORECASE)

_compile = cache(jsonpath.compile)


class ReplyBuilder:
    """Collects one reply. Messages quote it uncut: the log shortens them once secrets are masked."""

    def __init__(self, paths: ReplyPaths) -> None:
        self._paths = paths
        self._pieces: list[str] = []
        self._found: dict[str, list[Any]] = {"sources": [], "follow_ups": [], "tools": []}
        self._text_paths: dict[str, None] = {}

    @property
    def has_text(self) -> bool:
        return bool(self._pieces and self._pieces[-1])

    def add_body(self, body: str, content_type: str) -> None:
        if not self._paths.text and content_type.startswith("text/plain"):
            self._pieces.append(body)
            return
        try:
            document = _parse(body)
        except ValueError:
            streamed = "event-stream" in content_type or "ndjson" in content_type
            hint = " If it is a stream, set `stream: sse` or `stream: ndjson`." if streamed else ""
            raise TargetError("bad_reply", f"The reply is not JSON.{hint} It was: {body}") from None
        self._add(document, separator="\n\n")

    def add_event(self, event: Event) -> None:
        if event.name == "error":
            raise _reported(event.data)
        if event.data.strip() == "[DONE]":
            return
        try:
            document = _parse(event.data)
        except ValueError:
            unnamed = event.name in {"", "message"}
            stray = event.data.lstrip().startswith(("{", "[")) or unnamed
            if self._paths.text and stray and not _SIGNAL.fullmatch(event.data):
                message = f"The stream holds a cut-off or malformed event: {event.data}"
                raise TargetError("bad_reply", message, retry=True) from None
            document = None
        if not self._paths.text and not isinstance(document, dict):
            if not self._pieces and _WEB_PAGE.match(event.data):
                raise TargetError(
                    "bad_reply", "The reply is a web page, not a stream. Check `url` and the login."
                )
            if event.name not in _SIGNAL_EVENTS:
                self._pieces.append(event.data)
        elif isinstance(document, dict) and "error" in (document.get("type"), document.get("event")):
            raise _reported(event.data)
        elif document is not None:
            self._add(document, separator="")

    def build(self, latency: float, first_text: float | None) -> Reply:
        if not self._pieces:
            raise TargetError("bad_reply", self._no_text())
        return Reply(
            text="".join(self._pieces),
            latency=latency,
            first_text=first_text,
            sources=tuple({json.dumps(source): source for source in self._found["sources"]}.values()),
            follow_ups=tuple(_name(item, "text", "question", "title") for item in self._found["follow_ups"]),
            tools=tuple(name for item in self._found["tools"] if (name := _tool_name(item))),
        )

    def _add(self, document: Any, separator: str) -> None:
        for error in _select(self._paths.error, document):
            if error:
                raise _reported(_as_text(error))
        if self._paths.text:
            texts = _select(self._paths.text, document, spread=False)
        else:
            texts = [document] if isinstance(document, str) else []
        if texts:
            self._pieces.append(separator.join(map(_as_text, texts)))
        elif not self._pieces and len(self._text_paths) < 12:
            self._text_paths.update(dict.fromkeys(islice(_text_paths(document, "$"), 12)))
        for name, found in self._found.items():
            found.extend(item for item in _select(getattr(self._paths, name), document) if item)

    def _no_text(self) -> str:
        problem = f"`{self._paths.text}` matches nothing" if self._paths.text else "No answer was found"
        if not self._text_paths:
            return f"{problem} in the reply, which holds no text. Check `reply.text` and `stream`."
        return f"{problem} in the reply. Set `reply.text` to one of: {', '.join(self._text_paths)}."


def _reported(detail: str) -> TargetError:
    return TargetError("bad_reply", f"The bot reported an error: {detail}", retry=True)


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _select(path: str | None, document: Any, *, spread: bool = True) -> list[Any]:
    """The values at `path`. With `spread`, `$.sources` means the same as `$.sources[*]`."""
    if not path:
        return []
    try:
        values = [_storable(node.value) for node in _compile(path).finditer(document)]
    except jsonpath.JSONPathError as error:
        raise TargetError("bad_reply", f"`{path}` cannot be applied to the reply: {error}") from None
    if spread:
        values = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [value for value in values if value is not None]


def _storable(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise TargetError("bad_reply", f"The reply is nested more than {MAX_DEPTH} levels deep.")
    if isinstance(value, dict):
        return {key: _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    if isinstance(value, str):
        return value
    return "" if value == {} else json.dumps(value, ensure_ascii=False)


def _name(item: Any, *keys: str) -> str:
    return source_field(item, keys) or _as_text(item)


def _tool_name(call: Any) -> str:
    if isinstance(call, dict) and isinstance(call.get("function"), dict):
        call = call["function"]
    return source_field(call, ("name", "tool", "toolName", "tool_name"))


def _text_paths(value: Any, path: str, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        yield path
    elif isinstance(value, dict) and depth < MAX_DEPTH:
        for key, item in value.items():
            step = f".{key}" if key.isidentifier() else f"[{json.dumps(key)}]"
            yield from _text_paths(item, path + step, depth + 1)
    elif isinstance(value, list) and value and depth < MAX_DEPTH:
        yield from _text_paths(value[0], f"{path}[0]", depth + 1)
