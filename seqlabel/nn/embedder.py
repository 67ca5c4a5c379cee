"""Turns a feature's bags of ids into vectors."""

import torch
from torch import Tensor, nn

from seqlabel.arrays import Floats, Ints
from seqlabel.features import Feature


class Embedder(nn.Module):
    """A unit's vector is the sum or the mean of the vectors of its ids, or has a slot for each."""

    start: Tensor | None
    rows: Tensor

    def __init__(self, feature: Feature) -> None:
        super().__init__()
        self.options = feature.options
        self.vectors = nn.Parameter(0.1 * torch.randn(feature.size, self.options.width))
        self.register_buffer("start", None, persistent=False)

    def start_from(self, start: Floats, tuned: Ints) -> None:
        """From now on `vectors` are only the changes to the ids `tuned`. So training spends no time
        on the others, and weight decay draws towards the start. A row of NaN starts at random."""
        table = torch.tensor(start, dtype=torch.float32)
        is_new = table.isnan()
        self.start = table.masked_fill(is_new, 0)
        self.vectors = nn.Parameter(
            (self.vectors.detach() * is_new)[torch.from_numpy(tuned).long()]
        )
        rows = torch.full((len(table),), -1)
        rows[torch.from_numpy(tuned).long()] = torch.arange(len(tuned))
        self.register_buffer("rows", rows, persistent=False)

    def table(self) -> Tensor:
        """[id, width]"""
        if self.start is None:
            return self.vectors
        return self._look_up(torch.arange(len(self.start), device=self.start.device))

    def forward(self, ids: Tensor, owners: Tensor, units: int) -> Tensor:
        """[unit, width]. A unit that owns no id, such as padding, gets zeros."""
        options = self.options
        if self.training and options.dropout:
            ids = ids * (
                torch.rand(ids.shape, device=ids.device) >= options.dropout
            )  # 0 is UNKNOWN
        places, slots = owners, options.slots if options.pooling == "slots" else 1
        if slots > 1:
            ranks = torch.arange(len(ids), device=ids.device) - torch.searchsorted(owners, owners)
            places = owners * slots + ranks.clamp(max=slots - 1)
        # On the CPU this trains several times as fast as embedding_bag.
        sums = self.vectors.new_zeros(units * slots, options.width)
        sums = sums.index_add_(0, places, self._look_up(ids))
        if options.pooling == "mean":
            return sums / torch.bincount(owners, minlength=units).clamp(min=1)[:, None]
        return sums.view(units, -1)

    def _look_up(self, ids: Tensor) -> Tensor:
        if self.start is None:
            return self.vectors.index_select(0, ids)
        rows = self.rows[ids]
        changes = self.vectors.index_select(0, rows.clamp(min=0)) * (rows >= 0)[:, None]
        return self.start.index_select(0, ids) + changes
