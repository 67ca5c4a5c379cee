"""Folded window networks, on the kernel or on NumPy. The two give the same scores."""

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.runtime.compiled import compile_network
from seqlabel.runtime.folding import fold
from seqlabel.runtime.tagger import Tagger
from seqlabel.store.contents import Contents
from seqlabel.text import scheme
from seqlabel.text.units import text_of


def window_tagger(contents: Contents) -> Tagger:
    return CompiledWindow(contents) if kernel.native else NumpyWindow(contents)


class NumpyWindow(Tagger):
    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.folded = fold(contents, scheme.TAGS)
        self.transitions = contents.transitions(scheme.ALLOWED_TRANSITIONS)

    def scores(self, raw: Ints, lengths: Ints) -> Floats:
        folded = self.folded
        units = self.contents.normaliser.units(raw, lengths)
        features = self.contents.features
        rows = folded.rows_of({name: feature.encode(units) for name, feature in features.items()})

        # With gaps between the sequences, no row reaches from one into the next.
        places = np.arange(len(units)) + np.repeat(np.arange(len(lengths)), lengths) * folded.size
        sums = np.tile(folded.bias, (places[-1] + folded.size, 1))
        for position, shares in enumerate(np.split(rows, folded.size, axis=1)):
            sums[places + position] += shares
        return folded.scores(sums[places + (folded.size - 1) // 2])


class CompiledWindow(Tagger):
    def __init__(self, contents: Contents) -> None:
        self.transitions = contents.transitions(scheme.ALLOWED_TRANSITIONS)
        self._network = compile_network(contents, fold(contents, scheme.TAGS), self.transitions)

    def scores(self, raw: Ints, lengths: Ints) -> Floats:
        scores = np.empty((len(raw), scheme.TAGS))
        self._network.score(text_of(raw), lengths.astype(np.int64), scores)
        return scores

    def resolve(self, text: str, marks: bytearray) -> None:
        self._network.resolve(text, marks)
