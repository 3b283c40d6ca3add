"""Decoders for SSE and NDJSON. They accept bytes cut at any point and open no sockets."""

import codecs
import re
from dataclasses import dataclass

# Not str.splitlines(), which also splits at U+2028 inside a JSON string.
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class Event:
    data: str
    name: str = ""


class LineDecoder:
    """NDJSON: one event for each line that is not blank."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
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
        return None
