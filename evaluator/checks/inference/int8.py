"""A linear layer with 8-bit weights and inputs.

A few of a model's features are far larger than the rest, which rounding would then turn into zeros. So
inputs and weights are first rotated alike. That evens them out, and leaves their product as it was.
Each row is scaled by itself, so that a text's result does not depend on the others in its batch.
"""

import contextlib
import math
from collections.abc import Callable
from functools import cache, reduce

import torch
from torch import Tensor

# On a CPU without VNNI, two products are added in 16 bits. Larger weights could overflow that.
MAX_WEIGHT = 63

# Inputs are unsigned. The half makes the conversion round to the nearest.
_ZERO, _OFFSET = 128, torch.tensor(128.5)


def rounded(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Whole numbers up to `limit`, and the scale of each row."""
    scale = rows.abs().amax(1).clamp_min(1e-12) / limit
    return (rows / scale[:, None]).round().to(torch.int8), scale


def linear_weights(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The weight and the scale that `Linear` takes."""
    return rounded(_rotated(weight, _rotation(min(weight.shape))), MAX_WEIGHT)


class Linear:
    def __init__(self, weight: Tensor, scale: Tensor, bias: Tensor) -> None:
        self._multiply = (_in_integers if _has_integer_kernel() else _in_floats)(weight, scale)
        self._bias = bias
        self._rotation = _rotation(min(weight.shape))

    def __call__(self, rows: Tensor) -> Tensor:
        rows = _rotated(rows, self._rotation)
        scale = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_min_(1e-12).div_(127)
        product = self._multiply(torch.addcmul(_OFFSET, rows, 1 / scale, out=rows).to(torch.uint8))
        return torch.addcmul(self._bias, product, scale, out=product)


@cache
def _rotation(width: int) -> Tensor:
    """A Hadamard matrix, for a sixth of the model's width. A larger one would take too long."""
    return reduce(torch.kron, [torch.tensor([[1.0, 1], [1, -1]]) / math.sqrt(2)] * int(math.log2(width / 6)))


def _rotated(rows: Tensor, rotation: Tensor) -> Tensor:
    return (rows.reshape(-1, len(rotation)) @ rotation).view(rows.shape)


def _in_integers(weight: Tensor, scale: Tensor) -> Callable[[Tensor], Tensor]:
    packed = torch.ops.onednn.qlinear_prepack(weight, None)
    weights = packed, scale, torch.zeros(len(weight), dtype=torch.long)
    output = 1.0, 0, torch.float32, "none", list[float](), ""
    return lambda rows: torch.ops.onednn.qlinear_pointwise(rows, 1.0, _ZERO, *weights, None, *output)


def _in_floats(weight: Tensor, scale: Tensor) -> Callable[[Tensor], Tensor]:
    """The same product, more slowly."""
    return lambda rows: (rows.float().sub_(_ZERO) @ weight.float().T).mul_(scale)


@cache
def _has_integer_kernel() -> bool:
    """torch has it only for some CPUs, and may change it in any release."""
    weights = torch.full((64, 64), MAX_WEIGHT, dtype=torch.int8), torch.ones(64)
    rows = torch.full((4, 64), 255, dtype=torch.uint8)
    with contextlib.suppress(RuntimeError, AttributeError):
        if torch.backends.cpu.get_cpu_capability().startswith("AVX"):
            return torch.equal(_in_integers(*weights)(rows), _in_floats(*weights)(rows))
    return False
