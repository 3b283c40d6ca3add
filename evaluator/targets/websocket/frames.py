"""Reading a socket's frames until a turn, or a greeting, has ended."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from evaluator.targets.errors import ClosedError, timeout_error
from evaluator.targets.replies.jsonpaths import is_from_user
from evaluator.targets.replies.paths import is_keep_alive
from evaluator.targets.replies.reader import Reader, json_object, validate_size
from evaluator.targets.replies.streams import Event

if TYPE_CHECKING:
    from evaluator.targets.websocket.connection import Connection

# Long enough to take a frame that has arrived already.
_INSTANT = 0.001


@asynccontextmanager
async def deadline(seconds: float, problem: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise timeout_error(seconds, None, f": {problem}") from None


class Frames:
    """Gives the frames of one turn to a reader, within the turn's deadline."""

    def __init__(
        self, connection: "Connection", reader: Reader, timeout: float, question: str | None = None
    ) -> None:
        self.count = 0
        # Until the last frame, so that the silence after it does not count.
        self.latency = 0.0
        self.first_text: float | None = None
        self.ended_by_closing = False
        self._connection, self._reader, self._timeout, self._question = connection, reader, timeout, question
        self._started = time.perf_counter()
        self._size = 0

    async def exchange(self, body: Any, silence: float | None) -> None:
        """A sign that the bot is typing, or a tool call, is no answer. So only text starts the silence."""
        async with deadline(self._timeout, "the bot did not take the question"):
            await self._connection.send(body)
        while not self._reader.finished and await self._next(silence if self._reader.pieces else None):
            pass

    async def greeting(self, silence: float | None, *, is_sure: bool) -> None:
        while not self._reader.finished and await self._next(silence if self.count or not is_sure else None):
            pass

    async def drain(self) -> None:
        while await self._next(_INSTANT):
            pass

    async def _next(self, silence: float | None) -> bool:
        """Reads a frame. Returns False after that long a silence."""
        limit = self._timeout if silence is None else self.latency + silence
        try:
            frame = await self._connection.receive(max(limit - self._elapsed, _INSTANT))
        except ClosedError as error:
            if error.is_normal and self._question is not None and not self._reader.finished:
                self._reader.add_event(Event("", "close"))
                self.ended_by_closing = self._reader.finished
                if self.ended_by_closing:
                    return False
            raise
        document = json_object(frame or "")
        # Amid plain text, `ping` may be a piece of a word.
        is_idle = not frame or is_keep_alive(document) or (frame == "ping" and not self._has_plain_text)
        if is_idle and silence is not None and (frame is None or self._elapsed > limit):
            return False
        if frame is None or (self._elapsed > self._timeout and not (is_idle and silence)):
            problem = (
                ": the bot's greeting did not end" if self._question is None else ": the turn did not end"
            )
            raise timeout_error(
                self._timeout, self.first_text, problem * (self.count > 0 or self._question is None)
            )
        self._size += len(frame)
        validate_size(self._size)
        if not is_idle:
            self._add(frame, document or {})
        return True

    @property
    def _has_plain_text(self) -> bool:
        return bool(self._reader.pieces and not self._reader.documents)

    def _add(self, frame: str, document: dict[str, Any]) -> None:
        reader = self._reader
        self.count, self.latency = self.count + 1, self._elapsed
        # A chat room sends the question back to everyone in it, with or without its sender.
        if is_from_user(document) and self._question and self._question in document.values():
            return
        is_echo = reader.pieces == [self._question]
        reader.add_event(Event(frame))
        if is_echo and len(reader.pieces) > 1:
            del reader.pieces[0]
            self.first_text = None
        if self.first_text is None and reader.pieces:
            self.first_text = self.latency

    @property
    def _elapsed(self) -> float:
        return time.perf_counter() - self._started
