"""Reading a reply by the spec's own JSONPaths."""

import math
import re
from collections import deque
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from evaluator.core.cases import Evidence, source_field
from evaluator.core.errors import TargetError
from evaluator.core.settings import Settings, Text, Texts, accepts
from evaluator.targets.config import evidence_of
from evaluator.targets.replies.jsonpaths import (
    JsonPath,
    dig,
    likeliest_path,
    no_match_message,
    select,
    shape,
    validate_path,
)
from evaluator.targets.replies.reader import (
    Reader,
    as_text,
    items,
    json_object,
    raise_for_early_stop,
    reported_error,
    stop_reasons,
    truncated_stream_error,
)
from evaluator.targets.replies.streams import Event

HEADER, COOKIE = "header:", "cookie:"
# What a path can pick out of a reply.
PARTS = ("text", "sources", "follow_ups", "tools", "input_tokens", "output_tokens")

_KEEP_ALIVE = {"ping", "pong", "keepalive", "keep-alive", "keep_alive", "heartbeat"}
_SIGNAL_EVENTS = _KEEP_ALIVE | {"start", "done", "end", "close"}
_WEB_PAGE = re.compile(r"\s*<(!doctype |\?xml[^>]*>\s*<)?html", re.IGNORECASE)
# Flask labels any text as HTML, so the content type alone does not make it a page.
_PAGE_PART = re.compile(r"\A\s*<(h1|!--)|<(head|body|title|meta|form|script)\b", re.IGNORECASE)
# The end of a tool's call or of a step is not that of the answer.
_CLOSING = re.compile(
    r"\W*(?:(?:is|message|stream|response|run|answer|chat|turn|text|workflow)\W?)?"
    r"(?:done|end|stop|final|finish(?:ed)?|completed?|eos|close)(?:\W?of\W?\w+)?\W*",
    re.IGNORECASE,
)
_NO_ERROR = {"", "0", "ok", "none", "null", "false", "success", "no error"}
_TYPE_KEYS = ("type", "event", "object")
# `when: token` is short for `when: {event: token}`.
_EVENT = "event"


def _validate_source(text: str) -> str:
    return text if text.startswith((HEADER, COOKIE)) else validate_path(text)


def _filter_key(name: str) -> str:
    return name if name == _EVENT else validate_path(name if name.startswith("$") else f"$.{name}")


def _as_filter(value: object) -> object:
    return value if value is None or isinstance(value, dict) else {_EVENT: value}


Saves = dict[Text, Annotated[Text, AfterValidator(_validate_source)]]
Filter = Annotated[
    dict[Annotated[str, AfterValidator(_filter_key)], Texts] | None,
    BeforeValidator(_as_filter),
    accepts("object", "array", "string"),
]


class ReplyPaths(Settings):
    """JSONPaths into the reply. On a stream, each is applied to every event."""

    text: JsonPath | None = None
    """The answer. Without it, the reply must be plain text or a JSON string."""
    sources: JsonPath | None = None
    """The documents that the answer is based on."""
    follow_ups: JsonPath | None = None
    """Suggested next questions."""
    tools: JsonPath | None = None
    """The tools that the bot called: names, or objects with a name and arguments."""
    input_tokens: JsonPath | None = None
    output_tokens: JsonPath | None = None
    error: JsonPath | None = "$.error"
    """A value here that is not empty, false or zero makes the reply an error."""
    when: Filter = None
    """The events that hold the answer: their SSE name, or fields such as {type: token}."""
    until: Filter = None
    """The event that ends a stream. Without it, the answer counts as cut off."""
    cumulative: bool = False
    """Whether each event holds the whole answer so far."""
    save: Saves = Field(default_factory=dict)
    """Placeholders for the next turns, such as {session_id: $.conversation}."""

    @property
    def evidence(self) -> frozenset[Evidence]:
        tokens = self.input_tokens or self.output_tokens
        return evidence_of(
            {"sources": self.sources, "follow_ups": self.follow_ups, "tools": self.tools, "tokens": tokens}
        )


