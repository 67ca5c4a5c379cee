"""The character, or the character bigram, that begins at each unit."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from seqlabel.arrays import Arrays
from seqlabel.features.base import UNKNOWN, Bags, EmbedderOptions, Feature, TrainingText
from seqlabel.options import between
from seqlabel.text.trie import Trie
from seqlabel.text.units import CODE_POINTS, Units, text_of


@dataclass(frozen=True)
class NgramOptions(EmbedderOptions):
    min_count: int = between(1, 1_000_000, default=2)


class Ngram(Feature):
    Options = NgramOptions
    order: ClassVar[int]

    def __init__(self, options: NgramOptions, vocabulary: Trie) -> None:
        self.options = options
        self.vocabulary = vocabulary
        self.size = int(vocabulary.values.max(initial=UNKNOWN)) + 1

    @classmethod
    def fit(
        cls, options: NgramOptions, text: TrainingText, base: "Ngram | None" = None
    ) -> tuple["Ngram", Bags]:
        ids = dict(base.vocabulary.items()) if base else {}
        for ngram in cls._frequent(text.units, options.min_count):
            ids.setdefault(ngram, len(ids) + 1)
        feature = cls(options, Trie.of(list(ids), np.array(list(ids.values()), np.uint32)))
        return feature, feature.encode(text.units)

    @classmethod
    def _frequent(cls, units: Units, min_count: int) -> list[str]:
        """By falling frequency, so that the rows in most use share the processor's cache."""
        limits = np.repeat(np.cumsum(units.lengths), units.lengths)
        starts = np.flatnonzero(np.arange(len(units)) + cls.order <= limits)
        shape = (CODE_POINTS,) * cls.order
        columns = tuple(units.normalised[starts + offset] for offset in range(cls.order))
        keys, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
        keys = keys[np.argsort(-counts, kind="stable")][: np.sum(counts >= min_count)]
        joined = text_of(np.column_stack(np.unravel_index(keys, shape)))
        return [joined[start : start + cls.order] for start in range(0, len(joined), cls.order)]

    def encode(self, units: Units) -> Bags:
        found = self.vocabulary.matches(units.normalised, units.lengths)
        ids = np.full(len(units), UNKNOWN)
        ids[found.starts] = found.values
        return Bags.of_one(ids)

    def arrays(self) -> Arrays:
        return self.vocabulary.arrays()

    @classmethod
    def restore(cls, options: NgramOptions, arrays: Arrays) -> "Ngram":
        vocabulary = Trie.restore(arrays)
        if vocabulary.depths and vocabulary.depths != range(cls.order, cls.order + 1):
            raise ValueError(f"a vocabulary holds strings whose length is not {cls.order}")
        return cls(options, vocabulary)


class Character(Ngram):
    order = 1


class Bigram(Ngram):
    order = 2
