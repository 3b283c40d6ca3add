"""The local models: their section of the spec, and the three things that they compute.

Scores are coroutines only so that they can be batched. Each runs until it needs a model, and the model
then answers all of them in one call.
"""

import asyncio
import hashlib
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from evaluator.checks.inference import cores, models
from evaluator.core.errors import ScorerError
from evaluator.core.settings import Settings, Text
from evaluator.core.text import digest, well_formed
from evaluator.text.language import is_english, unsupported_language


class LocalConfig(Settings):
    """The models behind the local scores: names on Hugging Face, or folders."""

    embedding: Text = models.EMBEDDING.name
    """A sentence-transformers model that turns a text into a vector."""
    inference: Text = models.INFERENCE.name
    """A classifier that tells entailment from contradiction. Unless it is set, English has its own."""
    ranking: Text = models.RANKING.name
    """A cross-encoder that rates how well a passage answers a question. English has its own too."""

    def model(self, role: models.Role) -> models.Model:
        return models.Model(role, getattr(self, role))

    def for_english(self) -> Self:
        """A model that the spec names reads every language."""
        english: dict[str, str] = {
            role: name for role, name in models.ENGLISH if role not in self.model_fields_set
        }
        return self.model_copy(update=english)

    def identity(self, role: models.Role) -> str:
        """A folder is named by a hash of its content, because its path differs between machines."""
        model: str = getattr(self, role)
        folder, digest = Path(model), hashlib.sha256()
        try:
            if not folder.is_dir():
                return model
            for file in sorted(path for path in folder.glob("[!.]*") if path.is_file()):
                with file.open("rb") as content:
                    digest.update(hashlib.file_digest(content, "sha256").digest())
        except OSError:  # Loading it will say what is wrong.
            return model
        return f"{folder.name}@{digest.hexdigest()[:8]}"

    def unknown_language(self, roles: Iterable[models.Role], *groups: Sequence[str]) -> str | None:
        """A language that cannot be scored, if half of a group's texts are in such a one.

        It is not asked of models that the spec names.
        """
        for texts in () if self.model_fields_set.issuperset(roles) else groups:
            found = [*filter(None, map(unsupported_language, texts))]
            if found and 2 * len(found) >= len(texts):
                return found[0]
        return None

    def within(self, folder: Path) -> Self:
        """The same models, with those that are folders taken as relative to `folder`."""
        paths = {role: folder / name for role, name in self}
        return self.model_copy(update={role: str(path) for role, path in paths.items() if path.is_dir()})


# A numpy array; numpy comes with the `local` extra.
Vector = Any
Pair = tuple[str, str]
Numbers = Sequence[float]
Input = TypeVar("Input", bound=Hashable)
Output = TypeVar("Output")

# Results kept for each model: the checks of one case, and the cases of one suite, share passages.
CACHE_SIZE = 20_000
# Characters in one call of a model. Larger calls are no faster on a CPU.
CALL_SIZE = 1_200
# A named model pads a call's texts to the longest, so they may differ in length by this factor at most.
PADDING = 1.25


class Inference(NamedTuple):
    entailment: float
    contradiction: float


# Set it to a dict, which then collects what the task had `Engine.remembered`, for a later run.
USED: ContextVar[dict[str, Numbers]] = ContextVar("used")


class _Embedding(NamedTuple):
    meaning: Vector
    # The mean of a layer two thirds of the way up. It keeps more of who speaks, and in which manner.
    manner: Vector


