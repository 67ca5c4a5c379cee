"""Features of how a word is spelled: whole, by its ends, and by its letter trigrams."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.features.symbols import SymbolOptions, Symbols
from seqlabel.options import between
from seqlabel.text.units import Units

JOINER = "_"  # between the words of an n-gram, as in word2vec's phrases

_LONGEST = 64  # characters of a token that are spelled out; a longer one keeps both its ends


@dataclass(frozen=True)
class CasedOptions(SymbolOptions):
    lower: bool = True


class Cased(Symbols):
    Options = CasedOptions

    def spelling(self, name: str) -> str:
        return name.lower() if self.options.lower else name

    def _spelled(self, token: str) -> str:
        half = _LONGEST // 2
        return self.spelling(token if len(token) <= _LONGEST else token[:half] + token[-half:])


@dataclass(frozen=True)
class WordOptions(CasedOptions):
    order: int = between(1, 8, default=1)


class Word(Cased):
    """The word, or the n-gram of words that begins with it."""

    Options = WordOptions

    def symbols(self, text: str) -> list[str]:
        return [self.spelling(text)]

    def distinct_texts(self, units: Units) -> tuple[list[str], Ints]:
        if self.options.order == 1:
            return units.distinct
        words, own = units.distinct
        ends = np.repeat(units.offsets[1:], units.lengths)
        texts, ranks, words = words, own, [*words, ""]  # nothing follows a sequence
        for step in range(1, self.options.order):
            places = np.arange(len(own)) + step
            following = np.where(places < ends, own.take(places, mode="clip"), len(words) - 1)
            pairs, ranks = np.unique(ranks * len(words) + following, return_inverse=True)
            parts = (divmod(pair, len(words)) for pair in pairs.tolist())
            texts = [texts[first] + JOINER + words[last] for first, last in parts]
        return texts, ranks


@dataclass(frozen=True)
class AffixOptions(CasedOptions):
    length: int = between(1, 16, default=3)


class Affix(Cased):
    """Each prefix and suffix up to a length: `cat` has `c- -t ca- -at`, for a length of 2."""

    Options = AffixOptions

    def symbols(self, text: str) -> Iterator[str]:
        word = self._spelled(text)
        for length in range(1, min(self.options.length, len(word)) + 1):
            yield from (word[:length] + "-", "-" + word[-length:])


class Trigram(Cased):
    """The word hashing of Huang et al. (2013): `cat` is `#ca cat at#`."""

    def symbols(self, text: str) -> list[str]:
        marked = f"#{self._spelled(text)}#"
        return [marked[start : start + 3] for start in range(len(marked) - 2)]
