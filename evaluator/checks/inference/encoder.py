"""Running a default model from its compact file, which `compact.py` writes.

The results are those of sentence-transformers, apart from rounding. This is faster for three reasons:
it multiplies in 8 bits, it pads no text, and it does not import transformers.
"""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from evaluator.checks.inference.int8 import Linear

_TOKENIZERS: dict[int, Tokenizer] = {}


class Shape(NamedTuple):
    layers: int
    heads: int
    # Of the layer norms.
    epsilon: float
    max_tokens: int
    # A classifier's outputs, and the name of the function before them.
    labels: list[str]
    activation: str


class Encoder:
    def __init__(self, weights: dict[str, Tensor]) -> None:
        """It takes out of `weights` what it keeps in another form."""
        self._shape = shape = Shape(**json.loads(weights["shape"].numpy().tobytes()))
        self.labels = shape.labels
        self._tokenizer = _tokenizer(weights.pop("tokenizer").numpy().tobytes())
        self._weights = weights
        self._layers = [_Layer(weights, f"{number}.", shape) for number in range(shape.layers)]

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> tuple[Any, Any]:
        """A unit vector for each text, and the mean of its tokens after two thirds of the layers."""
        rows, lengths = self._read(texts)
        split, means = 2 * len(self._layers) // 3, []
        for layers in (self._layers[:split], self._layers[split:]):
            for layer in layers:
                rows = layer(rows, lengths)
            means.append(torch.stack([own.mean(0) for own in torch.split(rows, lengths)]))
        return functional.normalize(means[1]).numpy(), means[0].numpy()

    @torch.inference_mode()
    def classify(self, pairs: Sequence[tuple[str, str]]) -> Any:
        """A row of logits for each pair."""
        rows, lengths = self._read(pairs)
        for layer in self._layers:
            rows = layer(rows, lengths, first_only=layer is self._layers[-1])
        weights, activation = self._weights, getattr(functional, self._shape.activation)
        pooled = activation(functional.linear(rows, weights["pool.weight"], weights["pool.bias"]))
        return functional.linear(pooled, weights["labels.weight"], weights["labels.bias"]).numpy()

    def _read(self, inputs: Sequence[str | tuple[str, str]]) -> tuple[Tensor, list[int]]:
        """One row for each token, input after input, and how many tokens each input has."""
        torch.set_num_threads(1)  # Each core has a call of its own.
        weights = self._weights
        encoded = [self._tokenizer.encode(*([item] if isinstance(item, str) else item)) for item in inputs]
        # The last token marks the end, so it stays.
        found = [[*zip(own.ids, own.type_ids, strict=True)] for own in encoded]
        found = [own[:-1][: self._shape.max_tokens - 1] + own[-1:] for own in found]
        tokens, types = torch.tensor([token for own in found for token in own]).T
        rows = weights["words.weight"][tokens] * weights["words.scale"][tokens, None]
        if "positions" in weights:
            rows += weights["positions"][torch.cat([torch.arange(len(own)) for own in found])]
            rows += weights["types"][types]
        return _normalize(rows, weights, "norm", self._shape), [*map(len, found)]


class _Layer:
    def __init__(self, weights: dict[str, Tensor], prefix: str, shape: Shape) -> None:
        self._weights = own = {
            name.removeprefix(prefix): weights.pop(name) for name in [*weights] if name.startswith(prefix)
        }
        self._shape = shape
        self._project, self._merge, self._widen, self._narrow = (
            Linear(own.pop(f"{name}.weight"), own[f"{name}.scale"], own[f"{name}.bias"])
            for name in ("project", "merge", "widen", "narrow")
        )
        # DeBERTa has a query and a key for each distance between two tokens.
        self._distances: Tensor | None = weights.get("distances")

    def __call__(self, rows: Tensor, lengths: list[int], first_only: bool = False) -> Tensor:
        """A classifier reads only the first token of each input from its last layer."""
        projected = self._project(rows).view(len(rows), 3, self._shape.heads, -1).permute(1, 2, 0, 3)
        attended = torch.cat([self._attend(*own) for own in torch.split(projected, lengths, 2)])
        if first_only:
            firsts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
            rows, attended = rows[firsts], attended[firsts]
        rows = _normalize(self._merge(attended).add_(rows), self._weights, "first_norm", self._shape)
        change = self._narrow(functional.gelu(self._widen(rows)))
        return _normalize(change.add_(rows), self._weights, "second_norm", self._shape)

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """For one input. Each argument has the dimensions head, token and feature."""
        heads, length, width = queries.shape
        scale, bias = 1 / math.sqrt(width), None
        if self._distances is not None:
            scale /= math.sqrt(3)
            distances = self._distances[:length, :length]
            used = slice(int(distances[0, -1]), int(distances[-1, 0]) + 1)
            index = (distances - used.start).long().expand(heads, -1, -1)
            by_query, by_key = self._weights["by_distance"][:, :, used].float().mT
            bias = (queries @ by_key).gather(2, index).add_((keys @ by_query).gather(2, index.mT).mT)
            bias = bias.mul_(scale)[None]
        attended = functional.scaled_dot_product_attention(
            queries[None], keys[None], values[None], bias, scale=scale
        )
        return attended[0].transpose(0, 1).flatten(1)


def _normalize(rows: Tensor, weights: Mapping[str, Tensor], name: str, shape: Shape) -> Tensor:
    return functional.layer_norm(
        rows, rows.shape[1:], weights[f"{name}.weight"], weights[f"{name}.bias"], shape.epsilon
    )


def _tokenizer(definition: bytes) -> Tokenizer:
    """Two of the models have the same one, which takes 250 MB."""
    if (key := hash(definition)) not in _TOKENIZERS:
        _TOKENIZERS[key] = Tokenizer.from_buffer(definition)
    return _TOKENIZERS[key]
