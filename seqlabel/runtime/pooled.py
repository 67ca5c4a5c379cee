"""Runs a window network that pools a whole text, in NumPy."""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.errors import OptionError
from seqlabel.options import between, one_of, read_options
from seqlabel.runtime.dense import ACTIVATIONS, Dense, Layers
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


class PooledWindow:
    """Raises ValueError where the weights do not fit the recipe."""

    def __init__(self, data: ModelData, outputs: int) -> None:
        options = read_options(Pooling, data.recipe.head, "head")
        self._pooling = options.pooling
        self._encoder = Dense(data, 0)
        hidden = [(f"head.{depth}", width) for depth, width in enumerate(options.layers)]
        inputs = self._encoder.layers.width
        self._head = Layers(data, inputs, hidden, options.activation, outputs)
        own = sum(name.startswith(("head.", "output.")) for name in data.weights)
        if own != 2 * len(self._head):
            raise ValueError("its weights are not those of its head")
        self.width = self._head.width

    def __call__(self, units: Units) -> Floats:
        """[sequence, width]"""
        states, starts = self._encoder.scores_of(units), units.offsets[:-1]
        if self._pooling == "last":
            return self._head(states[units.offsets[1:] - 1])
        pooled = (np.maximum if self._pooling == "max" else np.add).reduceat(states, starts)
        return self._head(pooled / units.lengths[:, None] if self._pooling == "mean" else pooled)
