"""A tokenizer's main dictionary: jieba's own, or one that the user has set."""

import functools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from seqlabel import bundled
from seqlabel.features import grades
from seqlabel.features.lexicon import LENGTHS, Lexicon
from seqlabel.loading import shared
from seqlabel.model import Model
from seqlabel.text.entry import Entry
from seqlabel.text.language import HAN
from seqlabel.text.script import simplified
from seqlabel.text.word_list import WordList

OPEN_MODEL = "zh-words-open"

_SOURCE = "jieba"


class Stock(ABC):
    """Words with their frequencies. They match in either script."""

    def __init__(self, words: WordList) -> None:
        """`words` has every word of several characters, though perhaps not its exact frequency."""
        self.words = words
        self.frequency = functools.lru_cache(1 << 16)(self._frequency)

    @property
    @abstractmethod
    def lists(self) -> tuple[WordList, ...]:
        """The lists that give the frequencies. A later one overrides an earlier."""

    @property
    @abstractmethod
    def total(self) -> int:
        """The sum of all frequencies, and at least 1."""

    @abstractmethod
    def entries(self) -> Iterable[Entry]: ...

    @functools.cached_property
    def tags(self) -> dict[str, str]:
        """The tag of each word that has one, as it is written and in simplified characters."""
        tags = {word: tag for word, _, tag in self.entries() if tag}
        return {simplified(word): tag for word, tag in tags.items()} | tags

    def find(self, text: str) -> dict[tuple[int, int], int]:
        """Return the frequency of every occurrence of a word, by its start and end."""
        found = (each for words in self.lists for each in words.find(text))
        return {(start, end): int(frequency) for start, end, frequency in found}

    def _frequency(self, word: str) -> int | None:
        return self.find(word).get((0, len(word)))


class JiebaStock(Stock):
    """jieba's dictionary, from the lexicon of a model that was trained with it. The lexicon has
    only bands of frequency, so a bundled table adds those of characters and of common words."""

    def __init__(self, model: Model) -> None:
        lexicon = _lexicon_of(model) or _lexicon_of(model := shared(OPEN_MODEL))
        assert lexicon
        by_grade = np.array([*map(grades.dictionary_frequency, range(256))], np.float64)
        table, shift = model.data.normaliser.table, 8 * lexicon.options.sources.index(_SOURCE)
        super().__init__(WordList(lexicon.words, table, by_grade, shift=shift, mask=0xFF))

    @functools.cached_property
    def lists(self) -> tuple[WordList, ...]:
        return self.words, _exact_words()

    @functools.cached_property
    def total(self) -> int:
        return int(bundled.table("frequencies.txt")[0])

    def entries(self) -> Iterable[Entry]:
        """The lexicon folds letters and digits, so words that have any come from the table."""
        words, is_han = self.words, re.compile(f"[{HAN}]+").fullmatch
        details = [(int(f), grades.dictionary_tag(g)) for g, f in enumerate(words.frequencies)]
        by_word = {
            word: Entry(word, *details[grade])
            for word, value in words.words.items()
            if (grade := value >> words.shift & words.mask) and is_han(word)
        }
        return (by_word | {entry.word: entry for entry in _exact_entries()}).values()


class UserStock(Stock):
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        frequencies = {simplified(entry.word): entry.frequency for entry in entries}
        super().__init__(WordList.of({word: each for word, each in frequencies.items() if each}))

    @functools.cached_property
    def lists(self) -> tuple[WordList, ...]:
        """A word that no model can be made to prefer wins as an added word does."""
        others = {simplified(each.word): each.frequency for each in unpreferable(self._entries)}
        return (self.words, WordList.of(others, is_added=True)) if others else (self.words,)

    @functools.cached_property
    def total(self) -> int:
        return max(int(self.words.frequencies.sum()), 1)

    def entries(self) -> Iterable[Entry]:
        return self._entries


def is_preferable(word: str) -> bool:
    """Return whether a model can weigh a word. It has learnt nothing of symbols and spaces."""
    return word.isalnum() and len(word) in LENGTHS


def unpreferable(entries: Iterable[Entry]) -> Iterator[Entry]:
    return (e for e in entries if e.frequency and len(e.word) > 1 and not is_preferable(e.word))


@functools.cache
def _exact_words() -> WordList:
    return WordList.of({word: frequency for word, frequency, _ in _exact_entries()})


def _exact_entries() -> Iterator[Entry]:
    for frequency, tag, *words in map(str.split, bundled.table("frequencies.txt")[1:]):
        yield from (Entry(word, int(frequency), tag) for word in words)


def _lexicon_of(model: Model) -> Lexicon | None:
    lexicons = (each for each in model.data.features.values() if isinstance(each, Lexicon))
    return next((each for each in lexicons if _SOURCE in each.options.sources), None)
