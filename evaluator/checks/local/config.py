"""The spec's `local` section."""

from pathlib import Path
from typing import Self

from evaluator.checks.local import models
from evaluator.core.settings import Settings, Text


class LocalConfig(Settings):
    """The models behind the local scores: names on Hugging Face, or folders."""

    embedding: Text = models.EMBEDDING.name
    """A sentence-transformers model that turns a text into a vector."""
    inference: Text = models.INFERENCE.name
    """A classifier that tells entailment from contradiction."""
    ranking: Text = models.RANKING.name
    """A cross-encoder that rates how well a passage answers a question."""

    def model(self, role: models.Role) -> models.Model:
        return models.Model(role, getattr(self, role))

    def within(self, folder: Path) -> Self:
        """The same models, with those that are folders taken as relative to `folder`."""
        paths = {role: folder / name for role, name in self}
        return self.model_copy(update={role: str(path) for role, path in paths.items() if path.is_dir()})
