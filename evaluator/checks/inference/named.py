"""Running a model that the spec names, as sentence-transformers does."""

import threading
from collections.abc import Sequence
from typing import Any

import torch

from evaluator.checks.inference import cores, models


class NamedModel:
    def __init__(self, model: models.Model) -> None:
        self._model = models.load(model)
        self.labels = [] if model.role == "embedding" else models.labels(self._model)
        # The library is not made for several threads, so one call at a time gets all the cores.
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> tuple[Any, Any]:
        """A unit vector for each text, and the mean of its tokens after two thirds of the layers."""
        model = self._model
        with self._lock, torch.inference_mode():
            torch.set_num_threads(cores.allowed())
            output = model(model.preprocess(texts, prompt=model.prompts.get(model.default_prompt_name)))
        meanings = manners = torch.nn.functional.normalize(output["sentence_embedding"])
        if layers := output.get("all_layer_embeddings"):  # A static model has no layers.
            mask = output["attention_mask"].unsqueeze(-1)
            manners = (layers[2 * len(layers) // 3] * mask).sum(1) / mask.sum(1)
        return meanings.numpy(), manners.numpy()

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Any:
        """A row of logits for each pair."""
        with self._lock:
            torch.set_num_threads(cores.allowed())
            logits = self._model.predict(pairs, activation_fn=lambda logits: logits, show_progress_bar=False)
        return logits.reshape(len(pairs), -1)
