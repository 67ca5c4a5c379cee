"""Taggers for window networks. Folded ones give the same scores on the kernel and on NumPy."""

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.runtime.compiled import compile_network, is_foldable
from seqlabel.runtime.dense import Dense
from seqlabel.runtime.folding import fold
from seqlabel.runtime.tagger import Tagger
from seqlabel.store.contents import Contents
from seqlabel.text import scheme
from seqlabel.text.units import text_of


def window_tagger(contents: Contents) -> Tagger:
    if not is_foldable(contents, "char"):
        return DenseWindow(contents)
    return CompiledWindow(contents) if kernel.native else NumpyWindow(contents)


class _Window(Tagger):
    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.transitions = contents.transitions(scheme.ALLOWED_TRANSITIONS)
        self.has_probabilities = contents.has_probabilities


class DenseWindow(_Window):
    def __init__(self, contents: Contents) -> None:
        super().__init__(contents)
        self.dense = Dense(contents, scheme.TAGS)

    def scores(self, raw: Ints, lengths: Ints) -> Floats:
        size = self.dense.options.size
        own = self.dense.embed(self.contents.bags(self.contents.normaliser.units(raw, lengths)))
        # With zeros between the sequences, no window reaches from one into the next.
        places = _spaced(lengths, size) + size
        vectors = np.zeros((places[-1] + size, own.shape[1]), own.dtype)
        vectors[places] = own
        return self.dense.scores(vectors, places[:, None] + np.arange(size) - size // 2)


class NumpyWindow(_Window):
    def __init__(self, contents: Contents) -> None:
        super().__init__(contents)
        self.folded = fold(contents, scheme.TAGS)

    def scores(self, raw: Ints, lengths: Ints) -> Floats:
        folded = self.folded
        rows = folded.rows_of(self.contents.bags(self.contents.normaliser.units(raw, lengths)))
        places = _spaced(lengths, folded.size)  # no row reaches from one sequence into the next
        sums = np.tile(folded.bias, (places[-1] + folded.size, 1))
        for position, shares in enumerate(np.split(rows, folded.size, axis=1)):
            sums[places + position] += shares
        return folded.scores(sums[places + (folded.size - 1) // 2])


class CompiledWindow(_Window):
    def __init__(self, contents: Contents) -> None:
        super().__init__(contents)
        self._network = compile_network(contents, fold(contents, scheme.TAGS), self.transitions)

    def scores(self, raw: Ints, lengths: Ints) -> Floats:
        scores = np.empty((len(raw), scheme.TAGS))
        self._network.score(text_of(raw), lengths.astype(np.int64), scores)
        return scores

    def resolve(self, text: str, marks: bytearray) -> None:
        self._network.resolve(text, marks)


def _spaced(lengths: Ints, gap: int) -> Ints:
    """The place of each unit, where `gap` places lie between each two sequences."""
    return np.arange(lengths.sum()) + np.repeat(np.arange(len(lengths)), lengths) * gap
