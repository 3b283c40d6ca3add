"""A bot that is a Python function."""

import asyncio
import inspect
import json
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import Field
from pydantic_core import to_jsonable_python

from evaluator.core.cases import Ask, Evidence, Reply
from evaluator.core.errors import TargetError, describe
from evaluator.core.settings import Settings, Text
from evaluator.targets.http.exchange import validate_size
from evaluator.targets.http.paths import PARTS, PathReader, ReplyPaths
from evaluator.targets.transport import too_late

# The keys of a mapping that a function returns, unless the spec names others.
_PATHS = {name: f"$.{name}" for name in PARTS}


class FunctionConfig(Settings):
    """A bot that is a Python function."""

    python: Text
    """Such as bot.py:answer or package.module:answer."""
    reply: ReplyPaths = Field(default_factory=ReplyPaths)
    """Paths into a mapping that it returns."""


@dataclass(frozen=True)
class BotFunction:
    """The function, loaded. Its first parameter takes the question, and the others placeholders by name."""

    config: FunctionConfig
    call: Callable[..., Any]
    # The names of the parameters without a default, and with one.
    placeholders: set[str]
    optional: set[str]

    @property
    def paths(self) -> ReplyPaths:
        own = self.config.reply
        return own.model_copy(update={name: path for name, path in _PATHS.items() if not getattr(own, name)})

    @property
    def evidence(self) -> frozenset[Evidence]:
        return self.paths.evidence


class FunctionTarget:
    def __init__(self, function: BotFunction, timeout: float) -> None:
        self.function = function
        self.paths = function.paths
        self.timeout = timeout

    def converse(self, fields: Mapping[str, Any]) -> "FunctionConversation":
        return FunctionConversation(self, fields)

    async def close(self) -> None:
        pass


class FunctionConversation:
    page = None

    def __init__(self, target: FunctionTarget, fields: Mapping[str, Any]) -> None:
        self._target = target
        self._fields = fields
        self._history: list[dict[str, str]] = []

    async def send(self, ask: Ask) -> Reply:
        message, context = ask.message, ask.joined_context
        self._history += ask.earlier
        function, timeout = self._target.function, self._target.timeout
        values = {**self._fields, "context": context, "history": [dict(turn) for turn in self._history]}
        arguments = {
            name: values[name] for name in function.placeholders | function.optional if name in values
        }
        call = _Call(self._target.paths)
        try:
            async with asyncio.timeout(timeout) as deadline:
                await call.make(lambda: function.call(message, **arguments))
        except TargetError:
            raise
        except (Exception, SystemExit) as error:
            if deadline.expired():
                raise too_late(timeout, call.first_text) from None
            problem = f"`{function.config.python}` raised {describe(error)}"
            raise TargetError(
                "function", problem, retry=isinstance(error, ConnectionError | TimeoutError)
            ) from None
        finally:
            call.abandoned = True
        if not call.gave:
            problem = "gave no answer. Return text, or a mapping with `text`."
            raise TargetError("bad_reply", f"`{function.config.python}` {problem}")
        reply = call.reader.reply(call.latency, call.first_text)
        self._history += [{"role": "user", "content": message}, {"role": "assistant", "content": reply.text}]
        return reply

    async def close(self) -> None:
        pass


class _Call:
    def __init__(self, paths: ReplyPaths) -> None:
        self.reader = PathReader(paths, streamed=False)
        self.started = time.perf_counter()
        self.latency = 0.0
        self.first_text: float | None = None
        self.gave = False
        self.abandoned = False
        self._size = 0

    async def make(self, function: Callable[[], Any]) -> None:
        """On a thread that the process does not wait for, because a stuck function cannot be stopped."""
        outcome: Future[Any] = Future()
        threading.Thread(target=self._in_thread, args=(function, outcome), daemon=True).start()
        result = await asyncio.wrap_future(outcome)
        if inspect.isawaitable(result) or isinstance(result, AsyncIterator):
            await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._in_loop(result), _bots_loop()))
        else:
            self._end(result)

    async def _in_loop(self, result: Any) -> None:
        self.started = time.perf_counter()  # Another call may have held the loop up.
        try:
            if inspect.isawaitable(result):
                result = await result
            if isinstance(result, AsyncIterator):
                async for piece in result:
                    self._take_piece(piece)
                    await asyncio.sleep(0)
                result = None
        except (SystemExit, asyncio.CancelledError) as error:  # These would end the loop, or our worker.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise RuntimeError(describe(error)) from None
        self._end(result)

    def _end(self, result: Any) -> None:
        self.latency = time.perf_counter() - self.started
        if result is not None:
            self._take(result)

    def _in_thread(self, function: Callable[[], Any], outcome: Future[Any]) -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            result = function()
            if isinstance(result, Iterator):
                for piece in result:
                    if self.abandoned:
                        break
                    self._take_piece(piece)
                result = None
            outcome.set_result(result)
        except (SystemExit, StopIteration) as error:  # Neither may travel through a future.
            outcome.set_exception(RuntimeError(describe(error)))
        except Exception as error:
            outcome.set_exception(error)

    def _take_piece(self, piece: Any) -> None:
        self._take(piece)
        if self.first_text is None and self.reader.pieces:
            self.first_text = time.perf_counter() - self.started

    def _take(self, value: Any) -> None:
        document = value if isinstance(value, str) else to_jsonable_python(value, fallback=_attributes)
        self._size += len(value if isinstance(value, str) else json.dumps(document))
        validate_size(self._size)
        self.gave |= isinstance(document, str | dict | list)
        if isinstance(document, str):
            self.reader.add_text(document)
        else:
            self.reader.add_document(document)


@cache
def _bots_loop() -> asyncio.AbstractEventLoop:
    """Apart from ours, whose deadlines a blocking call would stop. Shared, as an async client needs."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _attributes(value: object) -> object:
    with suppress(TypeError):
        return {name: item for name, item in vars(value).items() if not name.startswith("_")}
    return str(value)
