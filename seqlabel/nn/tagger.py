"""Runs a stored network in torch, unfolded and unquantised."""

import numpy as np
import torch

from seqlabel.arrays import Bools, Floats, Ints, offsets_of, ranges
from seqlabel.nn.batch import Batch, mask_of
from seqlabel.nn.network import Network, choose_device
from seqlabel.runtime.tagger import Tagger
from seqlabel.store.contents import Contents


class TorchTagger(Tagger):
    def __init__(self, contents: Contents, allowed_transitions: Bools, device: str) -> None:
        self.contents = contents
        self.transitions = contents.transitions(allowed_transitions)
        self.device = choose_device(device)
        with torch.random.fork_rng([]):  # the first weights are drawn only to be replaced
            self.network = Network(contents.recipe, contents.features, allowed_transitions)
        self.network.load_weights(contents.weights)
        self.network.to(self.device).eval()

    def scores(self, raw: Ints, lengths: Ints) -> Floats:
        scores = np.empty((len(raw), len(self.transitions) - 1))
        starts = offsets_of(lengths)[:-1]
        # Sequences within a factor of two share a batch, so padding at most doubles the work.
        octaves = np.log2(lengths).astype(int)
        for octave in np.unique(octaves):
            chosen = octaves == octave
            units = ranges(starts[chosen], lengths[chosen])
            scores[units] = self._batch_scores(raw[units], lengths[chosen])
        return scores

    def _batch_scores(self, raw: Ints, lengths: Ints) -> Floats:
        units = self.contents.normaliser.units(raw, lengths)
        bags = {name: feature.encode(units) for name, feature in self.contents.features.items()}
        batch = Batch.of(bags, lengths, self.device)
        with torch.inference_mode():
            scores = self.network(batch)
            return scores[mask_of(batch.lengths, scores.shape[1])].cpu().numpy()  # type: ignore[no-any-return]
