"""Turns the embedders' bags of ids into one vector for each unit."""

from collections.abc import Iterable

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats
from seqlabel.features.base import Bags, Feature
from seqlabel.runtime.dense import twin
from seqlabel.runtime.dense.base import Weights
from seqlabel.runtime.dense.layers import Linear


class SumPooling:
    """Pools a bag's vectors by their sum, by their mean, or in slots."""

    def __init__(self, feature: Feature, weights: Weights) -> None:
        options = feature.options
        self._pool = (kernel.native or twin).pool
        table = weights.take("vectors", feature.size, options.width, dtype=np.float16)
        self._table = np.ascontiguousarray(table)
        self._slots, self._is_mean = feature.width // options.width, options.pooling == "mean"

    def fill(self, bags: Bags, out: Floats, column: int) -> None:
        """Write each unit's vector into its row of `out`, from `column` on."""
        ids = np.ascontiguousarray(bags.ids, np.int32)
        offsets = np.ascontiguousarray(bags.offsets, np.int64)
        self._pool(self._table, ids, offsets, self._slots, self._is_mean, column, out)


class LstmPooling:
    """Reads a bag's vectors in their order with an LSTM, and keeps its last state."""

    def __init__(self, feature: Feature, weights: Weights) -> None:
        self._width = width = feature.width
        self._table = weights.take("vectors", feature.size, width, dtype=np.float16)
        self._of_input, self._feedback = (
            Linear(
                weights.take(f"lstm.weight_{kind}", 4 * width, width),
                weights.take(f"lstm.bias_{kind}", 4 * width),
            )
            for kind in ("ih", "hh")
        )

    def fill(self, bags: Bags, out: Floats, column: int) -> None:
        """Write each unit's vector into its row of `out`, from `column` on."""
        own, sizes = out[:, column : column + self._width], np.diff(bags.offsets).astype(np.int64)
        own[:] = 0
        if len(bags.ids):
            states = np.empty((len(bags.ids), self._width), np.float32)
            gates = self._of_input(self._table[bags.ids].astype(np.float32))
            self._feedback.recur(gates, sizes[sizes > 0], False, states)
            own[sizes > 0] = states[bags.offsets[1:][sizes > 0] - 1]


class Embeddings:
    """The embedders of a model, whose vectors stand side by side."""

    def __init__(self, features: Iterable[Feature], weights: Weights) -> None:
        self._poolings: list[tuple[SumPooling | LstmPooling, int]] = []
        self.width = 0
        for at, feature in enumerate(features):
            kind = LstmPooling if feature.options.pooling == "lstm" else SumPooling
            self._poolings.append((kind(feature, weights.within(f"embedders.{at}")), self.width))
            self.width += feature.width

    def __call__(self, bags: list[Bags]) -> Floats:
        """Return the units' vectors, given each embedder's bags."""
        out = np.empty((len(bags[0]), self.width), np.float32)
        for own, (pooling, column) in zip(bags, self._poolings, strict=True):
            pooling.fill(own, out, column)
        return out
