"""Features that spell each unit as a few strings: letter trigrams, affixes, radicals and the like.

A subclass says how, in `symbols`. The vocabulary, its storage and its growth are taken care of.
"""

import functools
import itertools
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seqlabel.arrays import Arrays, Bools, Ints, compact, offsets_of, stored_indices
from seqlabel.features.base import UNKNOWN, Bags, EmbedderOptions, Feature, TrainingText
from seqlabel.options import between
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import Units

_CACHED = 1 << 16  # units whose bags a feature remembers


@dataclass(frozen=True)
class SymbolOptions(EmbedderOptions):
    """The base of a `Symbols` embedder's options. Symbols rarer than `min_count` are unknown."""

    min_count: int = between(1, 1_000_000, default=2)


class Symbols(Feature):
    """The base of most embedders. `unit` is `"token"` or `"char"`: what `symbols` is given."""

    Options: ClassVar[type[EmbedderOptions]] = SymbolOptions
    unit = "token"

    def __init__(self, options: Any, vocabulary: Iterable[str] = (), source: bytes = b"") -> None:
        """Number a vocabulary. `source` is the data that `prepare` returned."""
        self.options: Any = options
        self.source = source
        self.id_of = {name: id for id, name in enumerate(dict.fromkeys(vocabulary), 1)}
        self.size = len(self.id_of) + 1
        self._bag = functools.lru_cache(_CACHED)(self._bag_of)

    @abstractmethod
    def symbols(self, text: str) -> Iterable[str]:
        """Return the symbols of a unit, which is given as it is written."""

    @classmethod
    def prepare(cls, options: Any, counts: dict[str, int]) -> bytes:
        """Return any data that `symbols` needs and the model must keep, given the units' counts."""
        return b""

    def spelling(self, name: str) -> str:
        """Return the symbol that a name in a file of vectors stands for."""
        return name

    @classmethod
    def of_counts(cls, options: Any, counts: dict[str, int], base: "Symbols | None" = None) -> Any:
        """Build the feature from the symbols that are frequent enough, the commonest first."""
        base = base or cls(options, source=cls.prepare(options, counts))
        found: Counter[str] = Counter()
        for text, count in counts.items():
            for symbol in base.symbols(text):
                found[symbol] += count
        new = (symbol for symbol, count in found.most_common() if count >= options.min_count)
        return cls(options, [*base.names(), *new], base.source)

    @classmethod
    def fit(
        cls, options: Any, text: TrainingText, base: "Symbols | None" = None
    ) -> tuple["Symbols", Bags]:
        base = base or cls(
            options, source=cls.prepare(options, _counts(*text.units.distinct, text.is_seen))
        )
        texts, ranks = base.distinct_texts(text.units)
        feature = cls.of_counts(options, _counts(texts, ranks, base.counted_units(text)), base)
        return feature, feature.bags_of(texts).take(ranks)

    def encode(self, units: Units) -> Bags:
        texts, ranks = self.distinct_texts(units)
        return self.bags_of(texts).take(ranks)

    def bags_of(self, texts: Iterable[str]) -> Bags:
        bags = list(map(self._bag, texts))
        ids, sizes = (
            np.fromiter(itertools.chain.from_iterable(bags), np.int32),
            list(map(len, bags)),
        )
        return (
            Bags.of_one(ids)
            if set(sizes) == {1}
            else Bags(ids, offsets_of(np.array(sizes, np.int64)))
        )

    def names(self) -> list[str]:
        return list(self.id_of)

    def adopt(self, names: Sequence[str], normaliser: Normaliser) -> tuple["Symbols", Ints]:
        spelled = list(map(self.spelling, names))
        feature = type(self)(self.options, [*self.id_of, *spelled], self.source)
        return feature, np.array([feature.id_of[name] for name in spelled])

    def arrays(self) -> Arrays:
        return strings_as_arrays(self.names()) | {"source": np.frombuffer(self.source, np.uint8)}

    @classmethod
    def restore(cls, options: Any, arrays: Arrays) -> "Symbols":
        names = strings_of({name: array for name, array in arrays.items() if name != "source"})
        feature = cls(options, names, arrays["source"].tobytes())
        if feature.size != len(names) + 1:
            raise ValueError("a vocabulary holds a symbol twice")
        return feature

    def distinct_texts(self, units: Units) -> tuple[list[str], Ints]:
        """Return the distinct texts to give to `symbols`, and each unit's index among them."""
        return units.distinct

    def counted_units(self, text: TrainingText) -> Bools:
        """Return which units count towards `min_count`."""
        return text.is_seen

    def _bag_of(self, text: str) -> tuple[int, ...]:
        return tuple(self.id_of.get(symbol, UNKNOWN) for symbol in self.symbols(text))


def _counts(texts: list[str], ranks: Ints, is_counted: Bools) -> dict[str, int]:
    counts: Counter[str] = Counter()
    seen = np.bincount(ranks[is_counted], minlength=len(texts))
    for each, count in zip(texts, seen.tolist(), strict=True):
        counts[each] += count
    return +counts


def strings_as_arrays(strings: Sequence[str]) -> dict[str, Ints]:
    joined = "".join(strings).encode(errors="surrogatepass")
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    return {"text": np.frombuffer(joined, np.uint8), "lengths": compact(lengths)}


def strings_of(arrays: Arrays) -> list[str]:
    """Invert `strings_as_arrays`. Raise ValueError for arrays that it cannot have returned."""
    joined = arrays["text"].tobytes().decode(errors="surrogatepass")
    (lengths,) = stored_indices({k: v for k, v in arrays.items() if k != "text"}, "lengths")
    bounds = offsets_of(lengths.astype(np.int64)).tolist()
    if bounds[-1] != len(joined):
        raise ValueError("the lengths of some strings do not fit their text")
    return [joined[start:end] for start, end in itertools.pairwise(bounds)]
