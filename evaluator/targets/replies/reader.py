"""The base class of reply readers, and the errors that a reply can hold.

Error messages quote the reply in full, because the log must mask secrets before it shortens a text.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from evaluator.core.cases import Reply, ToolCall, source_field
from evaluator.core.errors import CutOffError, TargetError
from evaluator.targets.errors import content_filter_error, error_in_reply
from evaluator.targets.replies.jsonpaths import dig, storable
from evaluator.targets.replies.streams import Event

MAX_REPLY_BYTES = 25_000_000

# Servers put words such as `ping` or `END` between their JSON events.
_CONTROL_WORD = re.compile(r"\s*(:.*|\[?(?!error)[\w-]{0,20}\]?)\s*", re.IGNORECASE)
_NAME_KEYS = ("name", "tool", "toolName", "tool_name")
_ARGUMENT_KEYS = ("arguments", "args", "input", "parameters", "tool_input", "tool_args", "tool_arguments")
_MAX_SAMPLES = 12
# Stop reasons, as OpenAI, Anthropic, Gemini, Bedrock and the servers that follow them spell them.
_TOKEN_LIMIT = re.compile("length|max.(output.)?tokens|model.length|model.context.window.exceeded")
_FILTERED = re.compile("content.filter|refusal|safety|recitation|guardrail|prohibited")
_STOP_REASONS = {"finish_reason", "stop_reason", "done_reason", "finishReason", "stopReason"}
# The keys under which a bot may pass on its model's own reply.
_WRAPPER_KEYS = {
    "choices",
    "candidates",
    "delta",
    "output",
    "data",
    "message",
    "metadata",
    "response_metadata",
    "messageStop",
}


@dataclass
class PartialToolCall:
    """A tool call whose arguments may arrive in pieces of JSON text."""

    name: str = ""
    arguments: Any = None
    pieces: list[str] = field(default_factory=list)

    def assembled(self) -> ToolCall:
        arguments = "".join(self.pieces) or self.arguments
        if isinstance(arguments, str):
            try:
                arguments = parse_json(arguments or "{}")
            except ValueError:
                return ToolCall(name=self.name, arguments=arguments)
        return ToolCall(name=self.name, arguments=storable(arguments))


def tool_call(value: Any) -> PartialToolCall | None:
    """Reads a tool call in any of the usual spellings."""
    value = dig(value, "function") if isinstance(dig(value, "function"), dict) else value
    arguments = (found for key in _ARGUMENT_KEYS if (found := dig(value, key)) is not None)
    return PartialToolCall(name, next(arguments, None)) if (name := source_field(value, _NAME_KEYS)) else None


class Reader(ABC):
    """Collects one reply, from a whole body or from the events of a stream."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.sources: list[Any] = []
        self.follow_ups: list[str] = []
        self.calls: dict[object, PartialToolCall] = {}
        self.input_tokens: int | None = None
        self.output_tokens: int | None = None
        # Values from the server that later requests send back.
        self.saved: dict[str, Any] = {}
        # Whether the reply has said that it is complete.
        self.finished = False
        # Whether the stream had a closing event. None where a missing one is an error anyway.
        self.closed: bool | None = None
        # False for a whole reply on one line.
        self.is_stream = True
        self.unmatched: dict[str, str] = {}
        self.doubts: dict[str, str] = {}
        # The JSON of the body, or of each event.
        self.documents: list[Any] = []
        # One document of each shape, for error messages.
        self._samples: dict[object, Any] = {}

    @abstractmethod
    def read(self, document: Any, name: str) -> None:
        """Take in a JSON body, or one event with its SSE name."""

    @abstractmethod
    def validate_complete(self) -> None:
        """Raise TargetError unless a whole answer has been read."""

    def add_body(self, body: str, content_type: str) -> None:
        try:
            document = parse_json(body)
        except ValueError:
            streamed = "event-stream" in content_type or "ndjson" in content_type
            hint = " If it is a stream, set `stream: sse` or `stream: ndjson`." if streamed else ""
            raise TargetError("bad_reply", f"The reply is not JSON.{hint} It was: {body}") from None
        self.add_document(document)

    def add_event(self, event: Event) -> None:
        if event.name == "error":
            raise reported_error(event.data)
        if event.data.strip() == "[DONE]":
            self.on_done_event()
            return
        try:
            document = parse_json(event.data)
        except ValueError:
            self.add_plain_event(event)
        else:
            self.add_document(document, event.name)

    def add_plain_event(self, event: Event) -> None:
        """An event that is not JSON."""
        stray = event.data.lstrip().startswith(("{", "[")) or event.name in {"", "message"}
        if stray and not _CONTROL_WORD.fullmatch(event.data):
            raise TargetError(
                "bad_reply", f"The stream holds a cut-off or malformed event: {event.data}", retry=True
            )

    def add_document(self, document: Any, name: str = "") -> None:
        if len(self._samples) < _MAX_SAMPLES:
            self._samples.setdefault(tuple(document) if isinstance(document, dict) else None, document)
        self.documents.append(document)
        self.read(document, name)

    def on_done_event(self) -> None:
        """The stream has sent `[DONE]`."""
        self.finished = True

    @property
    def samples(self) -> list[Any]:
        return list(self._samples.values())

    def append_text(self, text: Any) -> None:
        if text and isinstance(text, str):
            self.pieces.append(text)

    def new_paragraph(self) -> None:
        """Keeps the parts of a reply from running into one word."""
        if self.pieces and not self.pieces[-1][-1:].isspace():
            self.pieces.append("\n\n")

    def add_tool_call(self, given: Any, key: object = None) -> bool:
        """Returns whether it is a tool call. One with a `key` replaces an earlier one with that key."""
        if found := tool_call(given):
            self.calls[object() if key is None else key] = found
        return found is not None

    def set_token_counts(self, inputs: Any, outputs: Any) -> None:
        self.input_tokens = inputs if type(inputs) is int and inputs >= 0 else self.input_tokens
        self.output_tokens = outputs if type(outputs) is int and outputs >= 0 else self.output_tokens

    def reply(self, latency: float, first_text: float | None) -> Reply:
        self.validate_complete()
        sources = (storable(source) for source in self.sources if source)
        return Reply(
            text="".join(self.pieces),
            latency=latency,
            first_text=first_text,
            sources=tuple({json.dumps(source): source for source in sources}.values()),
            follow_ups=tuple(self.follow_ups),
            tool_calls=tuple(call.assembled() for call in self.calls.values() if call.name),
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            unmatched=self.unmatched,
            doubts=self.doubts,
            closed=self.closed,
            documents=tuple(self.documents),
        )


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def json_object(text: str) -> dict[str, Any] | None:
    try:
        return parse_json(text) if text.lstrip().startswith("{") else None
    except ValueError:
        return None


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    if isinstance(value, str):
        return value
    return "" if value == {} else json.dumps(storable(value), ensure_ascii=False)


