"""Runs any window network in NumPy, as it was trained: for those that cannot be folded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.features.base import Bags
from seqlabel.options import between, one_of, read_options
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units

ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0),
    "tanh": np.tanh,
    "hardtanh": lambda x: x.clip(-1, 1),
    "sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "gelu": lambda x: x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x))) / 2,
    "identity": lambda x: x,
}

_BLOCK = 1024  # windows that are put together at a time


@dataclass(frozen=True)
class FeedForward:
    """The options of the window network."""

    size: int = between(1, 255, default=5)  # an even window has one more unit before than after
    hidden: int = between(1, 4096, default=64)
    layers: int = between(0, 12, default=1)
    activation: str = one_of(ACTIVATIONS, default="relu")
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input

    @classmethod
    def of(cls, data: ModelData) -> "FeedForward":
        return read_options(cls, data.recipe.encoder.options, "encoder")


class Layers:
    """Feed-forward layers, by their names and widths, and a linear one to any `outputs`."""

    def __init__(
        self,
        data: ModelData,
        inputs: int,
        hidden: Sequence[tuple[str, int]],
        activation: str,
        outputs: int,
    ) -> None:
        self._steps = []
        self.width = inputs
        steps = [(name, width, activation) for name, width in hidden]
        for name, width, function in steps + [("output", outputs, "identity")] * bool(outputs):
            weights = data.weight(f"{name}.weight", width, self.width).T.astype(np.float32)
            bias = data.weight(f"{name}.bias", width).astype(np.float32)
            self._steps.append((weights, bias, ACTIVATIONS[function]))
            self.width = width

    def __len__(self) -> int:
        return len(self._steps)

    def __call__(self, values: Floats) -> Floats:
        for weights, bias, function in self._steps:
            values = function(values @ weights + bias)
        return values


class Dense:
    """Raises ValueError where the weights do not fit the recipe. With no `tags`, it is the encoder
    alone, and its scores are the encoder's vectors."""

    def __init__(self, data: ModelData, tags: int) -> None:
        self.data = data
        self.options = options = FeedForward.of(data)
        self.tables = {
            name: data.weight(
                f"embedders.{index}.vectors", feature.size, feature.options.width
            ).astype(np.float32)
            for index, (name, feature) in enumerate(data.features.items())
        }
        names = ["encoder.layer", *(f"encoder.deeper.{depth}" for depth in range(options.layers))]
        hidden = [(name, options.hidden) for name in names[: options.layers]]
        inputs = options.size * sum(feature.width for feature in data.features.values())
        self.layers = Layers(data, inputs, hidden, options.activation, tags)
        others = ("objective.",) if tags else ("head.", "output.")
        own = sum(not name.startswith(others) for name in data.weights)
        if own != len(self.tables) + 2 * len(self.layers):
            raise ValueError("its weights are not those of a window network")

    def embed(self, bags: Mapping[str, Bags]) -> Floats:
        """[unit, width]"""
        return np.hstack(
            [
                bags[name].pooled(self.tables[name], each.options.pooling, each.options.slots)
                for name, each in self.data.features.items()
            ]
        )

    def scores(self, vectors: Floats, windows: Ints) -> Floats:
        """[window, tag], where `windows` [window, place] numbers rows of `vectors`."""
        scores = np.empty((len(windows), self.layers.width))
        for start in range(0, len(windows), _BLOCK):
            block = windows[start : start + _BLOCK]
            scores[start : start + _BLOCK] = self.layers(vectors[block].reshape(len(block), -1))
        return scores

    def scores_of(self, units: Units) -> Floats:
        """[unit, tag], from the window round each."""
        size, own = self.options.size, self.embed(self.data.bags(units))
        if size == 1:
            return self.layers(own).astype(np.float64)
        # With zeros between the sequences, no window reaches from one into the next.
        places = spaced(units.lengths, size) + size
        vectors = np.zeros((places[-1] + size, own.shape[1]), own.dtype)
        vectors[places] = own
        return self.scores(vectors, places[:, None] + np.arange(size) - size // 2)


def spaced(lengths: Ints, gap: int) -> Ints:
    """The place of each unit, where `gap` places lie between each two sequences."""
    return np.arange(lengths.sum()) + np.repeat(np.arange(len(lengths)), lengths) * gap
