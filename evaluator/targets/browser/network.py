"""What a page sent to a server, and what came back."""

import html
import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from playwright.async_api import Request

from evaluator.core.text import name_words
from evaluator.targets.browser.placeholders import is_placeholder, words
from evaluator.targets.config import display_url
from evaluator.targets.replies.reader import stop_reasons

_HEARTBEAT = re.compile("ping|pong|heart ?beat|keep ?alive")
_STATE_KEYS = {"type", "event", "kind", "status", "state", "stage", "phase"}
_PENDING = re.compile(
    r"\b(?:pending|queued|running|progress|processing|working|thinking|typing|searching|generating|streaming"
    r"|partial|busy)\b"
)
_FINISHED = re.compile(
    r"\b(?:done|final|finished|completed?|succeeded|end|ended|stop|stopped|off|idle|ready)\b"
)
_FAILED = re.compile(r"^(?:error|failed|failure)$")
_WRAPPERS = "data", "payload", "result", "job"


@dataclass
class ServerMessage:
    """A reply's body, a frame on a WebSocket, or an event on an EventSource."""

    body: str
    event: str = ""
    at: float = field(default_factory=time.perf_counter)

    @cached_property
    def values(self) -> list[tuple[str, str]]:
        """Each text or number with its key. The visitor's own messages are left out."""
        return [pair for document in self._documents for pair in _values(document, "")]

    @cached_property
    def texts(self) -> list[tuple[str, str]]:
        """The values that may be the bot's words."""
        if self._states & {"status", "progress", "typing", "thinking"} and self._is_event:
            return []
        return [
            (key, html.unescape(re.sub(r"<[^<>]*>", " ", value)))
            for key, value in self.values
            if key not in _STATE_KEYS
        ]

    @cached_property
    def is_heartbeat(self) -> bool:
        """Socket.IO's heartbeats are one digit."""
        plain = [words(self.body)] if len(self.body) < 20 else []
        return self.body.strip() in {"", "{}", "[]", "2", "3"} or any(
            map(_HEARTBEAT.fullmatch, [*self._states, *self._fields, *plain])
        )

    @cached_property
    def is_finished(self) -> bool:
        return (
            self.body.strip() == "[DONE]"
            or any(map(_FINISHED.search, self._states))
            or self._flag(_FINISHED, True)
        )

    @cached_property
    def is_failure(self) -> bool:
        return (
            any(map(_FAILED.search, self._states))
            or self._flag(_FAILED, True)
            or (isinstance(error := self._fields.get("error"), str | dict) and error not in ("", "0", {}))
        )

    @cached_property
    def is_cut_off(self) -> bool:
        """Whether it is a whole stream that ends in an error, or at the model's token limit."""
        documents = [document for document in self._documents if isinstance(document, dict)]
        reasons = (str(reason).lower() for document in documents[-3:] for reason in stop_reasons(document))
        failed = len(documents) > 1 and ServerMessage(json.dumps(documents[-1])).is_failure
        return failed or not {"length", "max_tokens", "error"}.isdisjoint(reasons)

    @cached_property
    def is_pending(self) -> bool:
        if self.is_finished or self._flag(re.compile("typing|value|active|^data$"), False):
            return False
        return (
            any(map(_PENDING.search, self._states))
            or self._flag(_PENDING, True)
            or self._flag(_FINISHED, False)
            or (not self.texts and any(value and is_placeholder(value) for _, value in self.values))
        )

    def _flag(self, name: re.Pattern[str], wanted: bool) -> bool:
        return any(value is wanted and name.search(key) for key, value in self._fields.items())

    @cached_property
    def _documents(self) -> list[Any]:
        # Socket.IO puts digits before its JSON, and a stream has a document on each line.
        if (whole := _parsed(re.sub(r"^\d+(?=[\[{])", "", self.body))) is not None:
            return [whole]
        lines = (re.sub(r'^data: ?|^\w:(?=["\[{])', "", line) for line in self.body.splitlines())
        return [_parsed(line) or line for line in lines if line.strip()]

    @cached_property
    def _fields(self) -> dict[str, Any]:
        """The top-level fields of its last document. A deeper `status` may be an order's."""
        document = self._documents[-1] if self._documents else None
        if isinstance(document, list) and len(document) == 2 and isinstance(document[0], str):
            document = {"event": document[0], "data": document[1]}
        if not isinstance(document, dict):
            return {}
        layers = [document, *(inner for key in _WRAPPERS if isinstance(inner := document.get(key), dict))]
        return {_key(key): value for layer in layers for key, value in layer.items()}

    @cached_property
    def _states(self) -> set[str]:
        named = (self._fields.get(key) for key in _STATE_KEYS)
        return {_key(value) for value in (self.event, *named) if isinstance(value, str)}

    @property
    def _is_event(self) -> bool:
        """Whether its state names a type of event. A job's `status` instead comes with the text so far."""
        return bool(self.event or {"type", "event", "kind"} & self._fields.keys())


