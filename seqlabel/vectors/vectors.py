"""Named vectors: look-up, similarity, neighbours, analogies, and seqlabel's own file format."""

import dataclasses
import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from seqlabel.arrays import Floats, nest, unit_length, unnest
from seqlabel.errors import OptionError, excerpt
from seqlabel.features import FEATURES
from seqlabel.features.base import UNKNOWN, Bags
from seqlabel.features.symbols import Symbols, strings_as_arrays, strings_of
from seqlabel.options import look_up
from seqlabel.paths import AnyPath
from seqlabel.store.archive import Archive
from seqlabel.store.atomic import check_name, replacing
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part
from seqlabel.vectors.index import VectorIndex

KIND = "vector file"  # of the archive
COMPOSED = ("trigram", "radical", "subword")  # the embedders whose vectors are those of parts


class Vectors:
    """Named vectors, from `pretrain`, `load_vectors`, `Model.vectors`, or names and a matrix.

    A name is looked up as it is written, and failing that in any case. Where the vectors are those
    of trigrams, radicals or subwords, and know how to spell a word in those, its vector is the mean
    of theirs. `names` and `matrix` are then the parts, while look-ups and answers are whole words.

    Attributes:
        names: a tuple, the commonest first.
        matrix: float32 [name, width], read-only.
    """

    def __init__(self, names: Iterable[str], matrix: Any) -> None:
        self.names = tuple(names)
        self.matrix: Floats = np.asarray(matrix, np.float32).view()
        self.matrix.flags.writeable = False
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.names):
            raise ValueError(f"the matrix has the shape {self.matrix.shape}; expected a row a name")

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def __getitem__(self, name: str) -> Floats:
        if (vector := self._find(name)) is None:
            raise UnknownName(f"there is no vector for {excerpt(name)}. Try a commoner one.")
        return vector

    def __repr__(self) -> str:
        return f"<seqlabel.Vectors: {len(self):,} of width {self.matrix.shape[1]}>"

    def similarity(self, first: str, second: str) -> float:
        """Return the cosine of two names' vectors."""
        return float(unit_length(self[first]) @ unit_length(self[second]))

    def neighbours(self, name: str, count: int = 10) -> list[tuple[str, float]]:
        """Return the nearest other names, with their cosines."""
        return self._index.nearest(self[name], [name], count)

    def analogy(self, a: str, b: str, c: str, count: int = 1) -> list[tuple[str, float]]:
        """`a` is to `b` as `c` is to what? Return the names nearest to b - a + c, with cosines."""
        from_a, to_b, from_c = (unit_length(self[name]) for name in (a, b, c))
        return self._index.nearest(to_b - from_a + from_c, [a, b, c], count)

    def score_analogies(self, path: AnyPath, *, encoding: str | None = None) -> dict[str, float]:
        """Score a file of analogy questions, from 0 to 100: their `coverage`, and on the covered
        questions the `accuracy`, also for the `semantic` and the `syntactic` ones alone."""
        from seqlabel.vectors.scores import score_analogies

        return score_analogies(self._index, path, encoding)

    def score_similarity(self, path: AnyPath, *, encoding: str | None = None) -> dict[str, float]:
        """Score a file of rated word pairs: their `coverage` from 0 to 100, and on the covered
        pairs the `spearman` and `pearson` correlations of the cosines with the ratings."""
        from seqlabel.vectors.scores import score_similarity

        return score_similarity(self, path, encoding)

    def plot(
        self, path: AnyPath, names: Sequence[str] | None = None, *, font: AnyPath | None = None
    ) -> None:
        """Draw some names, or the 100 commonest, on their first two principal components."""
        from seqlabel.vectors.plot import plot

        names = list(names or self._index.names[:100])
        plot(names, unit_length(np.stack([self[name] for name in names])), path, font)

    def save(self, path: AnyPath) -> None:
        """Write word2vec's text format for `.txt` or `.vec`, its binary format for `.bin`, and
        otherwise seqlabel's own, which alone keeps how words are spelled in their parts."""
        from seqlabel.vectors import word2vec

        if (format := format_of(path)) == "own":
            return _archive_of(self).write(path)
        with replacing(os.fspath(path)) as stream:
            word2vec.write(self.names, self.matrix, stream, is_binary=format == "binary")

    @functools.cached_property
    def _index(self) -> VectorIndex:
        """The whole words or characters, among which answers are looked for."""
        return VectorIndex(self.names, self.matrix)

    def _find(self, name: str) -> Floats | None:
        row = self._index.row_of(name)
        return None if row is None else self.matrix[row]


