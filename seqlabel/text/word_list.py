"""Words with their frequencies, in a form that the kernel can search a text for."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.text.script import simplifying_table
from seqlabel.text.trie import Trie
from seqlabel.text.units import code_points, text_of


@dataclass(frozen=True, eq=False)
class WordList:
    """The words of a trie whose number, `value >> shift & mask`, is not 0.

    Attributes:
        table: maps the characters of a text before it is searched.
        frequencies: by number. 0 deletes a word, and NaN stands for none that was given.
        is_added: whether these are the user's own words, rather than a main dictionary's.
    """

    words: Trie
    table: Ints
    frequencies: Floats
    is_added: bool = False
    shift: int = 0
    mask: int = 0xFFFFFFFF

    @classmethod
    def of(cls, frequencies: Mapping[str, int | None], is_added: bool = False) -> "WordList":
        """Make a list of words that are spelt in simplified characters, and match either script."""
        words = Trie.of(list(frequencies), np.arange(1, len(frequencies) + 1))
        by_number = np.array([0, *frequencies.values()], np.float64)
        return cls(words, simplifying_table(), by_number, is_added)

    def find(self, text: str) -> Iterator[tuple[int, int, float]]:
        """Yield the start, the end and the frequency of every occurrence of a word."""
        for start, length, value in self.words.find(text_of(self.table[code_points(text)])):
            if number := value >> self.shift & self.mask:
                yield start, start + length, self.frequencies.item(number)

    @functools.cached_property
    def compiled(self) -> object:
        assert kernel.native
        return kernel.native.WordList(
            self.words.compiled, self.table, self.shift, self.mask, self.frequencies, self.is_added
        )