def reported_error(detail: Any) -> TargetError:
    return error_in_reply(as_text(detail))


def truncated_stream_error(end: str) -> TargetError:
    return CutOffError(f"The stream ended without {end}, so the answer is cut off.", retry=True)


def stop_reason_error(reason: object) -> TargetError:
    return CutOffError(f"The answer was cut off, with the stop reason `{reason}`.", retry=True)


def raise_for_early_stop(reason: object) -> None:
    """Raises TargetError for a stop reason that is known to leave the answer unfinished."""
    if _TOKEN_LIMIT.match(word := str(reason).lower()):
        raise CutOffError("The answer was cut off at the bot's token limit. Raise the limit.")
    if _FILTERED.match(word):
        raise content_filter_error(f" Its stop reason is `{reason}`.")
    if word in {"error", "abort", "aborted"}:
        raise stop_reason_error(reason)


def validate_size(size: int) -> None:
    if size > MAX_REPLY_BYTES:
        raise TargetError("bad_reply", f"The reply is larger than {MAX_REPLY_BYTES // 1_000_000} MB.")


def stop_reasons(document: Any, depth: int = 3) -> Iterator[Any]:
    document = document[0] if isinstance(document, list) and document else document
    if isinstance(document, dict):
        yield from (document[key] for key in _STOP_REASONS.intersection(document) if document[key])
        for key in _WRAPPER_KEYS.intersection(document) if depth else ():
            yield from stop_reasons(document[key], depth - 1)
