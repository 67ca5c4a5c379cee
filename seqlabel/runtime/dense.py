"""Runs any window network in NumPy, as it was trained: for those that cannot be folded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.features.base import Bags
from seqlabel.options import between, one_of, read_options
from seqlabel.store.contents import Contents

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
    def of(cls, contents: Contents) -> "FeedForward":
        return read_options(cls, contents.recipe.encoder.options, "encoder")


class Dense:
    """Raises ValueError where the weights do not fit the recipe."""

    def __init__(self, contents: Contents, tags: int) -> None:
        def weight(name: str, *shape: int) -> Floats:
            return contents.weight(name, *shape).astype(np.float32)

        self.options = options = FeedForward.of(contents)
        self.tables = {
            name: weight(f"embedders.{index}.vectors", feature.size, feature.options.width)
            for index, (name, feature) in enumerate(contents.features.items())
        }
        names = ["encoder.layer", *(f"encoder.deeper.{depth}" for depth in range(options.layers))]
        names = [*names[: options.layers], "output"]
        self.pooling = {name: each.options for name, each in contents.features.items()}
        inputs = options.size * sum(feature.width for feature in contents.features.values())
        widths = [inputs, *[options.hidden] * options.layers, tags]
        self.layers = [
            (weight(f"{name}.weight", outputs, inputs).T, weight(f"{name}.bias", outputs))
            for name, inputs, outputs in zip(names, widths, widths[1:], strict=False)
        ]
        if sum(not name.startswith("objective.") for name in contents.weights) != len(
            self.tables
        ) + 2 * len(names):
            raise ValueError("its weights are not those of a window network")

    def embed(self, bags: Mapping[str, Bags]) -> Floats:
        """[unit, width]"""
        return np.hstack(
            [
                bags[name].pooled(self.tables[name], each.pooling, each.slots)
                for name, each in self.pooling.items()
            ]
        )

    def scores(self, vectors: Floats, windows: Ints) -> Floats:
        """[window, tag], where `windows` [window, place] numbers rows of `vectors`."""
        activation = ACTIVATIONS[self.options.activation]
        *hidden, (output, output_bias) = self.layers
        scores = np.empty((len(windows), len(output_bias)))
        for start in range(0, len(windows), _BLOCK):
            block = windows[start : start + _BLOCK]
            values = vectors[block].reshape(len(block), -1)
            for weights, bias in hidden:
                values = activation(values @ weights + bias)
            scores[start : start + _BLOCK] = values @ output + output_bias
        return scores
