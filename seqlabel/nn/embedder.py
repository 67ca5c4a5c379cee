"""Turns a feature's bags of ids into vectors."""

import torch
from torch import Tensor, nn

from seqlabel.features import Feature


class Embedder(nn.Module):
    """A unit's vector is the sum of the vectors of its ids."""

    def __init__(self, feature: Feature) -> None:
        super().__init__()
        self.width = feature.options.width
        self.dropout = feature.options.dropout
        self.vectors = nn.Parameter(0.1 * torch.randn(feature.size, self.width))

    def forward(self, ids: Tensor, owners: Tensor, units: int) -> Tensor:
        """[unit, width]. A unit that owns no id, such as padding, gets zeros."""
        if self.training and self.dropout:
            ids = ids * (torch.rand(ids.shape, device=ids.device) >= self.dropout)  # 0 is UNKNOWN
        # On the CPU this trains several times as fast as embedding_bag.
        sums = self.vectors.new_zeros(units, self.width)
        return sums.index_add_(0, owners, self.vectors.index_select(0, ids))
