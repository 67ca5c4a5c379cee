"""The character, or the character n-gram, that begins at each unit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seqlabel.arrays import Arrays, Ints
from seqlabel.features.base import UNKNOWN, Bags, EmbedderOptions, Feature, TrainingText
from seqlabel.features.symbols import SymbolOptions
from seqlabel.options import between
from seqlabel.text.normalise import Normaliser
from seqlabel.text.trie import Trie
from seqlabel.text.units import CODE_POINTS, Units, text_of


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
        feature = base.extended(options, base.frequent(text.units, options.min_count))
        return feature, feature.encode(text.units)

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

    def frequent(self, units: Units, min_count: int) -> list[str]:
        """Return the frequent n-grams, commonest first, so that their rows stay in cache."""
        order, codes = self.order, units.normalised
        limits = np.repeat(np.cumsum(units.lengths), units.lengths)
        starts = np.flatnonzero(np.arange(len(units)) + order <= limits)
        ranks = np.zeros(len(starts), np.int64)
        for offset in range(order):
            keys = ranks * CODE_POINTS + codes[starts + offset]
            _, ranks, counts = np.unique(keys, return_inverse=True, return_counts=True)
        examples = np.empty(len(counts), np.int64)
        examples[ranks] = starts
        examples = examples[np.argsort(-counts, kind="stable")][: np.sum(counts >= min_count)]
        joined = text_of(codes[examples[:, None] + np.arange(order)])
        return [joined[start : start + order] for start in range(0, len(joined), order)]


class Character(Ngram):
    Options, fixed_order = SymbolOptions, 1


class Bigram(Ngram):
    Options, fixed_order = SymbolOptions, 2