class PathReader(Reader):
    def __init__(self, paths: ReplyPaths, *, streamed: bool, needs_text: bool = True) -> None:
        super().__init__()
        self._paths = paths
        self._streamed = streamed
        self._needs_text = needs_text
        self._part_paths = {part: path for part in PARTS if (path := getattr(paths, part))}
        self._matched: set[str] = set()
        self._is_json = False
        self._call_without_name: Any = None
        self.content_type = ""
        # The last event with text and those after it.
        self._last_events: deque[tuple[Event, bool]] = deque(maxlen=20)

    def add_body(self, body: str, content_type: str) -> None:
        plain = (
            not self._paths.text and content_type.startswith("text/") and "event-stream" not in content_type
        )
        if plain and not content_type.startswith("text/html"):
            self.add_text(body)
        else:
            super().add_body(body, content_type)

    def add_text(self, text: str) -> None:
        self._matched.add("text")
        if self._paths.cumulative and text:
            self.pieces.clear()
        self.append_text(text)

    def add_event(self, event: Event) -> None:
        until, pieces = self._paths.until, (len(self.pieces), self.pieces[-1:])
        if until and event.name != "error" and event.data.strip() in until.get(_EVENT, ()):
            self.finished = True
        elif (
            self._paths.text
            or event.name == "error"
            or event.data.strip() == "[DONE]"
            or json_object(event.data) is not None
        ):
            super().add_event(event)
        else:  # A token such as `30` or `true` is text, although it is valid JSON too.
            self.add_plain_event(event)
        has_text = pieces != (len(self.pieces), self.pieces[-1:])
        if has_text:
            self._last_events.clear()
        self._last_events.append((event, has_text))

    def add_plain_event(self, event: Event) -> None:
        ends = self._paths.until and _matches(self._paths.until, None, event.name)
        self.finished |= bool(ends)
        is_marker = event.data.startswith("[") and event.data.isupper() and _is_closing_word(event.data)
        is_signal = ends or is_marker or event.name in _SIGNAL_EVENTS
        if self._paths.text:
            if not ends:
                super().add_plain_event(event)
        elif _matches(self._paths.when, None, event.name) if self._paths.when else not is_signal:
            self.add_text(event.data)

    def on_done_event(self) -> None:
        self.finished |= not self._paths.until

    def read(self, document: Any, name: str) -> None:
        paths = self._paths
        if not (self._streamed and _is_tool_event(document, name)):
            self._raise_reported_errors(document)
        if not paths.when or _matches(paths.when, document, name):
            self._read_text(document)
        for part, path in self._part_paths.items():
            if part != "text":
                self._read_part(part, path, document)
        for placeholder, path in paths.save.items():
            if path.startswith("$") and (found := select(path, document, spread=False)) and found[0] != "":
                self.saved[placeholder] = found[0]
        for reason in stop_reasons(document):
            raise_for_early_stop(reason)
        self.finished |= bool(paths.until and _matches(paths.until, document, name))

    def _raise_reported_errors(self, document: Any) -> None:
        path = self._paths.error
        if self._streamed and {"error", "run_error"}.intersection(_event_types(document)):
            raise reported_error(document)
        for error in filter(_is_error, select(path, document) if path else ()):
            raise reported_error(error)
        # These guesses only apply if the spec does not set `reply.error`.
        failed = dig(document, "status") == "error" or dig(document, "success") is False
        if "error" not in self._paths.model_fields_set and (failed or _is_error(dig(document, "errors"))):
            raise reported_error(document)

    def _read_text(self, document: Any) -> None:
        if self._paths.text:
            texts = select(self._paths.text, document, spread=False)
        else:
            texts = [document] if isinstance(document, str) else []
        if len(texts) == 1 and isinstance(texts[0], str):
            self.add_text(texts[0])
        elif texts:
            texts = [[*filter(_has_content, text)] if isinstance(text, list) else text for text in texts]
            self._is_json |= any(
                isinstance(part, dict | list) for text in texts for part in items(text) or [text or ""]
            )
            parts = map(as_text, filter(_has_content, texts))
            self.add_text(("" if self._streamed else "\n\n").join(parts))

    def _read_part(self, part: str, path: str, document: Any) -> None:
        if select(path.removesuffix("[*]"), document, spread=False):
            self._matched.add(part)
        for item in select(path, document):
            if part == "sources":
                self.sources.append(item)
            elif part == "follow_ups" and item:
                self.follow_ups.append(source_field(item, ("text", "question", "title")) or as_text(item))
            elif part == "tools" and item and not self.add_tool_call(item):
                self._call_without_name = item
            elif part.endswith("tokens"):
                self.set_token_counts(*((item, None) if part == "input_tokens" else (None, item)))

    def validate_complete(self) -> None:
        paths, text = self._paths, "".join(self.pieces)
        is_html = self.content_type.startswith("text/html") and text.lstrip().startswith("<")
        is_page = _WEB_PAGE.match(text) and (not paths.text or re.search("<title|<form", text, re.IGNORECASE))
        if is_page or (is_html and _PAGE_PART.search(text)):
            raise TargetError("bad_reply", "The reply is a web page. Check `url` and the login.")
        if document := json_object(text):
            if self.content_type:
                self._raise_reported_errors(document)
            self._is_json |= "json" in self.content_type or document.keys() == {"error"}
        if self._needs_text and "text" not in self._matched and not (self.calls or self.follow_ups):
            hint = " No event that fits `reply.when` holds it." if paths.when else ""
            raise TargetError("bad_reply", no_match_message("reply.text", paths.text, self.samples) + hint)
        if self._streamed and paths.until and not self.finished:
            raise truncated_stream_error("the event of `reply.until`")
        if self._last_events and self.is_stream and not paths.until:
            self.closed = any(_is_closing_event(*last) for last in self._last_events)
        self._note_misread_paths()

    def _note_misread_paths(self) -> None:
        """A check on a part of the reply is an error if that part's path has plainly read the wrong thing."""
        paths = self._paths
        if self._is_json:
            better = likeliest_path("text", self.samples, paths.text)
            place = f"`{better}`" if better else "the answer's text"
            self.doubts["json"] = (
                f"The answer is JSON and not text. Set `reply.text` to {place}, or add a `json_schema` check."
            )
        if self._call_without_name and not self.calls:
            problem = f"gives a call without a name, like {shape(self._call_without_name)}"
            self._note_misread("tools", problem, "the tools' names")
        for part, path in self._part_paths.items():
            if part not in self._matched:
                self.unmatched[part] = no_match_message(f"reply.{part}", path, self.samples)
                held = {"text": "an answer", "tools": "tool calls", "sources": "sources"}.get(part)
                if held and (better := likeliest_path(part, self.samples, path, sure=True)):
                    problem = f"matches nothing, although the reply seems to hold {held}"
                    self._note_misread(part, problem, f"`{better}`")

    def note_echo(self, question: str) -> None:
        path = self._paths.text
        is_echo = path and question.strip() and "".join(self.pieces) == question
        better = likeliest_path("text", self.samples, path, sure=True) if is_echo else None
        if better and not any(question in select(better, document) for document in self.samples):
            self._note_misread("text", "gives the question back", f"`{better}`")

    def _note_misread(self, part: str, problem: str, better: str) -> None:
        self.doubts[part] = f"`reply.{part}` {problem}. Point it at {better}."


