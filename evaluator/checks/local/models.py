"""The sentence-transformers models behind the local scores."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from evaluator.core.errors import ScorerError, describe
from evaluator.core.text import well_formed

EMBEDDING = "sentence-transformers/all-MiniLM-L6-v2"
INFERENCE = "cross-encoder/nli-deberta-v3-xsmall"
RANKING = "cross-encoder/ms-marco-MiniLM-L6-v2"
ALL = (EMBEDDING, INFERENCE, RANKING)

# A numpy array; numpy comes with the `local` extra.
Vector = Any


@dataclass(frozen=True, slots=True)
class Inference:
    entailment: float
    contradiction: float


def load(name: str) -> Any:
    model = _load(name)
    if isinstance(model, Exception):
        raise ScorerError(
            f"Could not load the model {name}. The first run downloads it from huggingface.co; "
            f"without a connection, point HF_HOME at a folder that holds it. ({describe(model)})"
        )
    return model


@cache
def _load(name: str) -> Any:
    """The model, or the exception that loading raised, so that each case does not try again."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    try:
        from sentence_transformers import CrossEncoder, SentenceTransformer

        kind = SentenceTransformer if name == EMBEDDING else CrossEncoder
        try:
            # With the files on disk, the hub is not contacted at all.
            return kind(name, device="cpu", local_files_only=True)
        except (OSError, ValueError):
            return kind(name, device="cpu")
    except Exception as error:
        return error


def embed(texts: Sequence[str]) -> Vector:
    """One unit vector for each text, as the rows of an array."""
    return load(EMBEDDING).encode(
        [*map(well_formed, texts)], normalize_embeddings=True, show_progress_bar=False
    )


def infer(pairs: Sequence[tuple[str, str]]) -> list[Inference]:
    """Whether each premise entails or contradicts its hypothesis."""
    model = load(INFERENCE)
    column = {label.lower(): index for index, label in model.model.config.id2label.items()}
    rows = model.predict(_readable(pairs), apply_softmax=True, batch_size=8, show_progress_bar=False)
    return [Inference(float(row[column["entailment"]]), float(row[column["contradiction"]])) for row in rows]


def rank(question: str, passages: Sequence[str]) -> list[float]:
    """How well each passage answers the question, as logits."""
    pairs = _readable([(question, passage) for passage in passages])
    logits = load(RANKING).predict(pairs, activation_fn=lambda logit: logit, show_progress_bar=False)
    return [float(logit) for logit in logits]


def _readable(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """The tokenizers refuse half a surrogate pair, which a bot that cuts its answer short can send."""
    return [(well_formed(first), well_formed(second)) for first, second in pairs]
