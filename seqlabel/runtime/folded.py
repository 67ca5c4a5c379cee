"""Runs a folded window network. The kernel and NumPy give exactly the same scores."""

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Bools, Floats
from seqlabel.features import Feature
from seqlabel.features.layout import Layout
from seqlabel.features.lexicon import Lexicon
from seqlabel.features.ngram import Ngram
from seqlabel.features.token import Hashed, Shape
from seqlabel.options import read_options
from seqlabel.runtime.dense.window import WindowEncoderOptions
from seqlabel.runtime.folding import Folded, FoldedTable, fold
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units

if TYPE_CHECKING:
    from seqlabel.kernel import interface

NGRAM, BIGRAM, LEXICON, RAW_LEXICON, HASHED, PREFIX, SHAPE, LAYOUT = range(8)  # as in the kernel

_MAX_EMBEDDERS = 16


class FoldedScorer:
    """A `Scorer` for the networks that have no `obstacle_to_folding`."""

    def __init__(self, data: ModelData, allowed_transitions: Bools) -> None:
        self.data = data
        self.transitions = data.transitions(allowed_transitions)
        self.has_probabilities = data.has_probabilities
        self._folded = fold(data, len(allowed_transitions) - 1)
        self.compile()

    def compile(self) -> None:
        """Hand the tables, and the vocabularies of `data`, to the kernel if there is one."""
        self.network = compile_network(self.data, self._folded) if kernel.native else None

    def network_for(self, tags: list[int]) -> "interface.Network | None":
        """Return the kernel's network for only some of the tags. Their scores stay the same."""
        folded = self._folded
        if not self.network or len(tags) == len(folded.output):
            return self.network
        own = dataclasses.replace(
            folded, output=folded.output[tags], output_bias=folded.output_bias[tags]
        )
        return compile_network(self.data, own)

    def scores(self, units: Units) -> Floats:
        folded, lengths = self._folded, np.asarray(units.lengths, np.int64)
        if self.network:
            scores = np.empty((len(units), len(folded.output)))
            self.network.score(units.raw, units.sizes, lengths, scores)
            return scores
        rows = folded.rows_of(self.data.bags(units))
        # With a window's worth of places between two rows, no unit is seen from the other.
        places = np.arange(len(units)) + np.repeat(np.arange(len(lengths)), lengths) * folded.size
        sums = np.tile(folded.bias.astype(np.int32), (places[-1] + folded.size, 1))
        for position, shares in enumerate(np.split(rows, folded.size, axis=1)):
            sums[places + position] += shares
        return folded.scores(sums[places + (folded.size - 1) // 2])


def obstacle_to_folding(data: ModelData, unit: str) -> str | None:
    """Return why a network cannot be folded for a task with this unit, or None if it can."""
    recipe = data.recipe
    if recipe.plug_ins:
        return "it has plug-ins"
    if not recipe.encoder.is_built_in("window"):
        return f"its encoder is {recipe.encoder.kind}, not window"
    options = read_options(WindowEncoderOptions, recipe.encoder.options, "encoder")
    if (options.layers, options.activation) != (1, "relu"):
        return "its encoder is not one layer with relu"
    if len(data.features) > _MAX_EMBEDDERS:
        return f"it has more than {_MAX_EMBEDDERS} embedders"
    for name, feature in data.features.items():
        own_unit = "token" if isinstance(feature, Layout) else feature.unit
        if not isinstance(feature, Ngram | Lexicon | Hashed | Shape | Layout) or own_unit != unit:
            return f"the kernel cannot work out the embedder {name} for a unit of {unit}"
        if feature.options.pooling != "sum":
            return f"the embedder {name} does not pool by sum"
    return None


def compile_network(data: ModelData, folded: Folded) -> "interface.Network":
    assert kernel.native
    features = [*data.features.values()]
    templates = [
        template
        for name, feature, following in zip(
            data.features, features, [*features[1:], None], strict=True
        )
        for template in _templates(feature, following, folded.tables[name])
    ]
    return kernel.native.Network(
        data.normaliser.table,
        templates,
        folded.size,
        folded.bias,
        folded.output,
        folded.output_bias,
        folded.scale,
    )


def _templates(
    feature: Feature, following: Feature | None, table: FoldedTable
) -> "Iterator[interface.Template]":
    if isinstance(feature, Ngram) and feature.order == 2 and isinstance(following, Lexicon):
        trie = following.words.compiled_with(feature.vocabulary)
        yield BIGRAM, trie, 2, table.rows, table.projection, None
    elif isinstance(feature, Ngram):
        yield NGRAM, feature.vocabulary.compiled, feature.order, table.rows, table.projection, None
    elif isinstance(feature, Hashed):
        kind, trie = PREFIX if feature.is_prefix else HASHED, feature.vocabulary.compiled
        yield kind, trie, feature.length, table.rows, table.projection, None
    elif isinstance(feature, Shape):
        yield SHAPE, None, 0, table.rows, table.projection, None
    elif isinstance(feature, Layout):
        yield LAYOUT, None, 0, table.rows, table.projection, None
    elif isinstance(feature, Lexicon):
        yield LEXICON, feature.words.compiled, 0, table.rows, None, feature.first_ids
        if feature.preferred:
            yield RAW_LEXICON, feature.preferred.compiled, 0, table.rows, None, feature.first_ids
