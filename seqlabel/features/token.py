"""Features of tokens: what they spell, and what they look like.

A token is known by a hash of its last characters in lower case. The hash and the shapes are part
of the model format, and the kernel works them out too.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from seqlabel.arrays import Arrays, Ints
from seqlabel.features.base import UNKNOWN, Bags, EmbedderOptions, Feature, Fixed, TrainingText
from seqlabel.features.symbols import SymbolOptions
from seqlabel.options import between
from seqlabel.text.normalise import Normaliser
from seqlabel.text.trie import Trie
from seqlabel.text.units import Units, code_points

WHOLE = 32  # characters that are hashed at most
_LOW_BITS = 20
_PRIME = np.uint32(0x01000193)


def hashes_of(units: Units, length: int, is_prefix: bool = False) -> Ints:
    """Return the hash of each unit's last `length` characters, or of its first ones."""
    starts, ends = units.spans
    if is_prefix:
        ends = np.minimum(ends, starts + length)
    codes = units.normalised.astype(np.uint32)
    codes[codes - np.uint32(ord("A")) < 26] += np.uint32(0x20)
    # With the longest first, the units that still have characters left are a slice.
    sizes = np.minimum(ends - starts, length).astype(np.int8)
    order = np.argsort(-sizes, kind="stable")
    places, values = ends[order], np.zeros(len(ends), np.uint32)
    for back, count in enumerate((len(sizes) - np.bincount(sizes).cumsum()[:-1]).tolist(), 1):
        values[:count] = (values[:count] ^ codes[places[:count] - back]) * _PRIME
    values[order] = (values ^ values >> 15) * np.uint32(0x9E3779B1)
    return values


def distinct_hashes(units: Units, length: int, is_prefix: bool = False) -> tuple[Ints, Ints]:
    """Return the distinct hashes of the units' affixes, sorted, and each unit's index in them."""
    values = hashes_of(units, length, is_prefix)
    ordered = np.sort(values)  # several times as fast as np.unique
    keys = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    return keys, np.searchsorted(keys, values)


class Hashed(Feature):
    """A feature that looks tokens up by hash. A trie keeps each hash as a string of two codes."""

    unit = "token"
    is_prefix = False

    def __init__(self, options: EmbedderOptions, vocabulary: Trie) -> None:
        self.options = options
        self.vocabulary = vocabulary

    @property
    def length(self) -> int:
        return WHOLE

    def encode(self, units: Units) -> Bags:
        if (affix := (self.length, self.is_prefix)) not in units.hashes:
            units.hashes[affix] = hashes_of(units, *affix)
        return Bags.of_one(self.look_up(units.hashes[affix]))

    def look_up(self, keys: Ints) -> Ints:
        known, values = self._sorted
        places = known.searchsorted(keys)
        return values[places] * (known[places] == keys)  # type: ignore[no-any-return]

    @functools.cached_property
    def _sorted(self) -> tuple[Ints, Ints]:
        """The table in the order of its hashes, and then an unknown one that none is above."""
        keys, values = self.table()
        order, last = np.argsort(keys), np.uint32(2**32 - 1)
        return np.append(keys[order], last), np.append(values[order], np.uint32(UNKNOWN))

    def table(self) -> tuple[Ints, Ints]:
        """Return the hashes and their values."""
        trie = self.vocabulary
        leaves = np.flatnonzero(trie.values)
        keys = trie.codes[trie.parents[leaves] - 1] << _LOW_BITS | trie.codes[leaves]
        return keys, trie.values[leaves]

    @staticmethod
    def trie_of(keys: Ints, values: Ints) -> Trie:
        return Trie.of_codes(_codes(keys).ravel(), np.full(len(keys), 2), values)

    def arrays(self) -> Arrays:
        return self.vocabulary.arrays()

    @classmethod
    def restore(cls, options: EmbedderOptions, arrays: Arrays) -> "Hashed":
        feature = cls(options, Trie.restore(arrays))
        depths = feature.vocabulary.depths
        if depths and (depths != range(2, 3) or feature.vocabulary.values.max() >= feature.size):
            raise ValueError("a vocabulary does not hold the hashes of tokens and their ids")
        return feature


