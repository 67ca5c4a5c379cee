"""Which strings a tokenizer takes for words, and the cuts that follow from that alone."""

import itertools
from collections.abc import Iterator, Sequence

from seqlabel.compat.jieba.entries import Entries
from seqlabel.compat.jieba.stock import StockWords
from seqlabel.text.marks import JOIN
from seqlabel.text.protect import protect


class Dictionary:
    WHOLE = 10_000  # stands for the frequency of a word that was added without one

    def __init__(self, listed: Entries, stock: StockWords | None) -> None:
        """The user's `listed` words override the `stock`. One with frequency 0 is no word."""
        self._listed = listed
        self._stock = stock

    def frequency(self, word: str) -> int | None:
        if entry := self._listed.get(word):
            return self.WHOLE if entry.frequency is None else entry.frequency
        return self._stock.frequency(word) if self._stock else None

    def every_word(self, text: str) -> Iterator[str]:
        """jieba's full mode: all the words, however they overlap, and what none of them covers."""
        covered = 0
        for start, (unit_end, *word_ends) in self._lattice(text).items():
            if start >= covered and not word_ends:
                yield text[start:unit_end]
            for end in word_ends:
                yield text[start:end]
                covered = max(covered, end)

    def inner_words(self, word: str) -> Iterator[tuple[str, int]]:
        """What jieba's search mode adds: the words of two and then of three characters within a
        longer one, each with its offset."""
        for length in range(2, min(len(word), 4)):
            for start in range(len(word) - length + 1):
                if self.frequency(inner := word[start : start + length]):
                    yield inner, start

    def pieces(self, text: str) -> Sequence[str]:
        """The fewest words and units that make up the text; of equals, the longer come first."""
        lattice = self._lattice(text)
        best = {len(text): (0, 0)}  # from each offset: how many pieces, and minus the first's end
        for start in reversed(lattice):
            best[start] = min((1 + best[end][0], -end) for end in lattice[start])
        pieces, start = [], 0
        while start < len(text):
            end = -best[start][1]
            pieces.append(text[start:end])
            start = end
        return pieces

    def _lattice(self, text: str) -> dict[int, list[int]]:
        """For the start of each unit, its own end and then those of the longer words that begin
        there. A unit is a character or a protected run, which no word may split."""
        marks = protect(text)
        edges = [
            offset
            for offset, mark in enumerate(marks)
            if mark != JOIN and not (offset and text.startswith("\r\n", offset - 1))
        ]
        lattice = {start: [end] for start, end in itertools.pairwise([*edges, len(text)])}
        for start, end in sorted(self._occurrences(text)):
            ends = lattice.get(start)
            if ends and end > ends[0] and (end in lattice or end == len(text)):
                ends.append(end)
        return lattice

    def _occurrences(self, text: str) -> set[tuple[int, int]]:
        found = {each[:2] for each in self._stock.find(text)} if self._stock else set()
        for start, entry in self._listed.find(text):
            change = found.discard if entry.frequency == 0 else found.add
            change((start, start + len(entry.word)))
        return found
