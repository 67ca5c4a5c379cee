"""Turns the weights of a window network into tables of 16-bit integers.

The first layer is linear in the embeddings:

    hidden[t] = relu(b + sum over offsets k, and the ids i of unit t + k, of W[k] e[i])

so `W[k] e[i]` can be worked out ahead of time, and prediction becomes a sum of table rows. An
id's row holds what it adds to each of the `size` positions that see it, the earliest first.

The sums are scaled so that they cannot leave 16 bits. Any number of a lexicon's long words may
cover a unit, so there is room for only a few, and the kernel adds the others in 32 bits.
"""

import mmap
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats, Ints, aligned_zeros
from seqlabel.errors import Inconsistent
from seqlabel.features import Feature
from seqlabel.features.base import Bags
from seqlabel.features.lexicon import BANDS, PLACES, Lexicon
from seqlabel.store.model_data import ModelData

_LANES, _GROUP = 32, 4  # the kernel's
_INT16 = 32767
_BLOCK = 1 << 8  # rows that are rounded at a time

# The rows of a large vocabulary, such as bigrams, would be slow to make and miss the cache. They
# stay narrow, and are multiplied by W when they are used: the narrower, the sooner that pays.
_MAX_FOLDED = 1 << 17  # values, for each dimension of the vectors

_LONG_WORDS = 2  # of four characters or more on each unit; the kernel shares the value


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
        rows = np.zeros((units, self.size * len(self.bias)), np.int32)
        for name, each in bags.items():
            sizes = np.diff(each.offsets)
            for rank in range(sizes.max()):
                owners = np.flatnonzero(sizes > rank)
                rows[owners] += self.tables[name].folded_rows(each.ids[each.offsets[owners] + rank])
        return rows

    def scores(self, sums: Ints) -> Floats:
        totals: Ints = np.maximum(sums, 0).astype(np.int64) @ self.output.T.astype(np.int64)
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
        vectors = data.weight(
            f"embedders.{index}.vectors", feature.size, widths[index], dtype=np.float32
        )
        parts[name] = _Embedder(feature, vectors, shares[index])
    reach = np.abs(bias) + sum(part.reach.reshape(size, -1).sum(axis=0) for part in parts.values())
    # A lexicon needs so much room that one scale for all would be too coarse. Other networks keep
    # to one, as finer rounding would change the near ties of stored models and gain nothing.
    if not any(isinstance(feature, Lexicon) for feature in data.features.values()):
        reach[:] = reach.max()
    hidden_scales = _scale(0.99 * _INT16, reach)

    # No sum of products with these can overflow 32 bits.
    output = np.pad(data.weight("output.weight", tags, hidden), ((0, 0), (0, padding)))
    output /= hidden_scales
    output_scale = float(_scale(_INT16, np.abs(output).sum(axis=1).max()))
    return Folded(
        size,
        {name: part.table(np.tile(hidden_scales, size)) for name, part in parts.items()},
        _rounded(bias[None], hidden_scales)[0],
        _rounded(output, output_scale),
        data.weight("output.bias", tags),
        1 / output_scale,
    )


class _Embedder:
    """An embedder's vectors with its share of the first layer.

    Attributes:
        reach: [size * hidden], a bound on the size of what one unit adds to the 16-bit sums.
    """

    def __init__(self, feature: Feature, vectors: Floats, layer: Floats) -> None:
        self.vectors, self.layer = vectors, layer.astype(np.float32)
        self.rows: Floats | None = None
        is_lexicon = isinstance(feature, Lexicon)
        if not is_lexicon and len(vectors) * layer.shape[1] > _MAX_FOLDED * len(layer):
            longest = np.sqrt(np.einsum("iw,iw->i", vectors, vectors).max())
            # Twice the bound, so that the projection fits 16 bits too.
            self.reach = 2 * longest * np.linalg.norm(layer, axis=0)
            return
        # Mapped, as malloc would keep the memory once the table is made.
        memory = mmap.mmap(-1, 4 * len(vectors) * layer.shape[1])
        self.rows = np.ndarray((len(vectors), layer.shape[1]), np.float32, memory)
        np.einsum("iw,ws->is", self.vectors, self.layer, out=self.rows)  # BLAS would start threads
        if isinstance(feature, Lexicon):
            self.rows[feature.ids_of_grade_zero] = 0  # the kernel adds them for absent words
            self.reach = sum(map(_reach_of_words, np.split(self.rows, feature.first_ids[1:])))
        else:
            self.reach = np.maximum(self.rows.max(axis=0), -self.rows.min(axis=0))

    def table(self, scales: Floats) -> FoldedTable:
        if self.rows is not None:
            return FoldedTable(_rounded(self.rows, scales.astype(np.float32)), None)
        padding = -len(self.layer) % _GROUP
        vector_scale = float(_scale(_INT16, np.abs(self.vectors).max()))
        return FoldedTable(
            _rounded(np.pad(self.vectors, ((0, 0), (0, padding))), vector_scale),
            _rounded(np.pad(self.layer, ((0, padding), (0, 0))), scales * 65536 / vector_scale),
        )


def _reach_of_words(rows: Floats) -> Floats:
    """Bound what the words of one source add for a unit. It is at each place of at most one word
    of two characters, which have no inside, and of at most one word of three."""
    largest = np.abs(rows).reshape(-1, BANDS, PLACES, rows.shape[1]).max(axis=0)
    short = largest[0, 0] + largest[0, -1] + largest[1].sum(axis=0)
    return short + _LONG_WORDS * largest[2:].max(axis=(0, 1))  # type: ignore[no-any-return]


def _scale(limit: float, largest: Floats) -> Floats:
    return limit / np.maximum(largest, 1e-9, dtype=np.float64)


def _rounded(values: Floats, scale: Floats | float) -> Ints:
    rounded = aligned_zeros(values.shape, np.int16)
    for start in range(0, len(values), _BLOCK):
        rounded[start : start + _BLOCK] = np.rint(values[start : start + _BLOCK] * scale)
    return rounded
