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
from functools import cache, reduce
from inspect import Parameter
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self, cast

from pydantic import Field, PrivateAttr
from pydantic_core import to_jsonable_python

from evaluator.core import plugins
from evaluator.core.cases import Ask, Evidence, Reply
from evaluator.core.errors import InputError, Place, TargetError, describe, suggest
from evaluator.core.plugins import load_module
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Text
from evaluator.targets.base import Locate, TargetConfig
from evaluator.targets.errors import timeout_error
from evaluator.targets.replies.jsonpaths import validate_path
from evaluator.targets.replies.paths import PARTS, PathReader, ReplyPaths
from evaluator.targets.replies.reader import validate_size


class FunctionConfig(TargetConfig):
    """A bot that is a Python function."""

    python: Text
    """Such as bot.py:answer or package.module:answer."""
    reply: ReplyPaths = Field(default_factory=ReplyPaths)
    """Paths into a mapping that it returns."""

    _function: Callable[..., Any] = PrivateAttr()

    @classmethod
    def claims(cls, section: Mapping[str, Any]) -> bool:
        return "python" in section

    def load(self, folder: Path, locate: Locate, *, asks: bool = True) -> Self:
        loaded = self.model_copy()
        loaded._function = _find_function(self.python, folder, locate("python"))
        return loaded

    def open(self, timeout: float, redact: Redactor, *, headed: bool = False) -> "FunctionTarget":
        return FunctionTarget(self, timeout)

    @property
    def label(self) -> str:
        return self.python

    @property
    def function(self) -> Callable[..., Any]:
        """Its first parameter takes the question, and the others take placeholders by name."""
        return self._function

    @property
    def _named_parameters(self) -> list[Parameter]:
        _, *others = inspect.signature(self._function).parameters.values()
        by_name = Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY
        return [parameter for parameter in others if parameter.kind in by_name]

    @property
    def placeholders(self) -> set[str]:
        return {item.name for item in self._named_parameters if item.default is Parameter.empty}

    @property
    def placeholders_sent(self) -> set[str]:
        return {item.name for item in self._named_parameters}

    @property
    def paths(self) -> ReplyPaths:
        """Unless the spec says otherwise, each part of the reply is under its own name."""
        defaults = {part: validate_path(f"$.{part}") for part in PARTS if not getattr(self.reply, part)}
        return self.reply.model_copy(update=defaults)

    @property
    def evidence(self) -> frozenset[Evidence]:
        return self.paths.evidence | {"fields"}


def _find_function(reference: str, folder: Path, place: Place) -> Callable[..., Any]:
    source, _, name = reference.rpartition(":")
    if not (name and (source or name in plugins.current().targets)):
        remedy = "Write it like bot.py:answer, or give the name of an @evaluator.target."
        raise InputError.at(place, f"`{reference}` names no function. {remedy}")
    module = load_module(source, folder, place) if source else SimpleNamespace(**plugins.current().targets)
    try:
        function: Any = reduce(getattr, name.split("."), module)
        first = next(iter(inspect.signature(function).parameters.values()), None)
    except (AttributeError, TypeError, ValueError):
        known = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        remedy = suggest(name, known) if known else "Define it there."
        raise InputError.at(place, f"`{source}` has no function `{name}`. {remedy}") from None
    if first is None or first.kind in {Parameter.KEYWORD_ONLY, Parameter.VAR_KEYWORD}:
        raise InputError.at(place, f"`{name}` takes no question. Write it like `def {name}(message):`.")
    return cast("Callable[..., Any]", function)


@dataclass(frozen=True)
class FunctionTarget:
    config: FunctionConfig
    timeout: float

    def converse(self, fields: Mapping[str, Any]) -> "FunctionConversation":
        return FunctionConversation(self, fields)

    async def close(self) -> None:
        pass


