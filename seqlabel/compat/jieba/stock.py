"""The dictionary of jieba, read from the lexicon of a model that was trained with it."""

import functools

from seqlabel.features import grades
from seqlabel.features.lexicon import Lexicon
from seqlabel.model import Model, shared

_SOURCE = "jieba"
_FALLBACK = "zh-words-open"  # whose terms bind no one


class StockWords:
    """The words of two characters or more. They match in either script and either width."""

    def __init__(self, model: Model) -> None:
        lexicon = _lexicon_of(model)
        if lexicon is None:
            lexicon = _lexicon_of(model := shared(_FALLBACK))
        assert lexicon
        self._trie = lexicon.words
        self._normalise = model.data.normaliser
        self._shift = 8 * lexicon.options.sources.index(_SOURCE)
        self.frequency = functools.lru_cache(1 << 16)(self._frequency)

    def find(self, text: str) -> list[tuple[int, int, int]]:
        """The start, the end and the grade of every occurrence of a word."""
        return [
            (start, start + length, grade)
            for start, length, value in self._trie.find(self._normalise(text))
            if (grade := value >> self._shift & 0xFF)
        ]

    def _frequency(self, word: str) -> int | None:
        whole = (grade for start, end, grade in self.find(word) if end - start == len(word))
        return next(map(grades.dictionary_frequency, whole), None)


def _lexicon_of(model: Model) -> Lexicon | None:
    lexicons = (each for each in model.data.features.values() if isinstance(each, Lexicon))
    return next((each for each in lexicons if _SOURCE in each.options.sources), None)
