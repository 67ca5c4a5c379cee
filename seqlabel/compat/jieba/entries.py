"""A word list that can grow between any two searches of a text."""

from collections.abc import Iterable, Iterator

from seqlabel.corpus.wordlist import Entry


class Entries:
    """Adding a word takes constant time, and a search no longer for a longer list."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.by_word: dict[str, Entry] = {}
        self._lengths: dict[str, frozenset[int]] = {}  # of the words that begin with a character
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        """It replaces an earlier entry of the same word."""
        word = entry.word
        self.by_word[word] = entry
        lengths = self._lengths.get(word[0], frozenset())
        if len(word) not in lengths:
            self._lengths[word[0]] = lengths | {len(word)}  # another thread may be reading the old

    def find(self, text: str) -> Iterator[tuple[int, Entry]]:
        """Every occurrence of a word, with its offset."""
        for start, character in enumerate(text if self.by_word else ""):
            for length in self._lengths.get(character, ()):
                end = start + length
                if end <= len(text) and (entry := self.by_word.get(text[start:end])):
                    yield start, entry
