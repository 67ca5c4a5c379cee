"""The parts of a character, after Shi et al. (2015): 阳 is 阝 日."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.corpus.decompositions import MAX_PARTS, SOURCES, read_table
from seqlabel.features.symbols import SymbolOptions, Symbols
from seqlabel.options import between
from seqlabel.text.units import Units


@dataclass(frozen=True)
class RadicalOptions(SymbolOptions):
    source: str = "components"
    depth: int = between(1, 16, default=1)
    order: int = between(1, 8, default=1)  # the longest n-grams of parts


class Radical(Symbols):
    """A character's parts. The model keeps the whole table, for characters that training lacked."""

    Options = RadicalOptions
    unit = "char"

    def __init__(self, options: Any, vocabulary: Iterable[str] = (), source: bytes = b"") -> None:
        super().__init__(options, vocabulary, source)
        self._table = {line[0]: line[1:] for line in source.decode().split("\n") if line}

    @staticmethod
    def files(options: RadicalOptions) -> list[str]:
        return [] if options.source in SOURCES else [options.source]

    @classmethod
    def prepare(cls, options: RadicalOptions, counts: dict[str, int]) -> bytes:
        """Return the table as text: on each line a character, then its parts between spaces."""
        table = read_table(options.source)
        return "\n".join(whole + " ".join(parts) for whole, parts in table.items()).encode()

    def __contains__(self, character: str) -> bool:
        return character in self._table

    def parts(self, character: str) -> list[str]:
        """Take a character apart `depth` times. A part with no entry stands for itself."""
        parts = [character]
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
