"""Hands a folded network to the kernel."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from seqlabel import kernel
from seqlabel.arrays import Floats
from seqlabel.features import Feature
from seqlabel.features.lexicon import Lexicon
from seqlabel.features.ngram import Ngram
from seqlabel.features.token import Hashed, Shape
from seqlabel.options import read_options
from seqlabel.runtime.dense.window import WindowEncoderOptions
from seqlabel.runtime.folding import Folded, FoldedTable
from seqlabel.store.model_data import ModelData

if TYPE_CHECKING:
    from seqlabel.kernel import interface

NGRAM, LEXICON, RAW_LEXICON, HASHED, PREFIX, SHAPE = range(6)  # the kernel's kinds of template

_MAX_EMBEDDERS = 16


def is_foldable(data: ModelData, unit: str) -> bool:
    """Whether the kernel can run a window network, for a task with this unit."""
    if not data.recipe.encoder.is_built_in("window"):
        return False
    options = read_options(WindowEncoderOptions, data.recipe.encoder.options, "encoder")
    features = data.features.values()
    return (
        (options.layers, options.activation) == (1, "relu")
        and not data.recipe.plug_ins
        and len(features) <= _MAX_EMBEDDERS
        and all(isinstance(each, Ngram | Lexicon | Hashed | Shape) for each in features)
        and all((each.unit, each.options.pooling) == (unit, "sum") for each in features)
    )


def compile_network(data: ModelData, folded: Folded, transitions: Floats) -> "interface.Network":
    assert kernel.native
    templates = [
        template
        for name, feature in data.features.items()
        for template in _templates(feature, folded.tables[name])
    ]
    return kernel.native.Network(
        data.normaliser.table,
        templates,
        folded.size,
        folded.bias,
        folded.output,
        folded.output_bias,
        folded.scale,
        transitions,
    )


def _templates(feature: Feature, table: FoldedTable) -> "Iterator[interface.Template]":
    if isinstance(feature, Ngram):
        yield NGRAM, feature.vocabulary.compiled, feature.order, table.rows, table.projection, None
    elif isinstance(feature, Hashed):
        kind, trie = PREFIX if feature.is_prefix else HASHED, feature.vocabulary.compiled
        yield kind, trie, feature.length, table.rows, table.projection, None
    elif isinstance(feature, Shape):
        yield SHAPE, None, 0, table.rows, table.projection, None
    elif isinstance(feature, Lexicon):
        yield LEXICON, feature.words.compiled, 0, table.rows, None, feature.first_ids
        if feature.preferred:
            yield RAW_LEXICON, feature.preferred.compiled, 0, table.rows, None, feature.first_ids
