"""What every embedder offers."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from seqlabel.features import Feature


class Embedder(nn.Module):
    """A unit's vector is the sum or the mean of the vectors of its ids, or has a slot for each."""

    def __init__(self, feature: Feature) -> None:
        super().__init__()
        self.options = feature.options

    def forward(self, ids: Tensor, owners: Tensor, sequences: int, time: int) -> Tensor:
        """[sequence, time, width]. A unit that owns no id, such as padding, gets zeros."""
        options, units = self.options, sequences * time
        vectors = self.of_ids(ids, owners // time)
        places, slots = owners, options.slots if options.pooling == "slots" else 1
        if slots > 1:
            ranks = torch.arange(len(ids), device=ids.device) - torch.searchsorted(owners, owners)
            places = owners * slots + ranks.clamp(max=slots - 1)
        # On the CPU this trains several times as fast as embedding_bag.
        sums = vectors.new_zeros(units * slots, options.width).index_add_(0, places, vectors)
        if options.pooling == "mean":
            sums = sums / torch.bincount(owners, minlength=units).clamp(min=1)[:, None]
        return sums.view(sequences, time, -1)

    def of_ids(self, ids: Tensor, sequences: Tensor) -> Tensor:
        """[id, width], given the ids in their order, and the sequence of each."""
        raise NotImplementedError

    def at_own_rate(self) -> Iterable[nn.Parameter]:
        """The parameters for which the option `rate` holds."""
        return self.parameters()

    def stored(self) -> dict[str, Tensor]:
        """What a model file keeps in place of some of the parameters."""
        return {}

    def load_pretrained(self) -> None:
        """Called before training, unless that goes on from a model."""

    def settle(self) -> None:
        """Called once the weights are final, and on their device."""

    def _is_kept(self, ids: Tensor) -> Tensor:
        return torch.rand(ids.shape, device=ids.device) >= self.options.dropout
