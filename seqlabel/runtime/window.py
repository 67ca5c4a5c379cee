"""Taggers for window networks. Folded ones give the same scores on the kernel and on NumPy."""

import copy

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Bools, Floats
from seqlabel.runtime.compiled import compile_network, is_foldable
from seqlabel.runtime.dense import Dense, spaced
from seqlabel.runtime.folding import fold
from seqlabel.runtime.tagger import Tagger
from seqlabel.store.contents import Contents
from seqlabel.text.units import Units, text_of


def window_tagger(contents: Contents, allowed: Bools, unit: str) -> Tagger:
    """`allowed` are the task's transitions."""
    if not is_foldable(contents, unit):
        return DenseWindow(contents, allowed)
    return (CompiledWindow if kernel.native else NumpyWindow)(contents, allowed)


class _Window(Tagger):
    def __init__(self, contents: Contents, allowed: Bools) -> None:
        self.contents = contents
        self.tags = len(allowed) - 1
        self.transitions = contents.transitions(allowed)
        self.has_probabilities = contents.has_probabilities


class DenseWindow(_Window):
    def __init__(self, contents: Contents, allowed: Bools) -> None:
        super().__init__(contents, allowed)
        self.dense = Dense(contents, self.tags)

    def scores(self, units: Units) -> Floats:
        return self.dense.scores_of(units)


class NumpyWindow(_Window):
    def __init__(self, contents: Contents, allowed: Bools) -> None:
        super().__init__(contents, allowed)
        self.folded = fold(contents, self.tags)

    def scores(self, units: Units) -> Floats:
        folded = self.folded
        rows = folded.rows_of(self.contents.bags(units))
        places = spaced(units.lengths, folded.size)  # no row reaches into the next sequence
        sums = np.tile(folded.bias, (places[-1] + folded.size, 1))
        for position, shares in enumerate(np.split(rows, folded.size, axis=1)):
            sums[places + position] += shares
        return folded.scores(sums[places + (folded.size - 1) // 2])


class CompiledWindow(_Window):
    def __init__(self, contents: Contents, allowed: Bools) -> None:
        super().__init__(contents, allowed)
        self._folded = fold(contents, self.tags)
        self._network = compile_network(contents, self._folded, self.transitions)

    def preferring(self, contents: Contents) -> Tagger:
        other = copy.copy(self)
        other.contents = contents
        other._network = compile_network(contents, self._folded, self.transitions)
        return other

    def scores(self, units: Units) -> Floats:
        scores = np.empty((len(units), self.tags))
        lengths = np.asarray(units.lengths, np.int64)
        self._network.score(text_of(units.raw), units.sizes, lengths, scores)
        return scores

    def resolve(self, text: str, marks: bytearray) -> None:
        self._network.resolve(text, marks)
