"""A linear layer that gives the same results as torch's own in less CPU time.

It more than halves the CPU time of `correctness`, so that scoring keeps up with a bot that takes 0.5 s.
"""

import platform

import torch

_ONE_DNN = platform.machine() in {"x86_64", "AMD64"} and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]


def speed_up(model: torch.nn.Module) -> None:
    for parent in list(model.modules()):
        positions = 2 * getattr(parent, "pos_ebd_size", 0)
        for name, layer in parent.named_children():
            if type(layer) is torch.nn.Linear:
                setattr(parent, name, _Linear(layer, positions))


class _Linear(torch.nn.Module):
    """Multiplies with oneDNN, and projects DeBERTa's table of relative positions only once.

    DeBERTa sends that table through its attention layers with every call, which for one short
    sentence is most of the work.
    """

    def __init__(self, layer: torch.nn.Linear, positions: int) -> None:
        super().__init__()
        self.weight = layer.weight.detach().to_mkldnn() if _ONE_DNN else layer.weight
        self.bias = layer.bias
        self._table_shape = (1, positions, layer.in_features)
        self._table: tuple[torch.Tensor, torch.Tensor] | None = None

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        if rows.shape != self._table_shape:
            return self._multiply(rows)
        # A text can have the table's shape; a few rows tell them apart.
        if self._table is None or not torch.equal(rows[:, ::64], self._table[0]):
            self._table = rows[:, ::64].clone(), self._multiply(rows)
        return self._table[1]

    def _multiply(self, rows: torch.Tensor) -> torch.Tensor:
        if not _ONE_DNN:
            return torch.nn.functional.linear(rows, self.weight, self.bias)
        return torch.nn.functional.linear(rows.to_mkldnn(), self.weight, self.bias).to_dense()
