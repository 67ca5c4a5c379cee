"""Turns the weights of a window network into tables of 16-bit integers.

The first layer is linear in the embeddings:

    hidden[t] = relu(b + sum over offsets k, and the ids i of unit t + k, of W[k] e[i])

so `W[k] e[i]` can be worked out ahead of time, and prediction becomes a sum of table rows. An
id's row holds what it adds to each of the `size` positions that see it, the earliest first.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats, Ints, aligned_zeros
from seqlabel.errors import Inconsistent
from seqlabel.features import Feature
from seqlabel.features.base import Bags
from seqlabel.features.lexicon import Lexicon
from seqlabel.store.model_data import ModelData

_LANES, _GROUP = 32, 4  # the kernel's
_INT16 = 32767

# The rows of a large vocabulary, such as bigrams, would be slow to make and miss the cache. They
# stay narrow, and are multiplied by W when they are used: the narrower, the sooner that pays.
_MAX_FOLDED = 1 << 17  # values, for each dimension of the vectors

# Room is left for this many ids of a lexicon on each unit of a window, all pulling the same way.
_BAG = 4


@dataclass(frozen=True)
class FoldedTable:
    rows: Ints  # [id, size * hidden], or [id, width] with a projection
    projection: Ints | None  # [width, size * hidden]; each product keeps its upper 16 bits

    def folded_rows(self, ids: Ints) -> Ints:
        if self.projection is None:
            return self.rows[ids]
        # Each product rounds down, by a half on average.
        rows = np.full((len(ids), self.projection.shape[1]), len(self.projection) // 2, np.int16)
        columns = self.rows[ids].T.astype(np.int32)
        for factors, weights in zip(columns, self.projection, strict=True):
            rows += (factors[:, None] * weights >> 16).astype(np.int16)
        return rows


@dataclass(frozen=True)
class Folded:
    """scores = relu(bias + rows) @ output.T * scale + output_bias"""

    size: int
    tables: dict[str, FoldedTable]  # by embedder
    bias: Ints  # [hidden]
    output: Ints  # [tag, hidden]
    output_bias: Floats  # [tag]
    scale: float

    def rows_of(self, bags: Mapping[str, Bags]) -> Ints:
        """[unit, size * hidden]: the sum of the rows of each unit's ids."""
        units = len(next(iter(bags.values())))
        rows = np.zeros((units, self.size * len(self.bias)), np.int16)
        for name, each in bags.items():
            sizes = np.diff(each.offsets)
            for rank in range(sizes.max()):
                owners = np.flatnonzero(sizes > rank)
                rows[owners] += self.tables[name].folded_rows(each.ids[each.offsets[owners] + rank])
        return rows

    def scores(self, sums: Ints) -> Floats:
        totals: Ints = np.maximum(sums, 0).astype(np.int32) @ self.output.T.astype(np.int32)
        return totals * self.scale + self.output_bias


def fold(data: ModelData, tags: int) -> Folded:
    """Raises Inconsistent where the weights do not fit the recipe."""
    size, hidden = (data.recipe.encoder.options.get(key, 0) for key in ("size", "hidden"))
    widths = [feature.options.width for feature in data.features.values()]
    layer = data.weight("encoder.layer.weight", hidden, size * sum(widths))
    padding = -hidden % _LANES
    if sum(not name.startswith("objective.") for name in data.weights) != len(widths) + 4:
        raise Inconsistent("its weights are not those of a window network")

    # [width, position * hidden]: the last offset of a window is seen from the earliest position.
    layer = np.pad(layer.reshape(hidden, size, -1), ((0, padding), (0, 0), (0, 0)))
    layer = layer[:, ::-1].transpose(2, 1, 0).reshape(sum(widths), -1)
    bias = np.pad(data.weight("encoder.layer.bias", hidden), (0, padding))
    parts = {}
    shares = np.split(layer, np.cumsum(widths)[:-1])
    for index, (name, feature) in enumerate(data.features.items()):
        vectors = data.weight(f"embedders.{index}.vectors", feature.size, widths[index])
        parts[name] = _Embedder(feature, vectors, shares[index])
    reach = np.abs(bias) + sum(part.reach.reshape(size, -1).sum(axis=0) for part in parts.values())
    hidden_scale = _scale(0.99 * _INT16, reach.max())

    # No sum of products with these can overflow 32 bits.
    output = np.pad(data.weight("output.weight", tags, hidden), ((0, 0), (0, padding)))
    output_scale = _scale(_INT16, np.abs(output).sum(axis=1).max())
    return Folded(
        size,
        {name: part.table(hidden_scale) for name, part in parts.items()},
        _rounded(bias, hidden_scale),
        _rounded(output, output_scale),
        data.weight("output.bias", tags),
        1 / (hidden_scale * output_scale),
    )


class _Embedder:
    """An embedder's vectors with its share of the first layer."""

    def __init__(self, feature: Feature, vectors: Floats, layer: Floats) -> None:
        self.vectors, self.layer = vectors, layer
        self.rows: Floats | None = None
        is_single = not isinstance(feature, Lexicon)
        if is_single and len(vectors) * layer.shape[1] > _MAX_FOLDED * len(layer):
            longest = np.sqrt(np.einsum("iw,iw->i", vectors, vectors).max())
            # Twice the bound, so that the projection fits 16 bits too.
            self.reach = 2 * longest * np.linalg.norm(layer, axis=0)
        else:
            self.rows = np.einsum("iw,ws->is", vectors, layer)  # BLAS would start threads for this
            if isinstance(feature, Lexicon):
                self.rows[feature.ids_of_grade_zero] = 0  # the kernel adds them for absent words
            self.reach = np.abs(self.rows).max(axis=0) * (1 if is_single else _BAG)

    def table(self, scale: float) -> FoldedTable:
        if self.rows is not None:
            return FoldedTable(_rounded(self.rows, scale), None)
        padding = -len(self.layer) % _GROUP
        vector_scale = _scale(_INT16, np.abs(self.vectors).max())
        return FoldedTable(
            _rounded(np.pad(self.vectors, ((0, 0), (0, padding))), vector_scale),
            _rounded(np.pad(self.layer, ((0, padding), (0, 0))), scale * 65536 / vector_scale),
        )


def _scale(limit: float, largest: float) -> float:
    return float(limit / max(largest, 1e-9))


def _rounded(values: Floats, scale: float) -> Ints:
    rounded = aligned_zeros(values.shape, np.int16)
    scaled = values * scale
    rounded[...] = np.rint(scaled, out=scaled)
    return rounded
