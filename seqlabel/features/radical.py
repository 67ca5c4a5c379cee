"""The parts of a character, after Shi et al. (2015): 阳 is 阝 日."""

import functools
import itertools
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.corpus.decompositions import MAX_PARTS, SOURCES, read_table
from seqlabel.features.symbols import SymbolOptions, Symbols
from seqlabel.options import between
from seqlabel.text.units import Units

# In a shuffled model's table, an empty line precedes each character and the one whose parts it has.
_STAND_INS = "\n\n"


@dataclass(frozen=True)
class RadicalOptions(SymbolOptions):
    source: str = "components"
    depth: int = between(1, 16, default=1)
    order: int = between(1, 8, default=1)  # the longest n-grams of parts
    shuffled: bool = False  # a control: each character has the parts of some other one
    seed: int = between(0, 2**32 - 1, default=0)  # of the shuffle


class Radical(Symbols):
    """A character's parts. The model keeps the whole table, for characters that training lacked."""

    Options = RadicalOptions
    unit = "char"

    def __init__(self, options: Any, vocabulary: Iterable[str] = (), source: bytes = b"") -> None:
        super().__init__(options, vocabulary, source)
        table, _, pairs = source.decode().partition(_STAND_INS)
        self._table = _entries(table)
        self._stand_ins = dict(zip(pairs[::2], pairs[1::2], strict=False))

    @staticmethod
    def files(options: RadicalOptions) -> list[str]:
        return [] if options.source in SOURCES else [options.source]

    @classmethod
    def prepare(cls, options: RadicalOptions, counts: dict[str, int]) -> bytes:
        """Return the table as text: on each line a character, then its parts between spaces."""
        text = (_bundled_text if options.source in SOURCES else _text_of)(options.source)
        if options.shuffled:
            text += _STAND_INS + "".join(_shuffled_pairs(_entries(text), counts, options.seed))
        return text.encode()

    def __contains__(self, character: str) -> bool:
        return character in self._table

    def parts(self, character: str) -> list[str]:
        """Take a character apart `depth` times. A part with no entry stands for itself."""
        parts = [self._stand_ins.get(character, character)]
        for _ in range(self.options.depth):
            if len(parts) <= MAX_PARTS:  # a user's table may have a cycle
                entries = (self._table.get(part) for part in parts)
                parts = [
                    each
                    for part, entry in zip(parts, entries, strict=True)
                    for each in (entry.split(" ", MAX_PARTS) if entry else [part])
                ]
        return parts

    def symbols(self, text: str) -> list[str]:
        """Return the parts and then their n-grams, with `#` for the character's edges."""
        found = []
        for character in text:
            found += (parts := self.parts(character))
            marked = ["#", *parts, "#"]
            for order in range(2, self.options.order + 1):
                found += map("".join, zip(*(marked[at:] for at in range(order)), strict=False))
        return found

    def distinct_texts(self, units: Units) -> tuple[list[str], Ints]:
        """Keep a character as written if the table has it, and otherwise normalise it, so that all
        digits are one symbol."""
        texts, ranks = units.distinct
        normalised = np.empty(len(texts), np.uint32)
        normalised[ranks] = units.normalised
        pairs = zip(texts, normalised.tolist(), strict=True)
        return [text if text in self else chr(code) for text, code in pairs], ranks


def _text_of(source: str) -> str:
    return "\n".join(whole + " ".join(parts) for whole, parts in read_table(source).items())


# A table has up to 75,000 entries, and each run of a study builds its feature several times.
_bundled_text = functools.cache(_text_of)


@functools.lru_cache(4)
def _entries(text: str) -> Mapping[str, str]:
    return {line[0]: line[1:] for line in text.split("\n") if line}


def _shuffled_pairs(characters: Iterable[str], seen: Container[str], seed: int) -> Iterator[str]:
    """Pair each character with a random one of its own group.

    The training text's characters are one group, so the embedder has the same parts, and as many
    parameters, as without the shuffle. The rest of Unicode's main Han block is another, so that an
    unseen character in ordinary use does not get the exotic parts of the extension blocks.
    """

    def group_of(character: str) -> int:
        return 0 if character in seen else 1 if "\u4e00" <= character <= "\u9fff" else 2

    random = np.random.default_rng(seed)
    for _, members in itertools.groupby(sorted(characters, key=group_of), group_of):
        group = list(members)
        yield from map(str.__add__, group, (group[at] for at in random.permutation(len(group))))
