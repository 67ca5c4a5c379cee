"""The first layer of the teachers that read a frozen transformer's states."""

import torch
from torch import Tensor, nn

from benchmarks import precision
from seqlabel.arrays import Floats

WIDTH = 768  # of the states


class Projection(nn.Linear):
    """The layer through which a teacher reads the states. They are standardised first, since a
    few of their dimensions are far larger than the rest."""

    def __init__(self, width: int) -> None:
        super().__init__(WIDTH, width)
        self.register_buffer("mean", torch.zeros(WIDTH))
        self.register_buffer("scale", torch.ones(WIDTH))

    def fit(self, sample: Floats) -> None:
        rows = torch.tensor(sample).float()
        self.mean, self.scale = rows.mean(0), 0.5 / rows.std(0)

    def standardised(self, states: Tensor) -> Tensor:
        return states.float().sub_(self.mean).mul_(self.scale).to(precision.FAST)
