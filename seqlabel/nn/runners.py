"""Runs a stored network in torch, unfolded and unquantised."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import torch

from seqlabel.arrays import Bools, Floats, ranges, shapes_of
from seqlabel.errors import Inconsistent
from seqlabel.features.base import Bags
from seqlabel.nn.batch import Batch, group_by_length, mask_of
from seqlabel.nn.devices import choose_device
from seqlabel.nn.networks import Network
from seqlabel.nn.networks.labeller import Labeller
from seqlabel.nn.networks.roles import RoleLabeller
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units

N = TypeVar("N", bound=Network)


def load_network(kind: type[N], data: ModelData, outputs: Any, device: torch.device) -> N:
    """Build a network that is ready to predict. Raises Inconsistent if the weights do not fit."""
    # Shapes alone, until the file's weights prove to have them. A plug-in may need values.
    with torch.device("cpu" if data.recipe.plug_ins else "meta"), torch.random.fork_rng([]):
        network = kind(data.recipe, data.features, outputs)
    if shapes_of(network.state_dict()) != shapes_of(data.weights):
        raise Inconsistent("its weights do not fit its recipe")
    with torch.random.fork_rng([]):  # the first weights are drawn only to be replaced
        network = kind(data.recipe, data.features, outputs)
    network.load_weights(data.weights)
    for embedder in network.to(device).embedders:
        embedder.settle()
    return network.eval()


class TorchNetwork:
    """Scores the tags of units, with the interface of `runtime.dense.network.DenseNetwork`."""

    def __init__(self, data: ModelData, allowed_transitions: Bools, device: str) -> None:
        self.data = data
        self._device = choose_device(device)
        kind: type[Labeller] = RoleLabeller if data.recipe.head else Labeller
        self._module = load_network(kind, data, allowed_transitions, self._device)
        objective = self._module.objective
        self.transitions = objective.legal_transitions().detach().cpu().double().numpy()
        self.has_probabilities = objective.is_likelihood

    @torch.inference_mode()
    def scores(self, units: Units) -> Floats:
        bags, offsets, lengths = self.data.bags(units), units.offsets, units.lengths
        scores, places = [], []
        for chosen in group_by_length(lengths):
            batch = Batch.of_sequences(bags, offsets, chosen, self._device)
            scores.append(self._module(batch)[mask_of(batch.lengths, batch.time)].cpu().numpy())
            places.append(ranges(offsets[chosen], lengths[chosen]))
        return np.concatenate(scores)[np.argsort(np.concatenate(places))]

    @torch.inference_mode()
    def window_scores(self, bags: Mapping[str, Bags], size: int, focus: int) -> Floats:
        windows = len(next(iter(bags.values()))) // size
        batch = Batch.of(bags, np.full(windows, size), self._device)
        scores: Floats = self._module.classify(batch, focus)[:, 0].cpu().numpy()
        return scores[:, -1] if scores.ndim == 3 else scores