class Composed(Vectors):
    """Vectors of a feature's symbols. `units` are the training words or characters they spell."""

    def __init__(self, kind: str, feature: Symbols, matrix: Floats, units: Sequence[str]) -> None:
        super().__init__(feature.names(), matrix)
        self.kind, self.feature, self.units = kind, feature, tuple(units)

    def __reduce__(self) -> tuple[Any, ...]:
        return vectors_of, (_archive_of(self),)

    def wholes(self) -> Vectors:
        """Return the vectors of the words or characters, in place of those of their parts."""
        return Vectors(self._index.names, self._index.matrix)

    @functools.cached_property
    def _index(self) -> VectorIndex:
        if not self.units:
            return VectorIndex(self.names, self.matrix)
        return VectorIndex(self.units, self._means(self.units))

    def _find(self, name: str) -> Floats | None:
        vector: Floats = self._means([name])[0]
        return vector if vector.any() else None

    def _means(self, texts: Sequence[str]) -> Floats:
        bags = self.feature.bags_of(texts)
        is_known = bags.ids != UNKNOWN
        offsets = np.append(0, np.cumsum(is_known))[bags.offsets]
        return Bags(bags.ids[is_known] - 1, offsets).means(self.matrix)


class UnknownName(OptionError, KeyError):
    __str__ = OptionError.__str__


def vectors_of_embedder(data: ModelData, name: str | None) -> Vectors:
    named = {each: names for each, own in data.features.items() if (names := own.names())}
    if not named:
        raise OptionError(
            "no embedder of this model knows the names of its ids: `token` and `suffix` keep only "
            "hashes. Train with `word` or `affix` in their place."
        )
    name = next(iter(named)) if name is None else name
    names = look_up(named, name, "embedder with names")
    matrix = data.weights[f"embedders.{list(data.features).index(name)}.vectors"][1:]
    part, feature = data.recipe.embedders[name], data.features[name]
    if part.is_built_in(*COMPOSED) and isinstance(feature, Symbols):
        return Composed(part.kind, feature, matrix, ())
    return Vectors(names, matrix)


def format_of(path: AnyPath) -> str:
    """Return the format that a file of this name is written in."""
    check_name(path)
    return {".txt": "text", ".vec": "text", ".bin": "binary"}.get(Path(path).suffix.lower(), "own")


def _archive_of(vectors: Vectors) -> Archive:
    header: dict[str, Any] = {}
    arrays: dict[str, Any] = {"matrix": vectors.matrix}
    names = vectors.names
    if isinstance(vectors, Composed):
        header["feature"] = {"kind": vectors.kind, **dataclasses.asdict(vectors.feature.options)}
        arrays |= nest("feature", vectors.feature.arrays())
        names = vectors.units
    return Archive(KIND, header, arrays | nest("names", strings_as_arrays(names)))


def rounded_archive(vectors: Vectors, step: float) -> Archive:
    """Return the smaller file of format 2, which holds each value as a count of steps in a byte."""
    archive, steps = _archive_of(vectors), np.rint(vectors.matrix / step).clip(-127, 127)
    arrays = {**archive.arrays, "matrix": steps.astype(np.int8)}
    return Archive(KIND, archive.header | {"step": step}, arrays, 2)


def vectors_of(archive: Archive) -> Vectors:
    matrix, names = archive.arrays["matrix"], strings_of(unnest("names", archive.arrays))
    if matrix.dtype == np.int8:
        matrix = matrix * np.float32(archive.header["step"])
    if matrix.dtype != np.float32 or not np.isfinite(matrix).all():
        raise ValueError("its vectors are not finite single-precision numbers")
    if "feature" not in archive.header:
        return Vectors(names, matrix)
    table = dict(archive.header["feature"])
    part = Part(table.pop("kind"), table)
    kind, options = part.resolve(FEATURES, "feature")
    return Composed(
        part.kind, kind.restore(options, unnest("feature", archive.arrays)), matrix, names
    )
