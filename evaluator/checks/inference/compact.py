"""Making the compact file of a default model, once, from the model that sentence-transformers loads.

The file is about a quarter of the model's size in 32 bits. The image holds only these files.
"""

import contextlib
import gc
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from evaluator.checks.inference import int8, models
from evaluator.checks.inference.encoder import Encoder, Shape

# Raise the number with any change to what the files hold.
FOLDER = models.own_folder() / "compact-1"
# The rows of a vocabulary that are converted at a time, to save memory.
_ROWS = 2000
# No default model reads more.
_MAX_TOKENS = 512

Weights = Iterator[tuple[str, Tensor]]


def load(model: models.Model) -> Encoder:
    file = _file(model)
    with contextlib.suppress(Exception):  # Whatever is wrong with it, it is made again.
        return Encoder(_read(file))
    with torch.inference_mode():
        weights = dict(_weights(models.load(model, "auto")))
    gc.collect()  # The library's model and tokenizer take up to 1 GB.
    with contextlib.suppress(Exception):  # The folder may be read-only.
        FOLDER.mkdir(parents=True, exist_ok=True)
        save_file(weights, unfinished := file.with_suffix(f".{os.getpid()}"))
        unfinished.chmod(0o644)
        weights = _read(unfinished.replace(file))
    return Encoder(weights)


def _read(file: Path) -> dict[str, Tensor]:
    """Only the vocabulary stays mapped, so that the words that never occur take no memory."""
    rest = {name: tensor.clone() for name, tensor in load_file(file).items() if name != "words.weight"}
    return load_file(file) | rest


def _file(model: models.Model) -> Path:
    return FOLDER / f"{model.name.replace('/', '--')}.safetensors"


def _weights(loaded: Any) -> Weights:
    network = loaded.transformers_model
    config, body = network.config, network.base_model
    labels = models.labels(loaded) if body is not network else []
    activation = "tanh" if config.model_type == "xlm-roberta" else "gelu"
    sizes = config.num_hidden_layers, config.num_attention_heads, config.layer_norm_eps
    shape = Shape(*sizes, loaded.max_seq_length, labels, activation)
    yield "shape", _text(json.dumps(shape._asdict()))
    tokenizer = loaded.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    yield "tokenizer", _text(tokenizer.to_str())
    yield from _embeddings(body.embeddings)
    distances = None
    if config.model_type == "deberta-v2":
        distances = body.encoder.get_rel_embedding().float()
        buckets = body.encoder.get_rel_pos(torch.empty(1, shape.max_tokens, 1))[0]
        yield "distances", (buckets + len(distances) // 2).clamp(0, len(distances) - 1).short()
    for number, layer in enumerate(body.encoder.layer):
        yield from ((f"{number}.{name}", tensor) for name, tensor in _layer(layer, shape, distances))
    if labels:
        head = network.classifier
        yield from _floats("pool", getattr(head, "dense", None) or network.pooler.dense)
        yield from _floats("labels", getattr(head, "out_proj", head))


def _embeddings(embeddings: Any) -> Weights:
    words = embeddings.word_embeddings.weight
    rounded, scales = torch.empty_like(words, dtype=torch.int8), torch.empty(len(words))
    for start in range(0, len(words), _ROWS):
        rows = slice(start, start + _ROWS)
        rounded[rows], scales[rows] = int8.rounded(words[rows].float(), 127)
    yield from {"words.weight": rounded, "words.scale": scales}.items()
    yield from _floats("norm", embeddings.LayerNorm)
    if (positions := embeddings.position_embeddings) is not None:
        # RoBERTa counts positions from after its padding token.
        yield "positions", _copy(positions.weight[getattr(embeddings, "padding_idx", -1) + 1 :])
        yield "types", _copy(embeddings.token_type_embeddings.weight)


def _layer(layer: Any, shape: Shape, distances: Tensor | None) -> Weights:
    attention = layer.attention
    projections = [part for part in attention.self.children() if isinstance(part, torch.nn.Linear)]
    for name, parts in {
        "project": projections,  # Queries, keys and values.
        "merge": [attention.output.dense],
        "widen": [layer.intermediate.dense],
        "narrow": [layer.output.dense],
    }.items():
        weight, scale = int8.linear_weights(torch.cat([part.weight.float() for part in parts]))
        yield f"{name}.weight", weight
        yield f"{name}.scale", scale
        yield f"{name}.bias", torch.cat([part.bias.float() for part in parts])
    yield from _floats("first_norm", attention.output.LayerNorm)
    yield from _floats("second_norm", layer.output.LayerNorm)
    if distances is not None:
        projected = torch.stack([project.float()(distances) for project in projections[:2]])
        yield (
            "by_distance",
            projected.view(2, len(distances), shape.heads, -1).transpose(1, 2).half().contiguous(),
        )


def _floats(name: str, module: Any) -> Weights:
    yield f"{name}.weight", _copy(module.weight)
    yield f"{name}.bias", _copy(module.bias)


def _copy(weight: Tensor) -> Tensor:
    """The original would keep the whole of the model's file in memory."""
    return weight.to(torch.float32, copy=True)


def _text(text: str) -> Tensor:
    return torch.frombuffer(bytearray(text.encode()), dtype=torch.uint8)


if __name__ == "__main__":  # The image's build.
    for default in models.ALL:
        load(default)
        assert _file(default).is_file()
