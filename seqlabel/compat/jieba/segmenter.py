"""Runs a model, which never changes, with a word list that does.

Compiling the list after each change would be quadratic for a program that adds a word, cuts a text
and adds the next. But a cut depends only on the words that occur in its text. So after a change
each text gets just its own words compiled, until that has cost as much as compiling them all. The
work then stays linear in words plus text, in whichever order they come.
"""

import threading
from collections.abc import Collection, Iterable

from seqlabel.compat.jieba.entries import Entries
from seqlabel.model import Model
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text.entry import Entry
from seqlabel.text.records import fill_gaps, strings_of

# Costs, in the time that it takes to compile a word.
_PER_TEXT = 100
_PER_CHARACTER = 0.25


class Segmenter:
    def __init__(self, model: Model, listed: Entries) -> None:
        """`model` is one of words. From now on, `listed` changes only through `add`."""
        self._model = model
        self._listed = listed
        self._lock = threading.Lock()
        self._compiled: WordPredictor | None = (
            None  # with all the words, or None since the last change
        )
        self._spent = 0.0  # on single texts, since all the words were last compiled

    def add(self, entries: Iterable[Entry]) -> None:
        with self._lock:
            for entry in entries:
                if self._listed.get(entry.word) != entry:
                    self._listed.add(entry)
                    self._compiled = None

    def tokens(self, text: str) -> list[str]:
        """The words, and as in jieba each CRLF and each other character of white space."""
        words = (self._compiled or self._words_for(text)).records(text)
        return strings_of(text, fill_gaps(text, words))

    def _words_for(self, text: str) -> WordPredictor:
        with self._lock:
            if self._compiled is None:
                self._spent += _PER_TEXT + _PER_CHARACTER * len(text)
                if self._spent < len(self._listed.by_word):
                    return self._compile({entry for _, entry in self._listed.find(text)})
                self._compiled, self._spent = self._compile(self._listed.by_word.values()), 0
            return self._compiled

    def _compile(self, entries: Collection[Entry]) -> WordPredictor:
        # To force a single character would cut it out of every word that holds it.
        longer = [entry for entry in entries if len(entry.word) > 1]
        overrides = PredictOptions(
            user_words=tuple(entry for entry in longer if entry.frequency is None),
            preferred_words=tuple(entry for entry in longer if entry.frequency),
        )
        plain = self._model.predictor
        assert isinstance(plain, WordPredictor)
        return WordPredictor(self._model.data, overrides, plain.scorer)
