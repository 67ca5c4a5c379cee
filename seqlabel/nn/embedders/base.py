"""The base class of embedders."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from seqlabel.features import Feature


class Embedder(nn.Module):
    """Pools the vectors of a unit's ids: by their sum or mean, in slots, or through an LSTM."""

    def __init__(self, feature: Feature) -> None:
        super().__init__()
        self.options = feature.options
        if self.options.pooling == "lstm":
            self.lstm = nn.LSTMCell(self.options.width, self.options.width)

    def forward(self, ids: Tensor, owners: Tensor, sequences: int, time: int) -> Tensor:
        """Return vectors [sequence, time, width]. A unit with no id, as in padding, gets zeros."""
        options, units = self.options, sequences * time
        if options.pooling == "lstm":
            vectors = self.sums(ids, owners, time, torch.arange(len(ids)).to(ids), len(ids))
            return self._last_states(vectors, owners, units).view(sequences, time, -1)
        places, slots = owners, options.slots if options.pooling == "slots" else 1
        if slots > 1:
            ranks = torch.arange(len(ids), device=ids.device) - torch.searchsorted(owners, owners)
            places = owners * slots + ranks.clamp(max=slots - 1)
        sums = self.sums(ids, owners, time, places, units * slots)
        if options.pooling == "mean":
            sums = sums / torch.bincount(owners, minlength=units).clamp(min=1)[:, None]
        return sums.view(sequences, time, -1)

    def sums(self, ids: Tensor, owners: Tensor, time: int, places: Tensor, count: int) -> Tensor:
        """Return [count, width], where the vector of each id is added to the row of its place."""
        vectors = self.of_ids(ids, owners // time)
        return vectors.new_zeros(count, self.options.width).index_add_(0, places, vectors)

    def of_ids(self, ids: Tensor, sequences: Tensor) -> Tensor:
        """Return vectors [id, width], given the ids in their order, and the sequence of each."""
        raise NotImplementedError

    def at_own_rate(self) -> Iterable[nn.Parameter]:
        """Return the parameters whose learning rate the option `rate` multiplies."""
        return self.parameters()

    def stored(self) -> dict[str, Tensor]:
        """Return the tensors that a model file keeps in place of some of the parameters."""
        return {}

    def load_pretrained(self) -> None:
        """Load pre-trained weights. Training calls this unless it starts from a model."""

    def settle(self) -> None:
        """Prepare for prediction, once the weights are final and on their device."""

    def _last_states(self, vectors: Tensor, owners: Tensor, units: int) -> Tensor:
        """Return the LSTM's state after each unit's vectors, [unit, width]. With the fullest bags
        first, the bags that still have an id left are a slice, so nothing is padded."""
        sizes = torch.bincount(owners, minlength=units)
        order = sizes.argsort(descending=True, stable=True)
        firsts = (sizes.cumsum(0) - sizes)[order]
        state = cell = vectors.new_zeros(units, self.options.width)
        finished = []
        for rank, count in enumerate((units - sizes.bincount().cumsum(0)[:-1]).tolist()):
            finished.append(state[count:])
            state, cell = self.lstm(vectors[firsts[:count] + rank], (state[:count], cell[:count]))
        return torch.cat([state, *reversed(finished)])[order.argsort()]

    def _is_kept(self, ids: Tensor) -> Tensor:
        return torch.rand(ids.shape, device=ids.device) >= self.options.dropout
