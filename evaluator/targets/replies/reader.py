"""What every way of reading a reply shares. Messages quote it uncut: the log masks, and then shortens."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from evaluator.core.cases import Reply, source_field
from evaluator.core.errors import CutOffError, TargetError
from evaluator.log.events import ToolCall
from evaluator.targets.replies.jsonpaths import dig, storable
from evaluator.targets.replies.streams import Event
from evaluator.targets.transport import error_in_reply, filtered

MAX_REPLY_BYTES = 25_000_000

# Servers put words such as `ping` or `END` between their JSON events.
_SIGNAL = re.compile(r"\s*(:.*|\[?(?!error)[\w-]{0,20}\]?)\s*", re.IGNORECASE)
_NAME_KEYS = ("name", "tool", "toolName", "tool_name")
_ARGUMENT_KEYS = ("arguments", "args", "input", "parameters", "tool_input", "tool_args", "tool_arguments")
_MAX_SAMPLES = 12
# Stop reasons, as OpenAI, Anthropic, Gemini, Bedrock and the servers that follow them spell them.
_TOKEN_LIMIT = re.compile("length|max.(output.)?tokens|model.length|model.context.window.exceeded")
_FILTERED = re.compile("content.filter|refusal|safety|recitation|guardrail|prohibited")


@dataclass
class Call:
    """A tool call whose arguments may arrive in pieces of JSON text."""

    name: str = ""
    arguments: Any = None
    pieces: list[str] = field(default_factory=list)

    def finished(self) -> ToolCall:
        arguments = "".join(self.pieces) or self.arguments
        if isinstance(arguments, str):
            try:
                arguments = parse(arguments or "{}")
            except ValueError:
                return ToolCall(name=self.name, arguments=arguments)
        return ToolCall(name=self.name, arguments=storable(arguments))


class Reader(ABC):
    """Collects one reply, from a whole body or from the events of a stream."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.sources: list[Any] = []
        self.follow_ups: list[str] = []
        self.calls: dict[object, Call] = {}
        self.input_tokens: int | None = None
        self.output_tokens: int | None = None
        # What the server hands out for the next turns.
        self.saved: dict[str, Any] = {}
        # Whether the reply has said that it is complete.
        self.finished = False
        self.closed: bool | None = None
        # False for a whole reply on one line.
        self.is_stream = True
        self.unmatched: dict[str, str] = {}
        self.doubts: dict[str, str] = {}
        # One document of each kind, for messages.
        self._samples: dict[object, Any] = {}

    @abstractmethod
    def read(self, document: Any, name: str) -> None:
        """Take in a JSON body, or one event with its SSE name."""

    @abstractmethod
    def conclude(self) -> None:
        """Raise TargetError unless a whole answer has been read."""

    def add_body(self, body: str, content_type: str) -> None:
        try:
            document = parse(body)
        except ValueError:
            streamed = "event-stream" in content_type or "ndjson" in content_type
            hint = " If it is a stream, set `stream: sse` or `stream: ndjson`." if streamed else ""
            raise TargetError("bad_reply", f"The reply is not JSON.{hint} It was: {body}") from None
        self.add_document(document)

    def add_event(self, event: Event) -> None:
        if event.name == "error":
            raise reported(event.data)
        if event.data.strip() == "[DONE]":
            self.done()
            return
        try:
            document = parse(event.data)
        except ValueError:
            self.add_words(event)
        else:
            self.add_document(document, event.name)

    def add_words(self, event: Event) -> None:
        """An event that is not JSON."""
        stray = event.data.lstrip().startswith(("{", "[")) or event.name in {"", "message"}
        if stray and not _SIGNAL.fullmatch(event.data):
            raise TargetError(
                "bad_reply", f"The stream holds a cut-off or malformed event: {event.data}", retry=True
            )

    def add_document(self, document: Any, name: str = "") -> None:
        if len(self._samples) < _MAX_SAMPLES:
            self._samples.setdefault(tuple(document) if isinstance(document, dict) else None, document)
        self.read(document, name)

    def done(self) -> None:
        self.finished = True

    @property
    def samples(self) -> list[Any]:
        return list(self._samples.values())

    def say(self, text: Any) -> None:
        if text and isinstance(text, str):
            self.pieces.append(text)

    def new_paragraph(self) -> None:
        """Keeps the parts of a reply from running into one word."""
        if self.pieces and not self.pieces[-1][-1:].isspace():
            self.pieces.append("\n\n")

    def call(self, given: Any, key: object = None) -> bool:
        """Note a tool call, in any of the usual spellings. One with a `key` replaces an earlier one."""
        given = dig(given, "function") if isinstance(dig(given, "function"), dict) else given
        if name := source_field(given, _NAME_KEYS):
            arguments = next(
                (found for one in _ARGUMENT_KEYS if (found := dig(given, one)) is not None), None
            )
            self.calls[object() if key is None else key] = Call(name, arguments)
        return bool(name)

    def count(self, sent: Any, made: Any) -> None:
        self.input_tokens = sent if type(sent) is int and sent >= 0 else self.input_tokens
        self.output_tokens = made if type(made) is int and made >= 0 else self.output_tokens

    def reply(self, latency: float, first_text: float | None) -> Reply:
        self.conclude()
        sources = (storable(source) for source in self.sources if source)
        return Reply(
            text="".join(self.pieces),
            latency=latency,
            first_text=first_text,
            sources=tuple({json.dumps(source): source for source in sources}.values()),
            follow_ups=tuple(self.follow_ups),
            tool_calls=tuple(call.finished() for call in self.calls.values() if call.name),
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            unmatched=self.unmatched,
            doubts=self.doubts,
            closed=self.closed,
        )


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    if isinstance(value, str):
        return value
    return "" if value == {} else json.dumps(storable(value), ensure_ascii=False)


def reported(detail: Any) -> TargetError:
    return error_in_reply(as_text(detail))


def truncated(end: str) -> TargetError:
    return CutOffError(f"The stream ended without {end}, so the answer is cut off.", retry=True)


def cut_off(reason: object) -> TargetError:
    return CutOffError(f"The answer was cut off, with the stop reason `{reason}`.", retry=True)


def refuse_early_stop(reason: object) -> None:
    """Raises TargetError for a stop reason that is known to leave the answer unfinished."""
    if _TOKEN_LIMIT.match(word := str(reason).lower()):
        raise CutOffError("The answer was cut off at the bot's token limit. Raise the limit.")
    if _FILTERED.match(word):
        raise filtered(f" Its stop reason is `{reason}`.")
    if word in {"error", "abort", "aborted"}:
        raise cut_off(reason)


def validate_size(size: int) -> None:
    if size > MAX_REPLY_BYTES:
        raise TargetError("bad_reply", f"The reply is larger than {MAX_REPLY_BYTES // 1_000_000} MB.")
