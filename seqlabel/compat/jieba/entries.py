"""A word list that can grow between any two searches of a text.

Building a trie after each change would be quadratic for a program that adds a word, cuts a text and
adds the next. So after a change, the words of a text are found by hashing and only they are put in
a trie, until that has cost as much as a trie of all would. The work then stays linear in words plus
text, in whichever order they come.
"""

import threading
from collections.abc import Iterable
from typing import Any

from seqlabel.text.entry import Entry
from seqlabel.text.script import simplified
from seqlabel.text.word_list import WordList

# What a trie costs, in the time that hashing takes for a character.
_PER_TRIE = 100
_PER_WORD = 0.5


class Entries:
    """Adding a word takes constant time, and a longer list does not slow a search.

    The simplified and traditional spellings of a word are one entry. Threads may share the list.
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.by_word: dict[str, Entry] = {}  # by the simplified spelling
        self._lengths: dict[str, frozenset[int]] = {}  # of the words that begin with a character
        self._lock = threading.Lock()
        self._all: WordList | None = None  # None since the last change
        self._spent = 0.0  # on words and texts, since all the words were last put in a trie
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
            if not earlier or earlier.frequency != entry.frequency:
                self._all, self._spent = None, self._spent + 1

    def find(self, text: str) -> list[tuple[int, int, Entry]]:
        """Return the start, the end and the entry of every occurrence of a word."""
        if not (by_word := self.by_word):
            return []
        text = simplified(text)
        return [
            (at, at + size, entry)
            for at, character in enumerate(text)
            for size in self._lengths.get(character, ())
            if at + size <= len(text) and (entry := by_word.get(text[at : at + size]))
        ]

    def lists_for(self, text: str) -> tuple[WordList, ...]:
        """Return one list with at least the words that occur in a text, or none if none do."""
        if not self.by_word:
            return ()
        if words := self._all or self._all_if_due(len(text)):
            return (words,)
        found = {simplified(entry.word): entry.frequency for _, _, entry in self.find(text)}
        self._spent += bool(found) * (_PER_TRIE + _PER_WORD * len(found))
        return (WordList.of(found, is_added=True),) if found else ()

    def _all_if_due(self, characters: int) -> WordList | None:
        with self._lock:
            self._spent += characters
            if not self._all and self._spent > _PER_TRIE + _PER_WORD * len(self.by_word):
                frequencies = {word: entry.frequency for word, entry in self.by_word.items()}
                self._all, self._spent = WordList.of(frequencies, is_added=True), 0.0
            return self._all
