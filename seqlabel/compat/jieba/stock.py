"""A tokenizer's main dictionary: jieba's own, or one that the user has set."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

import numpy as np

from seqlabel import bundled
from seqlabel.arrays import Ints
from seqlabel.features import grades
from seqlabel.features.lexicon import Lexicon
from seqlabel.model import Model, shared
from seqlabel.text.entry import Entry
from seqlabel.text.inner import InnerWords
from seqlabel.text.script import simplified, simplifying_table
from seqlabel.text.trie import Trie
from seqlabel.text.units import code_points, text_of

OPEN_MODEL = "zh-words-open"

_SOURCE = "jieba"


class Stock(ABC):
    """Words with their frequencies. They match in either script."""

    def __init__(self, words: Trie, table: Ints, shift: int) -> None:
        """The byte at `shift` in a word's value is its grade. `table` maps the text first."""
        self._words, self._table, self._shift = words, table, shift
        self.inner_words = InnerWords(words, table, 0xFF << shift)
        self.frequency = functools.lru_cache(1 << 16)(self._frequency)

    @property
    @abstractmethod
    def counts(self) -> tuple[dict[str, int], int]:
        """The exact frequencies by simplified spelling, and the total of all frequencies."""

    def find(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Yield the start, the end and the frequency of every occurrence of a word."""
        (exact, _), spelling = self.counts, simplified(text)
        for start, character in enumerate(spelling):
            if frequency := exact.get(character):
                yield start, start + 1, frequency
        for start, length, value in self._words.find(text_of(self._table[code_points(text)])):
            if grade := value >> self._shift & 0xFF:
                word = spelling[start : start + length]
                yield start, start + length, exact.get(word) or grades.dictionary_frequency(grade)

    def _frequency(self, word: str) -> int | None:
        return next(
            (each for start, end, each in self.find(word) if end - start == len(word)), None
        )


class JiebaStock(Stock):
    """jieba's dictionary, from the lexicon of a model that was trained with it. The lexicon has
    only bands of frequency, so a bundled table adds those of characters and of common words."""

    def __init__(self, model: Model) -> None:
        lexicon = _lexicon_of(model) or _lexicon_of(model := shared(OPEN_MODEL))
        assert lexicon
        shift = 8 * lexicon.options.sources.index(_SOURCE)
        super().__init__(lexicon.words, model.data.normaliser.table, shift)

    @property
    def counts(self) -> tuple[dict[str, int], int]:
        return _bundled_counts()


class UserStock(Stock):
    def __init__(self, entries: Iterable[Entry]) -> None:
        exact = {simplified(entry.word): entry.frequency or 0 for entry in entries}
        self._counts = exact, sum(exact.values())
        words = [word for word, frequency in exact.items() if frequency and len(word) > 1]
        super().__init__(Trie.of(words, np.ones(len(words), np.uint32)), simplifying_table(), 0)

    @property
    def counts(self) -> tuple[dict[str, int], int]:
        return self._counts


@functools.cache
def _bundled_counts() -> tuple[dict[str, int], int]:
    total, *rows = bundled.table("frequencies.txt")
    exact: dict[str, int] = {}
    for frequency, *words in map(str.split, rows):
        exact |= dict.fromkeys(words, int(frequency))
    return exact, int(total)


def _lexicon_of(model: Model) -> Lexicon | None:
    lexicons = (each for each in model.data.features.values() if isinstance(each, Lexicon))
    return next((each for each in lexicons if _SOURCE in each.options.sources), None)
