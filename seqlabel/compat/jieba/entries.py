"""A word list that can grow between any two searches of a text.

Building a trie after each change would be quadratic for a program that adds a word, cuts a text and
adds the next. So after a change, texts are searched by hashing, until that has cost as much as a
trie would. The work then stays linear in words plus text, in whichever order they come.
"""

import threading
from collections.abc import Iterable
from typing import Any

import numpy as np

from seqlabel.text.entry import Entry
from seqlabel.text.script import simplified
from seqlabel.text.trie import Trie

# What a trie costs, in the time that hashing takes for a character.
_PER_TRIE = 5000
_PER_WORD = 10


class Entries:
    """Adding a word takes constant time, and a longer list does not slow a search.

    The simplified and traditional spellings of a word are one entry. Threads may share the list.
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.by_word: dict[str, Entry] = {}  # by the simplified spelling
        self._lengths: dict[str, frozenset[int]] = {}  # of the words that begin with a character
        self._lock = threading.Lock()
        self._trie: Trie | None = None  # of all the words, or None since the last new one
        self._hashed = 0  # characters, since a trie was last built
        for entry in entries:
            self.add(entry)

    def __getstate__(self) -> dict[str, Any]:
        return {"by_word": self.by_word}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Entries(state["by_word"].values())))

    def get(self, word: str) -> Entry | None:
        return self.by_word.get(simplified(word)) if self.by_word else None

    def add(self, entry: Entry) -> None:
        """Add an entry, replacing an earlier one of the same word."""
        word = simplified(entry.word)
        with self._lock:
            earlier, self.by_word[word] = self.by_word.get(word), entry
            if not earlier:  # a new set, as another thread may be reading the old
                self._lengths[word[0]] = self._lengths.get(word[0], frozenset()) | {len(word)}
                self._trie = None

    def find(self, text: str) -> list[tuple[int, int, Entry]]:
        """Return the start, the end and the entry of every occurrence of a word."""
        if not (by_word := self.by_word):
            return []
        text = simplified(text)
        if trie := self._trie or self._trie_if_due(len(text)):
            return [
                (at, at + size, by_word[text[at : at + size]]) for at, size, _ in trie.find(text)
            ]
        return [
            (at, at + size, entry)
            for at, character in enumerate(text)
            for size in self._lengths.get(character, ())
            if at + size <= len(text) and (entry := by_word.get(text[at : at + size]))
        ]

    def _trie_if_due(self, characters: int) -> Trie | None:
        with self._lock:
            self._hashed += characters
            if not self._trie and self._hashed > _PER_TRIE + _PER_WORD * len(self.by_word):
                words, self._hashed = list(self.by_word), 0
                self._trie = Trie.of(words, np.ones(len(words), np.uint32))
            return self._trie