class Engine:
    def __init__(self, config: LocalConfig, known: Mapping[str, Numbers] | None = None) -> None:
        """`known` is what an earlier run remembered. An answer's claims vary less than its wording does."""
        self.config = config
        self._known = known or {}
        self._loaded: dict[models.Model, Any] = {}
        self._embeddings = _Batcher(partial(self.load, "embedding"), self._embed, len)
        self._inferences = _Batcher(partial(self.load, "inference"), self._infer, _length)
        self._ranks = _Batcher(partial(self.load, "ranking"), self._rank, _length)

    def for_texts(self, *texts: str) -> "Engine":
        """The engine whose models suit the language of these texts."""
        return self._english if is_english(*texts) else self

    @cached_property
    def _english(self) -> "Engine":
        engine = Engine(self.config.for_english(), self._known)
        engine._loaded, engine._embeddings = self._loaded, self._embeddings
        return engine

    def load(self, role: models.Role) -> Any:
        """A failure is remembered too, so that each case does not try again."""
        model = self.config.model(role)
        if model not in self._loaded:
            try:
                self._loaded[model] = _open(model)
            except ScorerError as error:
                self._loaded[model] = str(error)
        if isinstance(self._loaded[model], str):
            raise ScorerError(self._loaded[model])
        return self._loaded[model]

    async def embed(self, texts: Sequence[str]) -> Vector:
        """One unit vector for each text, as the rows of an array."""
        import numpy

        return numpy.array(
            [found.meaning for found in await self._embeddings.ask([*map(well_formed, texts)])]
        )

    async def manners(self, texts: Sequence[str]) -> Vector:
        """One vector for each text, which tells the kinds of sentence apart better than `embed` does."""
        import numpy

        return numpy.array([found.manner for found in await self._embeddings.ask([*map(well_formed, texts)])])

    async def cosines(self, text: str, others: Sequence[str]) -> list[float]:
        vectors = await self.embed([text, *others])
        return [*map(float, vectors[1:] @ vectors[0])]

    async def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        """Whether each premise entails or contradicts its hypothesis."""
        found = await asyncio.gather(*(self._ask(self._inferences, "inference", pair) for pair in pairs))
        return [Inference(*numbers) for numbers in found]

    async def rank(self, question: str, passages: Sequence[str]) -> list[float]:
        """How well each passage answers the question, as logits."""
        found = await asyncio.gather(
            *(self._ask(self._ranks, "ranking", (question, own)) for own in passages)
        )
        return [logit for [logit] in found]

    async def remembered(self, inputs: object, compute: Callable[[], Awaitable[Numbers]]) -> Numbers:
        """What an earlier run computed from these inputs, or else what `compute` gives."""
        key = digest(inputs, 20)
        numbers = self._known.get(key) or [round(number, 5) for number in await compute()]
        USED.get({})[key] = numbers
        return numbers

    async def _ask(self, batcher: "_Batcher[Pair, Numbers]", role: models.Role, pair: Pair) -> Numbers:
        async def compute() -> Numbers:
            # The tokenizers refuse half a surrogate pair, which a bot that cuts its answer short can send.
            [numbers] = await batcher.ask([(well_formed(pair[0]), well_formed(pair[1]))])
            return numbers

        return await self.remembered([Path(self.config.model(role).name).name, pair], compute)

    def trim_caches(self) -> None:
        """Forget the oldest results. Call it between batches."""
        for engine in (self, self._english):
            for batcher in (engine._embeddings, engine._inferences, engine._ranks):
                batcher.trim()

    def _embed(self, texts: list[str]) -> list[_Embedding]:
        return [*map(_Embedding, *self.load("embedding").embed(texts))]

    def _infer(self, pairs: list[Pair]) -> list[Numbers]:
        import numpy

        model = self.load("inference")
        logits = model.classify(pairs)
        odds = numpy.exp(logits - logits.max(1, keepdims=True))
        columns = [model.labels.index(label) for label in Inference._fields]
        return [(row[columns] / row.sum()).tolist() for row in odds]

    def _rank(self, pairs: list[Pair]) -> list[Numbers]:
        return [row.tolist() for row in self.load("ranking").classify(pairs)]


def _open(model: models.Model) -> Any:
    """Only the default models have been measured in 8 bits."""
    from evaluator.checks.inference import compact, named

    return compact.load(model) if model in models.ALL else named.NamedModel(model)


class _Batcher(Generic[Input, Output]):
    """Collects the inputs of several coroutines for one call of a model, and caches the results."""

    def __init__(
        self,
        load: Callable[[], object],
        compute: Callable[[list[Input]], list[Output]],
        size: Callable[[Input], int],
    ) -> None:
        self._load = load
        self._compute = compute
        self._size = size
        self._wanted: dict[Input, None] = {}
        # For each input, its call and its place among that call's results.
        self._cache: OrderedDict[Input, tuple[Future[list[Output]], int]] = OrderedDict()

    async def ask(self, inputs: Sequence[Input]) -> list[Output]:
        while missing := [item for item in inputs if item not in self._cache]:
            self._wanted.update(dict.fromkeys(missing))
            # Let the other coroutines add their inputs. The first to resume starts them all.
            await asyncio.sleep(0)
            if self._wanted:
                self._flush()
        places = [self._cache[item] for item in inputs]
        for call, _ in places:
            if not call.done():
                await asyncio.shield(asyncio.wrap_future(call))
        return [call.result()[index] for call, index in places]

    def trim(self) -> None:
        while len(self._cache) > CACHE_SIZE:
            self._cache.popitem(last=False)

    def _flush(self) -> None:
        wanted, self._wanted = sorted(self._wanted, key=self._size), {}
        self._load()
        for inputs in self._calls(wanted):
            call = cores.start(partial(self._compute, inputs))
            self._cache.update((item, (call, index)) for index, item in enumerate(inputs))

    def _calls(self, wanted: list[Input]) -> Iterator[list[Input]]:
        call: list[Input] = []
        for item in wanted:
            size = self._size(item)
            if call and (size * len(call) > CALL_SIZE or size > PADDING * self._size(call[0]) + 20):
                yield call
                call = []
            call.append(item)
        yield call


def _length(pair: Pair) -> int:
    return sum(map(len, pair))
