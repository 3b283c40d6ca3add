"""Getting a valid JSON reply from the judge's model or from the cache, or else an error."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError

from evaluator.core.errors import ScorerError, TargetError
from evaluator.core.secrets import Redactor
from evaluator.core.text import digest
from evaluator.llm.endpoint import Endpoint, JudgeConfig, UnusableReplyError
from evaluator.llm.messages import final_json_objects
from evaluator.log.score_cache import ScoreCache

# How often a request is sent before an unusable reply is an error.
MAX_ATTEMPTS = 2

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Request(Generic[Shape]):
    prompt: str
    shape: type[Shape]
    # The JSON Schema that the server is asked to follow: that of the shape, or a stricter one.
    schema: dict[str, Any]
    # Raises ValueError for a reply that has the shape and still cannot be used.
    validate: Callable[[Shape], None]
    # The JSON objects in the quoted text. A reply that repeats one may be a prompt injection.
    untrusted_json: list[Any]
    instructions: str
    # Like `validate`, for the JSON before its values are converted.
    validate_json: Callable[[dict[str, Any]], None] = lambda reply: None
    # Sent in place of the prompt after an unusable reply.
    retry_prompt: str | None = None


class JudgeClient:
    def __init__(self, config: JudgeConfig, cache: ScoreCache, redact: Redactor, max_errors: int = 0) -> None:
        self._endpoint = Endpoint(config, cache.usage, redact, max_errors)
        self._cache = cache
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def down(self) -> TargetError | None:
        """The error after which no more calls are made."""
        return self._endpoint.health.down

    async def ask(self, request: Request[Shape], *, skip_cache: bool = False) -> Shape:
        """With `skip_cache`, a cached reply that the judge now contradicts is dropped. Raises ScorerError."""
        key = digest([self._endpoint.identity, request.instructions, request.prompt, request.schema], 32)
        if skip_cache:
            reply, cached = await self._fetch(request), self._cache.get(key)
            if cached and _without_reasons(cached) != _without_reasons(reply.model_dump(mode="json")):
                self._cache.invalidate(key)
            return reply
        # Cases with the same answer wait for one reply, and so get the same score.
        async with self._locks.setdefault(key, asyncio.Lock()):
            reply = self._from_cache(key, request) or await self._fetch(request)
            self._cache.put(key, reply.model_dump(mode="json"))
            return reply

    async def close(self) -> None:
        await self._endpoint.close()

    def _from_cache(self, key: str, request: Request[Shape]) -> Shape | None:
        if cached := self._cache.get(key):
            with contextlib.suppress(ValueError):
                reply = request.shape.model_validate(cached)
                request.validate(reply)
                self._cache.usage.cached += 1
                return reply
        return None

    async def _fetch(self, request: Request[Shape]) -> Shape:
        problem, text, prompt = "", None, request.prompt
        for _ in range(MAX_ATTEMPTS):
            try:
                text = await self._endpoint.complete(request.instructions, prompt, request.schema)
                return _parse_reply(text, request)
            except (ValueError, UnusableReplyError) as error:
                problem = str(error)
            # At temperature 0, the same prompt would get the same reply.
            reminder = f"Your last reply could not be used: {problem}. Reply with one JSON object."
            prompt = f"{request.retry_prompt or request.prompt}\n\n{reminder}"
        said = "" if text is None else f" It said: {text or 'nothing'}"
        raise ScorerError(f"The judge gave no usable reply ({problem}).{said}")


def _parse_reply(text: str, request: Request[Shape]) -> Shape:
    replies: list[Shape] = []
    problem = "it holds no JSON object"
    for candidate in final_json_objects(text):
        if candidate in request.untrusted_json:
            raise ValueError("it repeats a verdict from the answer itself")
        request.validate_json(candidate)
        try:
            replies.append(request.shape.model_validate(candidate))
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    if not replies:
        raise ValueError(problem)
    if any(other != replies[0] for other in replies):
        raise ValueError("it holds several verdicts that differ")
    request.validate(replies[0])
    return replies[0]


def _without_reasons(reply: Any) -> Any:
    """Reasons are never worded the same twice, so replies are compared without them."""
    if isinstance(reply, dict):
        return {key: _without_reasons(value) for key, value in reply.items() if key != "reason"}
    return list(map(_without_reasons, reply)) if isinstance(reply, list) else reply