def _codes(keys: Ints) -> Ints:
    return np.column_stack([keys >> _LOW_BITS, keys & (1 << _LOW_BITS) - 1])


class Token(Hashed):
    Options: ClassVar[type[EmbedderOptions]] = SymbolOptions

    def __init__(self, options: EmbedderOptions, vocabulary: Trie) -> None:
        super().__init__(options, vocabulary)
        self.size = int(vocabulary.values.max(initial=UNKNOWN)) + 1

    @classmethod
    def fit(
        cls, options: SymbolOptions, text: TrainingText, base: "Token | None" = None
    ) -> tuple["Token", Bags]:
        """Count only tokens that training looks at: other tokens' vectors would stay random."""
        base = base or cls(options, cls.trie_of(*np.zeros((2, 0), np.uint32)))
        keys, ranks = distinct_hashes(text.units, base.length, base.is_prefix)
        counts = np.bincount(ranks[text.is_seen], minlength=len(keys))
        frequent = np.flatnonzero(counts >= options.min_count)
        feature = base.extended(
            options, keys[frequent[np.argsort(-counts[frequent], kind="stable")]]
        )
        return feature, Bags.of_one(feature.look_up(keys)[ranks])

    def adopt(self, names: Sequence[str], normaliser: Normaliser) -> tuple["Token", Ints]:
        sizes = np.fromiter(map(len, names), np.int64, len(names))
        raw = code_points("".join(names))
        keys, ranks = distinct_hashes(
            Units(raw, normaliser.table[raw], sizes[:0], sizes), self.length
        )
        fits = sizes <= self.length
        feature = self.extended(self.options, keys[np.unique(ranks[fits])])
        return feature, feature.look_up(keys)[ranks] * fits

    def extended(self, options: EmbedderOptions, keys: Ints) -> "Token":
        """Return a copy with an id for each of the distinct hashes that lacks one, in order."""
        new = keys[self.look_up(keys) == UNKNOWN]
        old_keys, old_ids = self.table()
        ids = np.append(old_ids, self.size + np.arange(len(new)))
        return type(self)(options, self.trie_of(np.append(old_keys, new), ids))


@dataclass(frozen=True)
class SuffixOptions(SymbolOptions):
    length: int = between(1, WHOLE, default=3)


class Suffix(Token):
    Options = SuffixOptions
    options: SuffixOptions

    @property
    def length(self) -> int:
        return self.options.length


class Prefix(Suffix):
    is_prefix = True


class Shape(Fixed):
    """A token's shape: any space before it, its first character's kind, the others', its length.

    A run of one symbol has no other kinds, so it tells which symbol it is instead.
    """

    unit = "token"

    _SYMBOLS = ".?!…。☺\"'()[],:-"
    _BANDS = np.array([0, 0, 1, 2, 3, 4, 4, 5])  # by length
    size = 1 + 2 * 5 * 16 * 6

    def encode(self, units: Units) -> Bags:
        starts, ends = units.spans
        kinds = kinds_of(units.normalised)
        bits = np.array([1, 2, 4, 8, 8], np.uint8)[kinds]
        bits[starts] = bits[units.normalised == ord(" ")] = 0
        others = np.bitwise_or.reduceat(bits, starts)
        symbols = np.zeros(0x3401, np.uint8)
        symbols[code_points(self._SYMBOLS)] = np.arange(1, 16)
        which = symbols.take(units.normalised[starts], mode="clip")
        others = np.where(kinds[starts] == SYMBOL, which, others)
        is_spaced = units.normalised[starts - 1] == ord(" ")
        band = self._BANDS.take(ends - starts, mode="clip")
        return Bags.of_one(1 + ((is_spaced * 5 + kinds[starts]) * 16 + others) * 6 + band)


UPPER, LOWER, DIGIT, SYMBOL, HAN = range(5)


def kinds_of(normalised: Ints) -> Ints:
    table = np.full(0x3401, SYMBOL, np.uint8)
    table[ord("A") : ord("Z") + 1], table[ord("a") : ord("z") + 1] = UPPER, LOWER
    table[ord("0")], table[-1] = DIGIT, HAN
    return table.take(normalised, mode="clip")
