"""Decoders for SSE and NDJSON. They accept bytes cut at any point and open no sockets."""

import codecs
import re
from dataclasses import dataclass
from typing import Literal

from evaluator.core.text import decoded

# True detects the framing from the first line.
Framing = Literal["sse", "ndjson", "text", True, False] | None

# Not str.splitlines(), which also splits at U+2028 inside a JSON string.
_LINE_END = re.compile(r"\r\n|\r|\n")
_SSE_LINE = re.compile(r"(data|event|id|retry)?:")
# As version 4 of the Vercel AI SDK writes it.
_NUMBERED_LINE = re.compile(r"""[0-9a-k]:["{[]""")


@dataclass(frozen=True, slots=True)
class Event:
    data: str
    name: str = ""


class LineDecoder:
    """NDJSON: one event for each line that is not blank."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")()
        self._partial: list[str] = []
        self._after_cr = False

    def feed(self, chunk: bytes) -> list[Event]:
        text = self._decoder.decode(chunk)
        if not text:
            return []
        skip = self._after_cr and text.startswith("\n")
        self._after_cr = text.endswith("\r")
        *lines, rest = _LINE_END.split(text[skip:])
        if lines:
            lines[0] = "".join(self._partial) + lines[0]
            self._partial.clear()
        self._partial.append(rest)
        return [event for line in lines if (event := self._read(line))]

    def finish(self) -> list[Event]:
        """The last event, where the stream ended without a line break after it."""
        return self.feed(b"\n\n\n")

    def _read(self, line: str) -> Event | None:
        return Event(line) if line.strip() else None


class SseDecoder(LineDecoder):
    """Server-sent events: `data:` lines, joined, up to each blank line."""

    def __init__(self) -> None:
        super().__init__()
        self._data: list[str] = []
        self._name = ""

    def _read(self, line: str) -> Event | None:
        if not line:
            event = Event("\n".join(self._data), self._name) if self._data or self._name else None
            self._data, self._name = [], ""
            return event
        field, _, value = line.partition(":")
        if field == "data":
            self._data.append(value.removeprefix(" "))
        elif field == "event":
            self._name = value.strip()
        # Neither is SSE, but that is how llama.cpp and some proxies report a failure halfway.
        elif field == "error" and value.strip():
            return Event(value.strip(), "error")
        elif line.startswith("{"):
            return Event(line)
        return None


class SniffingDecoder:
    """Detects the framing from the first line, because servers mislabel streams or do not send one."""

    def __init__(self) -> None:
        self._decoder: LineDecoder | None = None
        self._held: list[bytes] = []
        self._decided = False

    @property
    def body(self) -> bytes | None:
        """The bytes, if they were not a stream."""
        return None if self._decoder else b"".join(self._held)

    def feed(self, chunk: bytes) -> list[Event]:
        if self._decoder:
            return self._decoder.feed(chunk)
        self._held.append(chunk)
        return self._decide(ended=False) if not self._decided and (b"\n" in chunk or b"\r" in chunk) else []

    def finish(self) -> list[Event]:
        events = [] if self._decided else self._decide(ended=True)
        return events + self._decoder.finish() if self._decoder else []

    def _decide(self, *, ended: bool) -> list[Event]:
        data = b"".join(self._held)
        line, *rest = re.split("[\r\n]", decoded(data).lstrip(), maxsplit=1)
        self._held = [data] if line else []
        if not (rest or ended):
            return []
        self._decided = True
        if _SSE_LINE.match(line):
            self._decoder = SseDecoder()
        elif _NUMBERED_LINE.match(line) or (rest and line.startswith("{") and line.rstrip().endswith("}")):
            self._decoder = LineDecoder()
        return self._decoder.feed(data) if self._decoder else []
