"""Scoring with local models, which a child process holds."""

import asyncio
import contextlib
import os
from collections.abc import Sequence
from functools import partial
from typing import get_args

from evaluator.checks.base import Finding, Sample, ScoredCheck
from evaluator.checks.inference import models
from evaluator.checks.inference.engine import Engine, LocalConfig
from evaluator.checks.library import CHECKS
from evaluator.checks.worker import Handler, Worker
from evaluator.core.errors import ScorerError, as_scorer_error
from evaluator.text.language import LANGUAGES

# Part of each scorer's name. Raise it with any change that moves scores, so that they are not
# compared with those of a baseline from before the change.
VERSION = 3
METHODS = {
    name: check.local for name, check in CHECKS.items() if isinstance(check, ScoredCheck) and check.local
}
_OUT_OF_MEMORY = (
    "It needs about 3 GB of memory: free some, name smaller models under `local:`, or add a `judge`."
)

# A check's name and its sample. None only loads the embedding model, which every check needs.
Job = tuple[str, Sample] | None


class LocalScorer:
    def __init__(self, config: LocalConfig) -> None:
        self._config = config
        # The language of each answer decides which of a role's models scores it.
        self._model_names = {
            role: "|".join(dict.fromkeys(own.identity(role) for own in (config.for_english(), config)))
            for role in get_args(models.Role)
        }
        self._worker: Worker | None = None

    def name(self, check: str) -> str:
        return f"local:v{VERSION}:{'+'.join(self._model_names[role] for role in METHODS[check].models)}"

    def prepare(self) -> None:
        """Start loading the libraries and the first model. If that fails, each sample reports it."""
        with contextlib.suppress(ScorerError):
            self._started().submit(None)

    async def score(self, check: str, sample: Sample) -> Finding:
        finding: Finding = await asyncio.wrap_future(self._started().submit((check, sample)))
        return finding

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def _started(self) -> Worker:
        self._worker = self._worker or start_worker(self._config)
        return self._worker


def start_worker(config: LocalConfig) -> Worker:
    return Worker(partial(_make_handler, config), "the local models", _OUT_OF_MEMORY)


def _make_handler(config: LocalConfig) -> Handler:
    # The parent is timing the bot, so it keeps one core and has priority.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    os.environ.setdefault("OMP_NUM_THREADS", str(min(8, max(1, cores - 1))))
    if hasattr(os, "nice"):
        os.nice(5)
    return partial(score_batch, Engine(config))


def score_batch(engine: Engine, jobs: Sequence[Job]) -> list[Finding | ScorerError | None]:
    async def score_all() -> list[Finding | ScorerError | None]:
        return await asyncio.gather(*(_score(engine, job) for job in jobs))

    engine.trim_caches()
    return asyncio.run(score_all())


def engine_for(engine: Engine, check: str, sample: Sample) -> Engine:
    return engine.for_texts(sample.question, sample.answer, " ".join(METHODS[check].reads(sample)))


async def _score(engine: Engine, job: Job) -> Finding | ScorerError | None:
    try:
        engine.load("embedding")
        if job is None:
            return None
        check, sample = job
        method = METHODS[check]
        if language := engine.config.unknown_language(method.models, [sample.answer], method.reads(sample)):
            raise ScorerError(_language_problem(check, language))
        engine = engine_for(engine, check, sample)
        # A model that cannot be used is an error even for a sample that could be scored without it.
        for role in method.models:
            engine.load(role)
        return await method.score(engine, sample)
    except Exception as error:  # The rest of the batch is still scored.
        return as_scorer_error(error)


def _language_problem(check: str, language: str) -> str:
    keys = " and ".join(f"`local.{role}`" for role in METHODS[check].models)
    return (
        f"The local models cannot judge text in the language `{language}`. They support "
        f"{', '.join(LANGUAGES.values())}. Add a `judge`, use a rule such as `contains`, or set {keys} to "
        "models that you trust in this language."
    )