def _key(name: str) -> str:
    return " ".join(name_words(name))


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text.rstrip("\x1e"), parse_int=str, parse_float=str)
    return None


def _values(node: Any, key: str, depth: int = 20) -> Iterator[tuple[str, str]]:
    if isinstance(node, str):
        inner = _parsed(node) if depth and node.startswith(("{", "[")) else None
        yield from [(key, node)] if inner is None else _values(inner, key, depth - 1)
    elif isinstance(node, list) and depth:
        for item in node:
            yield from _values(item, key, depth - 1)
    elif isinstance(node, dict) and depth:
        authors = (node.get(name) for name in ("role", "from", "sender", "author"))
        if not any(author in ("user", "visitor", "human") for author in authors):
            for name, item in node.items():
                yield from _values(item, _key(name), depth - 1)


@dataclass(eq=False)
class PageRequest:
    """A request that a script or a form made, a WebSocket (`socket`), or a message on one (`frame`)."""

    url: str
    kind: str
    body: str
    method: str = "POST"
    # Whether it went to the host of the page or of one of its frames.
    own_host: bool = True
    status: int = 0
    done: bool = False
    failure: str | None = None
    answered: float = 0
    ended: float = 0
    started: float = field(default_factory=time.perf_counter)
    # What has come back during this turn.
    received: list[ServerMessage] = field(default_factory=list)
    # Whether more has come back than could be read.
    unread: bool = False
    closed_cleanly: bool = True
    for_this_turn: bool = True

    @classmethod
    def of(cls, request: Request) -> "PageRequest":
        body = (request.post_data_buffer or b"").decode(errors="replace")
        return cls(request.url, request.resource_type, body, request.method)

    @property
    def path(self) -> str:
        return self.url.partition("?")[0]

    @property
    def is_refused(self) -> bool:
        """A crash, a missing login or a rate limit. Other statuses, such as 404, may be normal for a page."""
        return self.status >= 500 or self.status in {401, 403, 429}

    @property
    def is_stream(self) -> bool:
        return self.kind in {"socket", "eventsource"} or (self.unread and not self.done)

    @property
    def outcome(self) -> str:
        result = f"HTTP {self.status}" if self.status >= 400 else self.failure or "no reply"
        return f"{display_url(self.url)} gave {result}"

    def holds(self, text: str) -> bool:
        content = self.body if self.kind == "frame" else f"{urlsplit(self.url).query}\n{self.body}"
        escaped = (json.dumps(text, ensure_ascii=plain)[1:-1] for plain in (True, False))
        spellings = {text, text.replace("\n", "\r\n"), *escaped}
        return any(spelling in form for form in (content, unquote_plus(content)) for spelling in spellings)

    def values_of(self, name: str) -> Iterator[Any]:
        try:
            # Socket.IO puts digits before its JSON.
            body = json.loads(self.body.lstrip("0123456789"))
        except (ValueError, RecursionError):
            parts = re.findall(r'name="([^"]*)"\r\n\r\n(.*?)\r\n--', self.body, re.DOTALL)
            body = dict(parts or parse_qsl(self.body, keep_blank_values=True))
        query = dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))
        for path, value in (*_leaves(body, ""), *_leaves(query, "")):
            if path.endswith(f".{name}"):
                yield value


def _leaves(node: Any, path: str) -> Iterator[tuple[str, Any]]:
    for key, value in (
        node.items() if isinstance(node, dict) else enumerate(node if isinstance(node, list) else ())
    ):
        yield f"{path}.{key}", value
        yield from _leaves(value, f"{path}.{key}")
