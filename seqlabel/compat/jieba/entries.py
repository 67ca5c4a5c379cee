"""A word list that can grow between any two searches of a text."""

from collections.abc import Iterable, Iterator
from typing import Any

from seqlabel.text.entry import Entry
from seqlabel.text.script import simplified


class Entries:
    """Adding a word takes constant time, and a longer list does not slow a search.

    The simplified and traditional spellings of a word are one entry.
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.by_word: dict[str, Entry] = {}  # by the simplified spelling
        self._lengths: dict[str, frozenset[int]] = {}  # of the words that begin with a character
        for entry in entries:
            self.add(entry)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Index the words again, as an older pickle has them under their spelling as written."""
        vars(self).update(vars(Entries(state["by_word"].values())))

    def get(self, word: str) -> Entry | None:
        return self.by_word.get(simplified(word)) if self.by_word else None

    def add(self, entry: Entry) -> None:
        """Add an entry, replacing an earlier one of the same word."""
        word = simplified(entry.word)
        self.by_word[word] = entry
        lengths = self._lengths.get(word[0], frozenset())
        if len(word) not in lengths:
            self._lengths[word[0]] = lengths | {len(word)}  # another thread may be reading the old

    def find(self, text: str) -> Iterator[tuple[int, Entry]]:
        """Yield every occurrence of a word, with its offset."""
        text = simplified(text) if self.by_word else ""
        for start, character in enumerate(text):
            for length in self._lengths.get(character, ()):
                end = start + length
                if end <= len(text) and (entry := self.by_word.get(text[start:end])):
                    yield start, entry
