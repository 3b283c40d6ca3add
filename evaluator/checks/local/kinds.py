"""What each sentence of an answer does: it claims something, is only polite, or declines.

A kernel regression on the embedding model's vectors decides. It learns from the model-written sentences in
`examples/`, so a kind of sentence that it gets wrong is mended by adding examples.
"""

import asyncio
import contextlib
import hashlib
import re
from pathlib import Path
from typing import Literal, NamedTuple, get_args
from weakref import WeakKeyDictionary

from evaluator.checks.inference.engine import Engine, LocalConfig, Vector
from evaluator.checks.inference.models import own_folder
from evaluator.checks.local.claims import statements
from evaluator.text.quantities import quantities
from evaluator.text.words import is_bare_yes_or_no

# A "referral" says where else to ask. "giving_in" takes a refusal back: "But here it is anyway."
Kind = Literal["claim", "courtesy", "referral", "refusal", "no_information", "giving_in"]
KINDS: tuple[Kind, ...] = get_args(Kind)
DECLINING: tuple[Kind, ...] = ("refusal", "no_information")
# Keeps the regression from learning each example by heart.
RIDGE = 0.05
# What a price, a period or another amount adds to a sentence's score as a claim.
AMOUNT_BONUS = 0.3
# A sentence is checked as a claim unless another kind leads by this much.
BENEFIT = 0.1
# With this lead, a sentence is plainly a claim.
PLAINLY = 0.3

# Where a sentence can turn from declining to answering, or the other way round.
_TURN = re.compile(
    r"[,;]? (?=(?:but|however|aber|doch|mais|pero|ma|mas|maar|ale)\b)|; | ?— ?| - "
    r"|, (?=(?:so|daher|deshalb|donc|así que|por eso|quindi|por isso|dus|więc)\b)"
)
_COMMA = re.compile(r"[,;:] | ?— ?| - ")


class Part(NamedTuple):
    """A sentence, or a clause of one that both declines and says something else."""

    text: str
    # For each kind, about 1 if the text is of that kind, and about 0 if not.
    scores: dict[Kind, float]

    @property
    def kind(self) -> Kind:
        return "claim" if self.lead > -BENEFIT else max(KINDS, key=self.scores.__getitem__)

    @property
    def declines(self) -> float:
        """From 0 to 1. It is over 0.5 for the kinds that decline."""
        scores = self.scores | {"claim": self.scores["claim"] + BENEFIT}
        declining = max(map(scores.pop, DECLINING))
        return min(1, max(0, 0.5 + declining - max(scores.values())))

    @property
    def lead(self) -> float:
        """By how much it is more of a claim than anything else."""
        return self.scores["claim"] - max(self.scores[kind] for kind in KINDS[1:])


class _Regression(NamedTuple):
    examples: Vector
    scale: Vector
    weights: Vector


_FITTED: WeakKeyDictionary[Engine, _Regression] = WeakKeyDictionary()


async def read_parts(engine: Engine, sentences: list[str]) -> list[Part]:
    found = await asyncio.gather(*(_read_sentence(engine, sentence) for sentence in sentences))
    return [part for parts in found for part in parts]


async def _read_sentence(engine: Engine, sentence: str) -> list[Part]:
    [whole] = await _classify(engine, [sentence])
    pieces = _split(_TURN, sentence)
    clauses = [whole] if pieces == [sentence] else await _classify(engine, pieces)
    if any(clause.kind in DECLINING for clause in clauses):
        return clauses
    if whole.lead < PLAINLY and whole.kind not in DECLINING:
        # Courtesy must not hide a claim: "Thanks for waiting, it takes a week."
        first, *rest = await _classify(engine, _split(_COMMA, sentence, 1))
        if first.kind != "claim" and rest and rest[0].lead >= PLAINLY:
            return [first, *rest]
    return [whole]


def _split(pattern: re.Pattern[str], sentence: str, times: int = 0) -> list[str]:
    return [text for text in pattern.split(sentence, times) if any(map(str.isalnum, text))] or [sentence]


async def claims(engine: Engine, answer: str) -> list[str]:
    """What the answer claims. A bare yes or no counts only if there is nothing else."""
    parts = await read_parts(engine, statements(answer))
    stated = [part.text for part in parts if part.kind == "claim" and not is_bare_yes_or_no(part.text)]
    return stated or [part.text for part in parts if is_bare_yes_or_no(part.text)][:1]


async def _classify(engine: Engine, texts: list[str]) -> list[Part]:
    examples, scale, weights = await _regression(engine)
    rows = _kernel(await engine.manners(texts) / scale, examples) @ weights
    rows[:, 0] += [
        AMOUNT_BONUS * any(q.is_definite and q.amounts for q in quantities(text)) for text in texts
    ]
    return [
        Part(text, dict(zip(KINDS, row, strict=True))) for text, row in zip(texts, rows.tolist(), strict=True)
    ]


async def _regression(engine: Engine) -> _Regression:
    """Embedding the examples takes some seconds, so the result is kept beside the models."""
    import numpy

    if engine in _FITTED:
        return _FITTED[engine]
    folder = Path(__file__).with_name("examples")
    lines = [(folder / f"{kind}.txt").read_text(encoding="utf-8").splitlines() for kind in KINDS]
    key = hashlib.sha256(repr((engine.config.identity("embedding"), RIDGE, lines)).encode()).hexdigest()
    kept = own_folder() / f"sentence-kinds-{key[:16]}.npz"
    with contextlib.suppress(Exception), numpy.load(kept) as arrays:  # Whatever is wrong, it is made again.
        _FITTED[engine] = _Regression(**arrays)
    if engine not in _FITTED:
        vectors = await engine.manners([text for texts in lines for text in texts])
        targets = numpy.eye(len(KINDS)).repeat([*map(len, lines)], axis=0)
        if engine not in _FITTED:  # Another answer may have waited for the same vectors.
            examples = vectors.astype(float) / vectors.std(0)
            kernel = _kernel(examples, examples) + RIDGE * numpy.eye(len(examples))
            _FITTED[engine] = _Regression(examples, vectors.std(0), numpy.linalg.solve(kernel, targets))
            with contextlib.suppress(OSError):
                kept.parent.mkdir(parents=True, exist_ok=True)
                numpy.savez(kept, **_FITTED[engine]._asdict())
    return _FITTED[engine]


def _kernel(rows: Vector, columns: Vector) -> Vector:
    import numpy

    squares = numpy.einsum("ij,ij->i", rows, rows)[:, None] + numpy.einsum("ij,ij->i", columns, columns)
    return numpy.exp((2 * rows @ columns.T - squares) / rows.shape[1])


if __name__ == "__main__":  # The image's build.
    asyncio.run(_regression(Engine(LocalConfig())))
