"""The spec's `local` section."""

from evaluator.core.settings import Settings, Text


class LocalConfig(Settings):
    """The models behind the local scores: names on Hugging Face, or folders."""

    embedding: Text = "sentence-transformers/all-MiniLM-L6-v2"
    inference: Text = "cross-encoder/nli-deberta-v3-xsmall"
    ranking: Text = "cross-encoder/ms-marco-MiniLM-L6-v2"
