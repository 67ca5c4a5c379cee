"""Whole networks: the embedders, an encoder from the table, and the scores of tags."""

import itertools
from collections.abc import Callable, Mapping

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.features.base import Bags
from seqlabel.runtime.dense.base import Encoder, Weights
from seqlabel.runtime.dense.convolution import Convolution
from seqlabel.runtime.dense.embeddings import Embeddings
from seqlabel.runtime.dense.recurrent import BiLstm, Lstm, Rnn
from seqlabel.runtime.dense.tensor import TensorNetwork
from seqlabel.runtime.dense.window import Window
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units

ENCODERS: dict[str, type[Encoder]] = {
    "window": Window,
    "conv": Convolution,
    "rnn": Rnn,
    "lstm": Lstm,
    "bilstm": BiLstm,
    "tensor": TensorNetwork,
}

_GROUP = 1 << 10  # about so many units go through the layers together, and stay in the cache


class Backbone:
    """The embedders and the encoder, with which every network begins."""

    def __init__(self, data: ModelData, weights: Weights, tags: int) -> None:
        self.data = data
        self._embeddings = Embeddings(data.features.values(), weights)
        kind, options = data.recipe.encoder.resolve(ENCODERS, "encoder")
        self._encoder: Encoder = kind(options, weights, self._embeddings.width, tags)

    def _in_groups(
        self, run: Callable[[Floats, Ints], Floats], bags: Mapping[str, Bags], lengths: Ints
    ) -> Floats:
        """Embed the units, and join the results of `run(vectors, lengths)` on groups of them."""
        vectors = self._embeddings([bags[name] for name in self.data.features])
        lengths = np.ascontiguousarray(lengths, np.int64)
        if len(vectors) <= _GROUP:
            return run(vectors, lengths)
        offsets = offsets_of(lengths)
        cuts = np.unique(offsets.searchsorted([*range(0, len(vectors), _GROUP), len(vectors)]))
        groups = itertools.pairwise(cuts)
        return np.concatenate(
            [run(vectors[offsets[a] : offsets[b]], lengths[a:b]) for a, b in groups]
        )


class DenseNetwork(Backbone):
    """Scores the tags of units. Raises Inconsistent where the weights do not fit the recipe."""

    def __init__(self, data: ModelData, allowed_transitions: Bools) -> None:
        weights, tags = Weights(data), len(allowed_transitions) - 1
        super().__init__(data, weights, tags)
        self._output = weights.linear("output", self._encoder.width, tags)
        self.transitions = data.transitions(allowed_transitions)
        self.has_probabilities = data.has_probabilities
        self._is_local = data.recipe.objective.kind == "softmax"
        if not self._is_local:
            weights.take("objective.transitions", tags + 1, tags + 1)
        weights.check_all_used()

    def scores(self, units: Units) -> Floats:
        """Return the scores [unit, tag], or for edges [unit, previous tag, tag]."""

        def run(vectors: Floats, lengths: Ints) -> Floats:
            return self._scores(self._encoder(vectors, lengths))

        return self._in_groups(run, self.data.bags(units), units.lengths)

    def window_scores(self, bags: Mapping[str, Bags], size: int, focus: int) -> Floats:
        """Return the scores [window, tag] of windows of `size` units, laid end to end."""

        def run(vectors: Floats, lengths: Ints) -> Floats:
            return self._scores(self._encoder.summarise(vectors, size, focus))

        windows = len(next(iter(bags.values()))) // size
        scores = self._in_groups(run, bags, np.full(windows, size))
        return scores[:, -1] if scores.ndim == 3 else scores  # a window has no tag before it

    def _scores(self, states: Floats) -> Floats:
        scores = self._output(states.reshape(-1, states.shape[-1])).reshape(*states.shape[:-1], -1)
        if scores.ndim == 3 and self._is_local:  # a softmax for each previous tag
            scores -= scores.max(2, keepdims=True)
            scores -= np.log(np.exp(scores).sum(2, keepdims=True))
        return scores