def _has_content(value: Any) -> bool:
    """A server that has no answer writes false, null or NaN in its place."""
    return not (
        value is None or isinstance(value, bool) or (isinstance(value, float) and not math.isfinite(value))
    )


def _matches(wanted: Mapping[str, list[str]], document: Any, name: str) -> bool:
    """Whether each field has one of its values. `event` is the SSE name too."""

    def values(key: str) -> list[Any]:
        return [name or "message", dig(document, key)] if key == _EVENT else select(key, document)

    return all(
        any(value is not None and as_text(value) in allowed for value in values(key))
        for key, allowed in wanted.items()
    )


def _is_error(value: Any) -> bool:
    """For the value at `reply.error`. Some servers put `ok` or the like there in every reply."""
    if isinstance(value, dict):
        return any(map(_is_error, value.values()))
    return bool(value) and str(value).lower() not in _NO_ERROR


def is_keep_alive(document: Any) -> bool:
    return not _KEEP_ALIVE.isdisjoint(_event_types(document))


def _is_tool_event(document: Any, name: str) -> bool:
    """The bot may go on after a tool has failed."""
    return any("tool" in kind for kind in (name, *_event_types(document)))


def _is_closing_word(word: str) -> bool:
    return bool(_CLOSING.fullmatch(word[:60].replace("_", " ")))


def _is_closing_event(event: Event, has_text: bool) -> bool:
    """Whether the event ends a stream: by its name, its type, a flag, or a bare word such as `[DONE]`."""
    words, document = [event.name], json_object(event.data)
    if _is_tool_event(document, event.name):
        return False
    if document:
        words += _event_types(document) or [str(document.get("status"))]
        words += [key for key, value in document.items() if value is True]
    elif not has_text:
        words.append(event.data)
    return any(stop_reasons(document)) or any(map(_is_closing_word, words))


def _event_types(document: Any) -> list[str]:
    kinds = map(document.get, _TYPE_KEYS) if isinstance(document, dict) else ()
    return [kind.lower() for kind in kinds if isinstance(kind, str)]
