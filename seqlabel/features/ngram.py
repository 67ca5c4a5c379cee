"""The character, or the character n-gram, that begins at each unit."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from seqlabel import mapped
from seqlabel.arrays import Arrays, Ints
from seqlabel.features.base import UNKNOWN, Bags, EmbedderOptions, Feature, TrainingText
from seqlabel.features.symbols import SymbolOptions
from seqlabel.options import between
from seqlabel.text.normalise import Normaliser
from seqlabel.text.trie import Trie
from seqlabel.text.units import Units, text_of

_PLACES = np.array([42, 21, 0])  # the bits at which three code points lie in one integer


@dataclass(frozen=True)
class NgramOptions(SymbolOptions):
    order: int = between(1, 8, default=3)


class Ngram(Feature):
    Options: ClassVar[type[EmbedderOptions]] = NgramOptions
    fixed_order: ClassVar[int] = 0

    def __init__(self, options: Any, vocabulary: Trie) -> None:
        self.options = options
        self.order: int = self.fixed_order or options.order
        self.vocabulary = vocabulary
        self.size = int(vocabulary.values.max(initial=UNKNOWN)) + 1

    @classmethod
    def fit(
        cls, options: SymbolOptions, text: TrainingText, base: "Ngram | None" = None
    ) -> tuple["Ngram", Bags]:
        base = base or cls(options, Trie.of([], np.zeros(0, np.uint32)))
        feature = base.extended(options, base.frequent(text, options.min_count))
        (ids,) = mapped.stacked([feature.encode(part.units).ids] for part in text.parts())
        return feature, Bags(ids)

    def encode(self, units: Units) -> Bags:
        found = self.vocabulary.matches(units.normalised, units.lengths)
        ids = np.full(len(units), UNKNOWN)
        ids[found.starts] = found.values
        return Bags.of_one(ids)

    def names(self) -> list[str]:
        return [name for name, _ in sorted(self.vocabulary.items(), key=lambda item: item[1])]

    def adopt(self, names: Sequence[str], normaliser: Normaliser) -> tuple["Ngram", Ints]:
        spelled = [normaliser(name) if len(name) == self.order else "" for name in names]
        feature = self.extended(self.options, filter(None, spelled))
        ids = dict(feature.vocabulary.items())
        return feature, np.array([ids.get(name, UNKNOWN) for name in spelled])

    def arrays(self) -> Arrays:
        return self.vocabulary.arrays()

    @classmethod
    def restore(cls, options: SymbolOptions, arrays: Arrays) -> "Ngram":
        feature = cls(options, Trie.restore(arrays))
        depths, order = feature.vocabulary.depths, feature.order
        if depths and depths != range(order, order + 1):
            raise ValueError(f"a vocabulary holds strings whose length is not {order}")
        if np.count_nonzero(feature.vocabulary.values) != feature.size - 1:
            raise ValueError("a vocabulary has not one id for each string")
        return feature

    def extended(self, options: EmbedderOptions, ngrams: Iterable[str]) -> "Ngram":
        """Return a copy with an id for each of the n-grams that lacks one."""
        ids = dict(self.vocabulary.items())
        for ngram in ngrams:
            ids.setdefault(ngram, len(ids) + 1)
        return type(self)(options, Trie.of(list(ids), np.array(list(ids.values()), np.uint32)))

    def frequent(self, text: TrainingText, min_count: int) -> list[str]:
        """Return the frequent n-grams, commonest first, so that their rows stay in cache."""
        order = self.order
        found = (np.unique(self._keys(part.units), return_counts=True) for part in text.parts())
        keys, counts = functools.reduce(_merged, found)
        keys = keys[np.argsort(-counts, kind="stable")[: np.sum(counts >= min_count)]]
        is_packed = order <= len(_PLACES)
        joined = text_of(
            keys[:, None] >> _PLACES[:order] & 2**21 - 1 if is_packed else keys.view("u4")
        )
        return [joined[start : start + order] for start in range(0, len(joined), order)]

    def _keys(self, units: Units) -> NDArray[Any]:
        """Return each n-gram as an integer if it fits one, as those sort fastest, else a string."""
        limits = np.repeat(units.offsets[1:], units.lengths)
        starts = np.flatnonzero(np.arange(len(units)) + self.order <= limits)
        columns = [units.normalised[starts + offset] for offset in range(self.order)]
        if self.order > len(_PLACES):
            return np.column_stack(columns).astype("u4").view(f"U{self.order}").ravel()
        keys = np.zeros(len(starts), np.int64)
        for column, place in zip(columns, _PLACES, strict=False):
            keys |= column.astype(np.int64) << place
        return keys


def _merged(*tallies: tuple[NDArray[Any], NDArray[Any]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Add up tallies, each of which is sorted keys and their counts."""
    keys, counts = map(np.concatenate, zip(*tallies, strict=True))
    order = np.argsort(keys, kind="stable")  # which merges sorted runs in linear time
    keys, firsts = np.unique(keys[order], return_index=True)
    return keys, np.add.reduceat(counts[order], firsts)


class Character(Ngram):
    Options, fixed_order = SymbolOptions, 1


class Bigram(Ngram):
    Options, fixed_order = SymbolOptions, 2
