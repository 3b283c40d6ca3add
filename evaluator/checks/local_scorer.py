"""Scoring with local models, which a child process holds."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from evaluator import __version__
from evaluator.checks.base import Finding, Sample, ScoredCheck
from evaluator.checks.inference import cores, models
from evaluator.checks.inference.engine import USED, Engine, LocalConfig, Numbers
from evaluator.checks.library import CHECKS
from evaluator.checks.same_facts import KEEPS_CLAIMS
from evaluator.checks.worker import Handler, Worker
from evaluator.core.cases import Record, Reply
from evaluator.core.errors import ScorerError, as_scorer_error
from evaluator.core.text import digest
from evaluator.log.events import Claim
from evaluator.log.score_cache import ScoreCache
from evaluator.text.language import LANGUAGES

# Part of each scorer's name. Raise it with any change that moves scores, so that they are not
# compared with those of a baseline from before the change.
VERSION = 4
_SCORED = {check.name: check for check in (*CHECKS.values(), KEEPS_CLAIMS) if isinstance(check, ScoredCheck)}
METHODS = {name: check.local for name, check in _SCORED.items() if check.local}
_OUT_OF_MEMORY = (
    "It needs about 2 GB of memory: free some, name smaller models under `local:`, or add a `judge`."
)

# A check's name and its sample. None only loads the embedding model, which every check needs.
Job = tuple[str, Sample] | None


class LanguageError(ScorerError):
    """The models do not know the text's language."""


class _Kept(Record):
    """A score in the cache."""

    # A hash of the release and of all models. Under another one, the entry is of no use.
    local: str
    score: float
    reason: str
    claims: tuple[Claim, ...]
    remembered: Mapping[str, Numbers]


class LocalScorer:
    def __init__(self, config: LocalConfig, cache: ScoreCache | None = None) -> None:
        self._config, self._cache = config, cache or ScoreCache()
        # The language of each answer decides which of a role's models scores it.
        self._model_names = {
            role: "|".join(dict.fromkeys(own.identity(role) for own in (config.for_english(), config)))
            for role in get_args(models.Role)
        }
        self._identity = digest([__version__, VERSION, self._model_names])
        self._worker: Worker | None = None
        self._bot_is_timed = False

    def name(self, check: str) -> str:
        return f"local:v{VERSION}:{'+'.join(self._model_names[role] for role in METHODS[check].models)}"

    def prepare(self) -> None:
        """Start loading the libraries and the first model, unless the cache may have every score.

        If that fails, each sample reports it.
        """
        if not any(self._earlier()):
            with contextlib.suppress(ScorerError):
                self._started().submit(None)

    def leave_a_core(self, bot_is_timed: bool) -> None:
        self._bot_is_timed = bot_is_timed
        if self._worker:
            self._worker.tell(partial(cores.leave_one_free, bot_is_timed))

    async def score(self, check: str, sample: Sample) -> Finding:
        # The key is made of what the scorer gets, so that it cannot lack anything that moves the score.
        given = _what_it_reads(check, sample)
        key = digest([self._identity, check, repr(given)], 32)
        if not (kept := self._parse(self._cache.get(key))):
            found: Finding = await asyncio.wrap_future(self._started().submit((check, given)))
            kept = _Kept(
                local=self._identity,
                score=found.score,
                reason=found.reason,
                claims=found.claims,
                remembered=found.remembered,
            )
        self._cache.put(key, kept.model_dump(mode="json"))
        return Finding(kept.score, kept.reason, kept.claims)

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()

    def _started(self) -> Worker:
        if not self._worker:
            known = {key: found for kept in self._earlier() for key, found in kept.remembered.items()}
            self._worker = start_worker(self._config, known)
            self.leave_a_core(self._bot_is_timed)
        return self._worker

    def _earlier(self) -> Iterator[_Kept]:
        return filter(None, map(self._parse, self._cache.earlier.values()))

    def _parse(self, entry: dict[str, Any] | None) -> _Kept | None:
        with contextlib.suppress(ValueError):  # Masking a secret may have changed it.
            if entry and entry.get("local") == self._identity:
                return _Kept.model_validate(entry)
        return None


def _what_it_reads(check: str, sample: Sample) -> Sample:
    """Without what varies between two tries with the same answer, such as latency or a source's rank."""
    needs = _SCORED[check].needs
    sources = sample.reply.sources if needs == ("sources",) else ()
    if "sources" in needs and not (sources or sample.context):
        sources = sample.reply.passages
    context = sample.context if "context" in needs else ()
    asked = tuple((question, "") for question, _ in sample.history[-1:])
    return Sample(sample.question, Reply(sample.answer, sources=sources), sample.references, context, asked)


def start_worker(config: LocalConfig, known: Mapping[str, Numbers] | None = None) -> Worker:
    return Worker(partial(_make_handler, config, known), "the local models", _OUT_OF_MEMORY)


def _make_handler(config: LocalConfig, known: Mapping[str, Numbers] | None) -> Handler:
    # Threads that numpy or torch started would keep a core busy while they wait for work.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # oneDNN would keep a plan for each of a thousand sizes of batch, which takes 200 MB.
    os.environ.setdefault("LRU_CACHE_CAPACITY", "16")
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
    # A model's thread needs Python's lock after each of its steps.
    sys.setswitchinterval(0.0002)
    if hasattr(os, "nice"):  # The parent is timing the bot, so it has priority.
        os.nice(5)
    return partial(score_batch, Engine(config, known))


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
            raise LanguageError(_language_problem(check, language))
        engine = engine_for(engine, check, sample)
        # A model that cannot be used is an error even for a sample that could be scored without it.
        for role in method.models:
            engine.load(role)
        used: dict[str, Numbers] = {}
        USED.set(used)
        return replace(await method.score(engine, sample), remembered=used)
    except Exception as error:  # The rest of the batch is still scored.
        return as_scorer_error(error)


def _language_problem(check: str, language: str) -> str:
    keys = " and ".join(f"`local.{role}`" for role in METHODS[check].models)
    return (
        f"The local models cannot judge text in the language `{language}`. They support "
        f"{', '.join(LANGUAGES.values())}. Add a `judge`, use a rule such as `contains`, or set {keys} to "
        "models that you trust in this language."
    )
