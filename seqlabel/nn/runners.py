"""Runs a stored network in torch, unfolded and unquantised."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import torch

from seqlabel.arrays import Bools, Floats, Ints, ranges, shapes_of
from seqlabel.features.base import Bags
from seqlabel.nn.batch import Batch, mask_of
from seqlabel.nn.devices import choose_device
from seqlabel.nn.networks import Network
from seqlabel.nn.networks.labeller import Labeller
from seqlabel.runtime.classifier import Classifier, own_scores
from seqlabel.runtime.tagger import Tagger
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units
from seqlabel.text.windows import WindowOptions

N = TypeVar("N", bound=Network)


def restored(kind: type[N], data: ModelData, outputs: Any, device: torch.device) -> N:
    """Ready to predict. Raises ValueError where the weights do not fit the recipe."""
    # Shapes alone, until the file's weights prove to have them. A plug-in may need values.
    with torch.device("cpu" if data.recipe.plug_ins else "meta"), torch.random.fork_rng([]):
        network = kind(data.recipe, data.features, outputs)
    if shapes_of(network.state_dict()) != shapes_of(data.weights):
        raise ValueError("its weights do not fit its recipe")
    with torch.random.fork_rng([]):  # the first weights are drawn only to be replaced
        network = kind(data.recipe, data.features, outputs)
    network.load_weights(data.weights)
    for embedder in network.to(device).embedders:
        embedder.settle()
    return network.eval()


def alike_in_length(lengths: Ints) -> list[Ints]:
    """Sequences within a factor of two share a batch, so padding at most doubles the work."""
    octaves = np.log2(lengths).astype(int)
    return [np.flatnonzero(octaves == octave) for octave in np.unique(octaves)]


class TorchNetwork:
    """One that labels units."""

    def __init__(self, data: ModelData, allowed_transitions: Bools, device: str) -> None:
        self.data = data
        self.device = choose_device(device)
        self.module = restored(Labeller, data, allowed_transitions, self.device)
        transitions = self.module.objective.legal_transitions()
        self.transitions = transitions.detach().cpu().double().numpy()

    def tagger(self) -> Tagger:
        return _Tagger(self)

    def classifier(self, options: WindowOptions) -> Classifier:
        return _Classifier(self, options)


class _Tagger(Tagger):
    def __init__(self, network: TorchNetwork) -> None:
        self.network = network
        self.data = network.data
        self.transitions = network.transitions
        self.has_probabilities = network.module.objective.is_likelihood

    def scores(self, units: Units) -> Floats:
        bags, starts, lengths = self.data.bags(units), units.offsets[:-1], units.lengths
        batches = alike_in_length(lengths)
        members = [ranges(starts[chosen], lengths[chosen]) for chosen in batches]
        scores = [
            self._batch_scores({name: bags[name].take(own) for name in bags}, lengths[chosen])
            for own, chosen in zip(members, batches, strict=True)
        ]
        return np.concatenate(scores)[np.argsort(np.concatenate(members))]

    def _batch_scores(self, bags: Mapping[str, Bags], lengths: Ints) -> Floats:
        batch = Batch.of(bags, lengths, self.network.device)
        with torch.inference_mode():
            scores = self.network.module(batch)
            return scores[mask_of(batch.lengths, scores.shape[1])].cpu().numpy()  # type: ignore[no-any-return]


class _Classifier(Classifier):
    def __init__(self, network: TorchNetwork, options: WindowOptions) -> None:
        super().__init__(network.data, options)
        self.network = network
        self.has_probabilities = network.module.objective.is_likelihood

    def scores(self, bags: Mapping[str, Bags], windows: int) -> Floats:
        batch = Batch.of(bags, np.full(windows, self.options.size), self.network.device)
        with torch.inference_mode():
            scores = self.network.module.classify(batch, self.options.focus)[:, 0].cpu().numpy()
        first: Floats = scores[:, -1] if scores.ndim == 3 else scores
        return first + own_scores(self.network.transitions)
