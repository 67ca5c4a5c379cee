"""Runs the stored networks of whole texts in torch."""

from collections.abc import Sequence

import numpy as np
import torch

from seqlabel.arrays import Floats, Ints
from seqlabel.nn import beam
from seqlabel.nn.batch import Batch, group_by_length
from seqlabel.nn.devices import choose_device
from seqlabel.nn.networks import Network
from seqlabel.nn.networks.pooled import Pooled
from seqlabel.nn.networks.translator import Translator
from seqlabel.nn.runners import load_network
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units


class PooledTorch:
    """A classifier or a ranker, with the interface of `runtime.pooled.PooledNetwork`."""

    def __init__(self, kind: type[Network], data: ModelData, outputs: int, device: str) -> None:
        self.data, self._device = data, choose_device(device)
        network = load_network(kind, data, outputs, self._device)
        assert isinstance(network, Pooled)
        self._network = network
        self.width = network.width

    def __call__(self, units: Units) -> Floats:
        """Return a vector for each text, [sequence, width]."""
        bags, vectors = self.data.bags(units), np.empty((len(units.lengths), self.width))
        with torch.inference_mode():
            for chosen in group_by_length(units.lengths):
                batch = Batch.of_sequences(bags, units.offsets, chosen, self._device)
                vectors[chosen] = self._network(batch).cpu().numpy()
        return vectors


class Ensemble:
    """One translator or several, which write the same `pieces`."""

    def __init__(self, members: Sequence[ModelData], pieces: int, device: str) -> None:
        self._members, self._device = members, choose_device(device)
        self._networks = [load_network(Translator, each, pieces, self._device) for each in members]

    def search(self, sources: Sequence[Units], limits: Ints, width: int) -> list[list[int]]:
        """Return each translation's pieces. `sources` are the texts as each member reads them."""
        batches = [
            Batch.of(member.bags(units), units.lengths, self._device)
            for member, units in zip(self._members, sources, strict=True)
        ]
        with torch.inference_mode():
            longest = torch.from_numpy(limits).to(self._device)
            return beam.search(self._networks, batches, longest, width)
