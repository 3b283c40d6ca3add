"""Fetching and loading the models. The image's build runs this early, so it imports little."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from evaluator.core.errors import ScorerError, describe
from evaluator.core.text import one_line

# The keys of the spec's `local` section.
Role = Literal["embedding", "inference", "ranking"]


class Model(NamedTuple):
    role: Role
    # A name on Hugging Face, or a folder.
    name: str


EMBEDDING = Model("embedding", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
INFERENCE = Model("inference", "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7")
RANKING = Model("ranking", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1")
# For English text. The multilingual models overlook more of its small changes, such as "before" for "after".
ENGLISH = (
    Model("inference", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"),
    Model("ranking", "cross-encoder/qnli-electra-base"),
)
ALL = (EMBEDDING, INFERENCE, RANKING, *ENGLISH)

_WANTED: dict[Role, str] = {
    "embedding": f"a sentence-transformers embedding model, such as {EMBEDDING.name}",
    "inference": f"a classifier with the labels entailment and contradiction, such as {INFERENCE.name}",
    "ranking": f"a cross-encoder that gives one score, such as {RANKING.name}",
}


def load(model: Model, dtype: str = "float32") -> Any:
    """The model, downloaded first if it is not on disk. Half precision would be slow on a CPU."""
    _silence_libraries()
    try:
        loaded = _open(model, dtype)
    except Exception as error:
        raise ScorerError(
            f"Could not load the model {model.name}. Check that `local.{model.role}` names a folder or a "
            "model on huggingface.co. The first run downloads it; without a connection, point HF_HOME at "
            f"a folder that holds it. ({one_line(describe(error), 200)})"
        ) from error
    if not _fits_role(model, loaded):
        raise ScorerError(
            f"The model {model.name} is of the wrong kind. Set `local.{model.role}` to {_WANTED[model.role]}."
        )
    if model == EMBEDDING:
        loaded.max_seq_length = 256  # Its own setting would cut off the end of a chunk.
    return loaded.eval()


def own_folder() -> Path:
    """For what is made from the models once. It is beside the downloaded ones."""
    _silence_libraries()
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "chatbot-evaluator")


def _silence_libraries() -> None:
    """They read these variables when they are imported."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def _open(model: Model, dtype: str) -> Any:
    from sentence_transformers import CrossEncoder, SentenceTransformer

    kind: Callable[..., Any] = SentenceTransformer if model.role == "embedding" else CrossEncoder
    options = {"device": "cpu", "model_kwargs": {"dtype": dtype}}
    if model.role == "embedding":
        options["config_kwargs"] = {"output_hidden_states": True}
    try:
        # With the files on disk, the hub is not contacted at all.
        return _require_tokenizer(kind(model.name, local_files_only=True, **options))
    except Exception:  # A download that was interrupted fails in many ways.
        if Path(model.name).exists():
            raise
        return _require_tokenizer(kind(model.name, **options))


def _require_tokenizer(loaded: Any) -> Any:
    """Without its tokenizer's files a model loads all the same, and reads every word as unknown."""
    if len(loaded.tokenizer.get_vocab()) < 100:
        raise FileNotFoundError("the tokenizer's files are missing")
    return loaded


def _fits_role(model: Model, loaded: Any) -> bool:
    """The library would put a random head on a model that lacks one, and go on to score with it."""
    from sentence_transformers.util import is_sentence_transformer_model

    config = next((part.config for part in loaded.modules() if hasattr(part, "base_model_prefix")), None)
    architectures = getattr(config, "architectures", None) or ()
    classifies = any(name.endswith("ForSequenceClassification") for name in architectures)
    if model.role == "embedding":
        return not classifies and is_sentence_transformer_model(model.name, local_files_only=True)
    if model.role == "ranking":
        return classifies and len(labels(loaded)) == 1
    return classifies and {"entailment", "contradiction"} <= set(labels(loaded))


def labels(classifier: Any) -> list[str]:
    """The names of a cross-encoder's outputs, in their order."""
    return [label.lower() for _, label in sorted(classifier.model.config.id2label.items())]
