"""Folded window networks, on the kernel or on NumPy. The two give the same scores."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.features import Feature
from seqlabel.features.lexicon import Lexicon
from seqlabel.features.ngram import Ngram
from seqlabel.runtime.folding import Table, fold
from seqlabel.runtime.tagger import Tagger
from seqlabel.store.contents import Contents
from seqlabel.text import scheme
from seqlabel.text.units import text_of

if TYPE_CHECKING:
    from seqlabel.kernel.interface import Template

_MAX_EMBEDDERS = 16


def is_foldable(contents: Contents) -> bool:
    features = contents.features.values()
    is_known = all(isinstance(feature, Ngram | Lexicon) for feature in features)
    return contents.recipe.encoder.kind == "window" and is_known and len(features) <= _MAX_EMBEDDERS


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
        rows = np.zeros((len(units), folded.size * len(folded.bias)), np.int16)
        for name, feature in self.contents.features.items():
            bags = feature.encode(units)
            sizes = np.diff(bags.offsets)
            for rank in range(sizes.max()):
                owners = np.flatnonzero(sizes > rank)
                rows[owners] += folded.tables[name].folded_rows(
                    bags.ids[bags.offsets[owners] + rank]
                )

        # With gaps between the sequences, no row reaches from one into the next.
        places = np.arange(len(units)) + np.repeat(np.arange(len(lengths)), lengths) * folded.size
        sums = np.tile(folded.bias, (places[-1] + folded.size, 1))
        for position, shares in enumerate(np.split(rows, folded.size, axis=1)):
            sums[places + position] += shares
        hidden = np.maximum(sums[places + (folded.size - 1) // 2], 0)
        totals: Ints = hidden.astype(np.int32) @ folded.output.T.astype(np.int32)
        return totals * folded.scale + folded.output_bias


class CompiledWindow(Tagger):
    def __init__(self, contents: Contents) -> None:
        assert kernel.native
        folded = fold(contents, scheme.TAGS)
        self.transitions = contents.transitions(scheme.ALLOWED_TRANSITIONS)
        templates = [
            template
            for name, feature in contents.features.items()
            for template in _templates(feature, folded.tables[name])
        ]
        self._network = kernel.native.Network(
            contents.normaliser.table,
            templates,
            folded.size,
            folded.bias,
            folded.output,
            folded.output_bias,
            folded.scale,
            self.transitions,
        )

    def scores(self, raw: Ints, lengths: Ints) -> Floats:
        scores = np.empty((len(raw), scheme.TAGS))
        self._network.score(text_of(raw), lengths.astype(np.int64), scores)
        return scores

    def resolve(self, text: str, marks: bytearray) -> None:
        self._network.resolve(text, marks)


def _templates(feature: Feature, table: Table) -> "Iterator[Template]":
    if isinstance(feature, Ngram):
        yield feature.vocabulary.compiled, False, feature.order, table.rows, table.projection, None
    elif isinstance(feature, Lexicon):
        yield feature.words.compiled, False, 0, table.rows, None, feature.first_ids
        if feature.preferred:
            yield feature.preferred.compiled, True, 0, table.rows, None, feature.first_ids
