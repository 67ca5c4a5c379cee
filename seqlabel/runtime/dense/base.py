"""The interface of an encoder, and the stored weights that it is built from."""

import copy
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.errors import Inconsistent, OptionError
from seqlabel.runtime.dense.layers import Linear
from seqlabel.store.model_data import ModelData


@dataclass(frozen=True, kw_only=True)
class Precision:
    """The option of those encoders that are worth running in 8 bits."""

    bits: int = 16  # of a weight, in prediction without torch

    def __post_init__(self) -> None:
        if self.bits not in (8, 16):
            raise OptionError(f"bits is {self.bits}; expected 8 or 16.")


class Weights:
    """Hands out a model's weights. Raises Inconsistent if they do not fit its recipe."""

    def __init__(self, data: ModelData) -> None:
        self._data, self._prefix = data, ""
        self._unused = set(data.weights)

    def take(self, name: str, *shape: int, dtype: type = np.float64) -> Floats:
        self._unused.discard(self._prefix + name)
        return self._data.weight(self._prefix + name, *shape, dtype=dtype)

    def within(self, module: str) -> "Weights":
        """Return the same weights, by their names within a module."""
        inner = copy.copy(self)
        vars(inner)["_prefix"] = f"{self._prefix}{module}."
        return inner

    def linear(
        self, name: str, inputs: int, outputs: int, activation: str = "identity", bits: int = 16
    ) -> Linear:
        weight = self.take(f"{name}.weight", outputs, inputs)
        return Linear(weight, self.take(f"{name}.bias", outputs), activation, bits)

    def check_all_used(self) -> None:
        if self._unused:
            raise Inconsistent(f"its recipe has no use for the weights {min(self._unused)}")


class Encoder(ABC):
    """A subclass is built from its options, the `Weights`, the input width and the tag count."""

    Options: ClassVar[type]
    width: int

    @abstractmethod
    def __call__(self, vectors: Floats, lengths: Ints) -> Floats:
        """Return each unit's state, [unit, width] or [unit, previous tag, width]."""

    def summarise(self, vectors: Floats, size: int, focus: int) -> Floats:
        """Return one state for each window of `size` units: by default, that of unit `focus`."""
        return self(vectors, np.full(len(vectors) // size, size))[focus::size]

    def last(self, states: Floats, offsets: Ints) -> Floats:
        """Return the state that has read the whole of each sequence."""
        return states[offsets[1:] - 1]
