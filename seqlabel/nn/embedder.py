"""Turns a feature's bags of ids into vectors."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel.features import Feature


class Embedder(nn.Module):
    """A unit's vector is the sum of the vectors of its ids."""

    def __init__(self, feature: Feature) -> None:
        super().__init__()
        self.width = feature.options.width
        self.dropout = feature.options.dropout
        self.vectors = nn.Parameter(0.1 * torch.randn(feature.size, self.width))

    def forward(self, ids: Tensor, offsets: Tensor) -> Tensor:
        if self.training and self.dropout:
            ids = ids * (torch.rand(ids.shape, device=ids.device) >= self.dropout)  # 0 is UNKNOWN
        # [bag, width]
        return functional.embedding_bag(
            ids, self.vectors, offsets, mode="sum", include_last_offset=True
        )
