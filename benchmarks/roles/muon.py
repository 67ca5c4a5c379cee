"""The Muon optimiser (Jordan et al. 2024), which learns matrices in fewer steps than Adam.

Torch's own always multiplies in bfloat16, which is very slow on a processor that lacks it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

from seqlabel.training.optimisers import muon_step

_DECAY = 0.05


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in (each for each in group["params"] if each.grad is not None):
            mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
            muon_step(matrix, matrix.grad, mean, group["lr"], _DECAY)
