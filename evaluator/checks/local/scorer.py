"""Local scoring, kept off the event loop."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from evaluator.checks.base import Finding, Sample
from evaluator.checks.local import models, scores
from evaluator.checks.local.config import LocalConfig
from evaluator.core.errors import ScorerError


class _Method(NamedTuple):
    score: Callable[[Sample], Finding]
    models: tuple[str, ...]


_METHODS = {
    "correctness": _Method(scores.correctness, (models.INFERENCE, models.EMBEDDING)),
    "faithfulness": _Method(scores.faithfulness, (models.INFERENCE, models.EMBEDDING)),
    "relevancy": _Method(scores.relevancy, (models.RANKING,)),
    "similarity": _Method(scores.similarity, (models.EMBEDDING,)),
}


class LocalScorer:
    def __init__(self, config: LocalConfig) -> None:
        # One thread: torch already uses every core, and tokenizers are not safe to share.
        self._thread = ThreadPoolExecutor(1, "local-models")

    def name(self, check: str) -> str:
        return f"local:{_METHODS[check].models[0]}"

    async def prepare(self, check: str) -> None:
        for model in _METHODS[check].models:
            # Each case that needs the model reports the failure.
            with contextlib.suppress(ScorerError):
                await asyncio.wrap_future(self._thread.submit(models.load, model))

    async def score(self, check: str, sample: Sample) -> Finding:
        return await asyncio.wrap_future(self._thread.submit(_METHODS[check].score, sample))

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