class FunctionConversation:
    def __init__(self, target: FunctionTarget, fields: Mapping[str, Any]) -> None:
        self._target = target
        self._fields = fields
        self._history: list[dict[str, str]] = []

    async def send(self, ask: Ask) -> Reply:
        message, context = ask.message, ask.joined_context
        self._history += ask.earlier
        config, timeout = self._target.config, self._target.timeout
        values = {**self._fields, "context": context, "history": [dict(turn) for turn in self._history]}
        arguments = {name: values[name] for name in config.placeholders_sent if name in values}
        call = _Call(config.paths)
        try:
            async with asyncio.timeout(timeout) as deadline:
                await call.run(lambda: config.function(message, **arguments))
        except TargetError:
            raise
        except (Exception, SystemExit) as error:
            if deadline.expired():
                raise timeout_error(timeout, call.first_text) from None
            problem = f"`{config.python}` raised {describe(error)}"
            raise TargetError(
                "function", problem, retry=isinstance(error, ConnectionError | TimeoutError)
            ) from None
        finally:
            call.abandoned = True
        if not call.has_answer:
            problem = "gave no answer. Return text, or a mapping with `text`."
            raise TargetError("bad_reply", f"`{config.python}` {problem}")
        reply = call.reader.reply(call.latency, call.first_text)
        self._history += [{"role": "user", "content": message}, {"role": "assistant", "content": reply.text}]
        return reply

    async def close(self) -> None:
        pass


class _Call:
    """One call of the user's function, which may be plain or async, and may yield its answer in pieces."""

    def __init__(self, paths: ReplyPaths) -> None:
        self.reader = PathReader(paths, streamed=False)
        self.started = time.perf_counter()
        self.latency = 0.0
        self.first_text: float | None = None
        self.has_answer = False
        self.abandoned = False
        self._size = 0

    async def run(self, function: Callable[[], Any]) -> None:
        """Calls it on a daemon thread, because a function that is stuck cannot be stopped."""
        outcome: Future[Any] = Future()
        threading.Thread(target=self._run_in_thread, args=(function, outcome), daemon=True).start()
        result = await asyncio.wrap_future(outcome)
        if inspect.isawaitable(result) or isinstance(result, AsyncIterator):
            await asyncio.wrap_future(
                asyncio.run_coroutine_threadsafe(self._run_in_loop(result), _loop_for_user_code())
            )
        else:
            self._finish(result)

    async def _run_in_loop(self, result: Any) -> None:
        self.started = time.perf_counter()  # Another call may have blocked the loop until now.
        try:
            if inspect.isawaitable(result):
                result = await result
            if isinstance(result, AsyncIterator):
                async for piece in result:
                    self._add_piece(piece)
                    await asyncio.sleep(0)
                result = None
        except (SystemExit, asyncio.CancelledError) as error:  # These would end the loop, or our worker.
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise RuntimeError(describe(error)) from None
        self._finish(result)

    def _finish(self, result: Any) -> None:
        self.latency = time.perf_counter() - self.started
        if result is not None:
            self._add(result)

    def _run_in_thread(self, function: Callable[[], Any], outcome: Future[Any]) -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            result = function()
            if isinstance(result, Iterator):
                for piece in result:
                    if self.abandoned:
                        break
                    self._add_piece(piece)
                result = None
            outcome.set_result(result)
        except (SystemExit, StopIteration) as error:  # A future cannot carry either.
            outcome.set_exception(RuntimeError(describe(error)))
        except Exception as error:
            outcome.set_exception(error)

    def _add_piece(self, piece: Any) -> None:
        self._add(piece)
        if self.first_text is None and self.reader.pieces:
            self.first_text = time.perf_counter() - self.started

    def _add(self, value: Any) -> None:
        document = value if isinstance(value, str) else to_jsonable_python(value, fallback=_attributes)
        self._size += len(value if isinstance(value, str) else json.dumps(document))
        validate_size(self._size)
        self.has_answer |= isinstance(document, str | dict | list)
        if isinstance(document, str):
            self.reader.add_text(document)
        else:
            self.reader.add_document(document)


@cache
def _loop_for_user_code() -> asyncio.AbstractEventLoop:
    """Not our own loop, whose deadlines a blocking call would stop. Async clients need all calls on one."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _attributes(value: object) -> object:
    with suppress(TypeError):
        return {name: item for name, item in vars(value).items() if not name.startswith("_")}
    return str(value)
