"""Whole networks: the embedders, an encoder from the table, and the scores of tags."""

from collections.abc import Mapping

import numpy as np

from seqlabel.arrays import Bools, Floats
from seqlabel.features.base import Bags
from seqlabel.runtime.dense.base import Encoder, Weights
from seqlabel.runtime.dense.convolution import Convolution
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


class Backbone:
    """The embedders and the encoder, with which every network begins."""

    def __init__(self, data: ModelData, weights: Weights, tags: int) -> None:
        self.data = data
        self._tables = [
            weights.take(f"embedders.{at}.vectors", each.size, each.options.width).astype(
                np.float32
            )
            for at, each in enumerate(data.features.values())
        ]
        kind, options = data.recipe.encoder.resolve(ENCODERS, "encoder")
        width = sum(feature.width for feature in data.features.values())
        self._encoder: Encoder = kind(options, weights, width, tags)

    def _embed(self, bags: Mapping[str, Bags]) -> Floats:
        pairs = zip(self.data.features.items(), self._tables, strict=True)
        return np.hstack(
            [
                bags[name].pooled(table, each.options.pooling, each.options.slots)
                for (name, each), table in pairs
            ]
        )

    def _encode(self, units: Units) -> Floats:
        return self._encoder(self._embed(self.data.bags(units)), units.lengths)


class DenseNetwork(Backbone):
    """Scores the tags of units. Raises ValueError where the weights do not fit the recipe."""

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
        return self._scores(self._encode(units))

    def window_scores(self, bags: Mapping[str, Bags], size: int, focus: int) -> Floats:
        """Return the scores [window, tag] of windows of `size` units, laid end to end."""
        scores = self._scores(self._encoder.summarise(self._embed(bags), size, focus))
        return scores[:, -1] if scores.ndim == 3 else scores  # a window has no tag before it

    def _scores(self, states: Floats) -> Floats:
        scores = self._output(states.reshape(-1, states.shape[-1])).reshape(*states.shape[:-1], -1)
        if scores.ndim == 3 and self._is_local:  # a softmax for each previous tag
            scores -= scores.max(2, keepdims=True)
            scores -= np.log(np.exp(scores).sum(2, keepdims=True))
        return scores
