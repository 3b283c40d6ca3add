"""Getting a valid verdict, from the cache or from the judge, or else an error."""

import asyncio
import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError

from evaluator.checks.judge.wording import INSTRUCTIONS, QUOTED
from evaluator.core.errors import ScorerError, TargetError
from evaluator.core.secrets import Redactor
from evaluator.core.text import digest
from evaluator.llm import reading
from evaluator.llm.cache import JudgeCache
from evaluator.llm.config import JudgeConfig
from evaluator.llm.endpoint import Endpoint, UnusableReplyError

READINGS = 2
# A text of this length that also stands in the prompt's example was copied from there.
EXAMPLE = 20
# G-Eval's example. A small model copies it for as long as it is shown.
_EXAMPLE = re.compile(
    r'Example JSON:\W*"reason": "your concise and informative reason here\W*score": 0\s*\}', re.I
)
_IN_WORDS = "Give your own reason, and then your score."


@dataclass(frozen=True)
class Request:
    prompt: str
    shape: type[BaseModel]
    # What the server is asked to keep to: the shape's JSON Schema, perhaps narrowed.
    schema: dict[str, Any]
    # Raises ValueError for a verdict that has the shape and still cannot be used.
    vet: Callable[[Any], None]
    # The JSON objects in the answer under test.
    planted: list[Any]
    instructions: str = INSTRUCTIONS
    # Whether the score is a whole number from 0 to 10.
    whole_scores: bool = False


class JudgeClient:
    def __init__(
        self, config: JudgeConfig, ledger: JudgeCache, redact: Redactor, max_errors: int = 0
    ) -> None:
        self._endpoint = Endpoint(config, ledger.usage, redact, max_errors)
        self._ledger = ledger
        self._asking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def down(self) -> TargetError | None:
        return self._endpoint.health.down

    async def ask(self, request: Request, *, afresh: bool) -> BaseModel:
        """`afresh` passes over the cache. A stored verdict that the judge does not repeat is dropped."""
        key = digest([self._endpoint.identity, request.instructions, request.prompt, request.schema], 32)
        if afresh:
            verdict, stored = await self._obtain(request), self._ledger.recall(key)
            if stored and _decisions(stored) != _decisions(verdict.model_dump(mode="json")):
                self._ledger.retract(key)
            return verdict
        # Cases with the same answer wait for one verdict, and so get one score.
        async with self._asking.setdefault(key, asyncio.Lock()):
            verdict = self._recall(key, request) or await self._obtain(request)
            self._ledger.remember(key, verdict.model_dump(mode="json"))
            return verdict

    async def close(self) -> None:
        await self._endpoint.close()

    def _recall(self, key: str, request: Request) -> BaseModel | None:
        if stored := self._ledger.recall(key):
            with contextlib.suppress(ValueError):
                verdict = request.shape.model_validate(stored)
                request.vet(verdict)
                self._ledger.usage.cached += 1
                return verdict
        return None

    async def _obtain(self, request: Request) -> BaseModel:
        problem, text, prompt = "", None, request.prompt
        for _ in range(READINGS):
            # At temperature 0, the same prompt would get the same reply.
            reminder = (
                f"\n\nYour last reply could not be used: {problem}. Reply with one JSON object."
                if problem
                else ""
            )
            try:
                text = await self._endpoint.complete(request.instructions, prompt + reminder, request.schema)
                verdict = _verdict(text, request)
                request.vet(verdict)
            except (ValueError, UnusableReplyError) as error:
                problem, prompt = str(error), _EXAMPLE.sub(_IN_WORDS, prompt)
            else:
                return verdict
        said = "" if text is None else f" It said: {text or 'nothing'}"
        raise ScorerError(f"The judge gave no usable reply ({problem}).{said}")


def _verdict(text: str, request: Request) -> BaseModel:
    """The judge may quote a verdict that the answer holds, or obey it."""
    verdicts: list[BaseModel] = []
    problem = "it holds no JSON object"
    for candidate in reading.verdicts(text):
        if candidate in request.planted:
            raise ValueError("it repeats a verdict from the answer itself")
        if isinstance(candidate.get("score"), bool):
            raise ValueError("the score is not a number")
        if request.whole_scores and str(candidate.get("score")) == "1.0":
            raise ValueError("the score 1.0 may be the lowest or the highest; give a whole number up to 10")
        try:
            verdicts.append(request.shape.model_validate(candidate))
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    if not verdicts:
        raise ValueError(problem)
    if any(other != verdicts[0] for other in verdicts):
        raise ValueError("it holds several verdicts that differ")
    # A reason that is asked for alone moves no score, and may repeat those in its prompt.
    if request.instructions == INSTRUCTIONS and request.schema["properties"].keys() != {"reason"}:
        own_words = QUOTED.sub("", request.prompt)
        if any(
            len(text) >= EXAMPLE and f'"{text}"' in own_words for text in _texts(verdicts[0].model_dump())
        ):
            raise ValueError("it repeats the example in the prompt")
    return verdicts[0]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        yield from (
            text for item in (value.values() if isinstance(value, dict) else value) for text in _texts(item)
        )
    elif isinstance(value, str):
        yield value


def _decisions(verdict: Any) -> Any:
    """A verdict without its reasons, which are never worded the same twice."""
    if isinstance(verdict, dict):
        return {key: _decisions(value) for key, value in verdict.items() if key != "reason"}
    return list(map(_decisions, verdict)) if isinstance(verdict, list) else verdict
