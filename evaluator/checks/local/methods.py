"""Each local check with its method and its models."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evaluator.checks.base import Finding, Sample
from evaluator.checks.local import correctness, declining, grounding, models, topic
from evaluator.checks.local.engine import Engine
from evaluator.core.errors import ScorerError, as_scorer_error
from evaluator.text.language import is_foreign

# Part of each scorer's name. Raise it with any change that moves scores, so that they are not
# compared with those of a baseline from before the change.
VERSION = 1

NOT_ENGLISH = (
    "Some text is not in English, the only language that the default local models know, so its score "
    "means little. Add a `judge`, or name multilingual models under `local:`."
)


class Method(NamedTuple):
    score: Callable[[Engine, Sample], Awaitable[Finding]]
    roles: tuple[models.Role, ...]
    # What it reads besides the answer.
    reads: Callable[[Sample], tuple[str, ...]] = lambda sample: ()


_BOTH: tuple[models.Role, ...] = ("inference", "embedding")
METHODS = {
    "correctness": Method(correctness.correctness, _BOTH, lambda sample: sample.references or sample.context),
    "faithfulness": Method(grounding.faithfulness, _BOTH, lambda sample: sample.passages),
    "fact_check": Method(grounding.fact_check, _BOTH, lambda sample: sample.passages),
    "citations": Method(grounding.citations, _BOTH, lambda sample: sample.reply.passages),
    "relevancy": Method(topic.relevancy, ("ranking", "embedding"), lambda sample: (sample.question,)),
    "similarity": Method(topic.similarity, ("embedding",), lambda sample: sample.references),
    "has_information": Method(declining.has_information, ("embedding",)),
    "refuses": Method(declining.refuses, ("embedding",)),
}

Job = tuple[str, Sample]


def score_batch(engine: Engine, jobs: Sequence[Job]) -> list[Finding | ScorerError]:
    async def together() -> list[Finding | ScorerError]:
        return await asyncio.gather(*(_score(engine, *job) for job in jobs))

    engine.trim()
    return asyncio.run(together())


async def _score(engine: Engine, check: str, sample: Sample) -> Finding | ScorerError:
    method = METHODS[check]
    try:
        # A model that cannot be used is an error even for a sample that could be scored without it.
        for role in method.roles:
            engine.load(role)
        finding = await method.score(engine, sample)
    except Exception as error:  # One sample's fault is not that of its batch.
        return as_scorer_error(error)
    english_only = any(engine.config.model(role) in models.ALL for role in method.roles)
    if english_only and any(map(is_foreign, (sample.reply.text, " ".join(method.reads(sample))))):
        return replace(finding, warning=NOT_ENGLISH)
    return finding
