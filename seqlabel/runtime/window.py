"""Taggers for window networks. Folded ones give the same scores on the kernel and on NumPy."""

import copy

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Bools, Floats, Ints
from seqlabel.runtime.compiled import compile_network, is_foldable
from seqlabel.runtime.dense.network import DenseNetwork
from seqlabel.runtime.folding import fold
from seqlabel.runtime.tagger import NetworkTagger, Tagger
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units, text_of


def window_tagger(data: ModelData, allowed: Bools, unit: str) -> Tagger:
    """`allowed` are the task's transitions."""
    if not is_foldable(data, unit):
        return NetworkTagger(DenseNetwork(data, allowed))
    return (CompiledWindow if kernel.native else NumpyWindow)(data, allowed)


def spaced(lengths: Ints, gap: int) -> Ints:
    """The place of each unit, where `gap` places lie between each two sequences."""
    return np.arange(lengths.sum()) + np.repeat(np.arange(len(lengths)), lengths) * gap


class _Window(Tagger):
    def __init__(self, data: ModelData, allowed: Bools) -> None:
        self.data = data
        self.tags = len(allowed) - 1
        self.transitions = data.transitions(allowed)
        self.has_probabilities = data.has_probabilities


class NumpyWindow(_Window):
    def __init__(self, data: ModelData, allowed: Bools) -> None:
        super().__init__(data, allowed)
        self.folded = fold(data, self.tags)

    def scores(self, units: Units) -> Floats:
        folded = self.folded
        rows = folded.rows_of(self.data.bags(units))
        places = spaced(units.lengths, folded.size)  # no row reaches into the next sequence
        sums = np.tile(folded.bias, (places[-1] + folded.size, 1))
        for position, shares in enumerate(np.split(rows, folded.size, axis=1)):
            sums[places + position] += shares
        return folded.scores(sums[places + (folded.size - 1) // 2])


class CompiledWindow(_Window):
    def __init__(self, data: ModelData, allowed: Bools) -> None:
        super().__init__(data, allowed)
        self._folded = fold(data, self.tags)
        self._network = compile_network(data, self._folded, self.transitions)

    def preferring(self, data: ModelData) -> Tagger:
        other = copy.copy(self)
        other.data = data
        other._network = compile_network(data, self._folded, self.transitions)  # noqa: SLF001
        return other

    def scores(self, units: Units) -> Floats:
        scores = np.empty((len(units), self.tags))
        lengths = np.asarray(units.lengths, np.int64)
        self._network.score(text_of(units.raw), units.sizes, lengths, scores)
        return scores

    def resolve(self, text: str, marks: bytearray) -> None:
        self._network.resolve(text, marks)
