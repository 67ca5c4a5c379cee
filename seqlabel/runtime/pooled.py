"""Runs a classifier or a ranker, which pools the states of a whole text, without torch."""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats, Ints, offsets_of
from seqlabel.errors import Inconsistent, OptionError
from seqlabel.options import between, one_of, read_options
from seqlabel.runtime.dense.base import Weights
from seqlabel.runtime.dense.network import Backbone
from seqlabel.runtime.dense.twin import ACTIVATIONS
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units


@dataclass(frozen=True)
class Pooling:
    """The options of the head, in classification and ranking."""

    pooling: str = one_of(("mean", "sum", "max", "last"), default="mean")
    layers: tuple[int, ...] = (128,)  # the width of each
    activation: str = one_of(ACTIVATIONS, default="tanh")
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input of each layer, and the output

    def __post_init__(self) -> None:
        if len(self.layers) > 12 or not all(1 <= width <= 4096 for width in self.layers):
            raise OptionError(
                f"layers is {list(self.layers)}; expected up to 12 widths from 1 to 4096."
            )


class PooledNetwork(Backbone):
    """Makes a vector of each text. Raises Inconsistent where the weights do not fit the recipe."""

    def __init__(self, data: ModelData, outputs: int) -> None:
        """With no `outputs` there is no output layer."""
        options, weights = read_options(Pooling, data.recipe.head, "head"), Weights(data)
        if data.recipe.encoder.kind == "tensor":
            raise Inconsistent("the tensor encoder scores tags, and its task has none")
        super().__init__(data, weights, 0)
        self._pooling, self.width = options.pooling, self._encoder.width
        self._head = []
        for depth, width in enumerate(options.layers):
            self._head.append(
                weights.linear(f"head.{depth}", self.width, width, options.activation)
            )
            self.width = width
        if outputs:
            self._head.append(weights.linear("output", self.width, outputs))
            self.width = outputs
        weights.check_all_used()

    def __call__(self, units: Units) -> Floats:
        """Return the vectors [sequence, width]."""
        vectors = self._in_groups(self._pool, self.data.bags(units), units.lengths)
        for layer in self._head:
            vectors = layer(vectors)
        return vectors

    def _pool(self, vectors: Floats, lengths: Ints) -> Floats:
        states, offsets = self._encoder(vectors, lengths), offsets_of(lengths)
        if self._pooling == "last":
            return self._encoder.last(states, offsets)
        if self._pooling == "max":
            return np.maximum.reduceat(states, offsets[:-1])
        sums = np.add.reduceat(states, offsets[:-1], dtype=np.float64)
        return (sums / lengths[:, None] if self._pooling == "mean" else sums).astype(np.float32)
