"""Which strings a tokenizer takes for words, and the cuts that follow from that alone."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from seqlabel import kernel
from seqlabel.compat.jieba.entries import Entries
from seqlabel.compat.jieba.stock import Stock
from seqlabel.text.entry import Entry
from seqlabel.text.inner import with_inner_words
from seqlabel.text.marks import JOIN, isolate
from seqlabel.text.protect import protect
from seqlabel.text.records import Records

Pair = tuple[int, int]  # a start and an end
Lattice = dict[int, dict[int, int]]  # by start and then by end, the frequency of each word


class Dictionary:
    def __init__(self, added: Entries, load_stock: Callable[[], Stock]) -> None:
        """The `added` words override the `stock`. One with frequency 0 is no word."""
        self.added, self._load_stock = added, load_stock
        self._suggested: dict[str, int] = {}  # for the words that were added without a frequency

    @functools.cached_property
    def stock(self) -> Stock:
        """The main dictionary. A plain cut never needs it, and it may take a second model."""
        return self._load_stock()

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.added.add(entry)
        self._suggested = {}

    def frequency(self, word: str) -> int | None:
        entry = self.added.get(word)
        return self._frequency_of(entry) if entry else self.stock.frequency(word)

    def suggested_frequency(self, word: str) -> int:
        """Return jieba's suggestion for a word: the least frequency that is above its present one
        and makes it likelier than its parts."""
        lattice = self._lattice(word, proper=True)
        total = self.stock.total
        shares = (lattice[start][end] / total for start, end in self._likeliest(lattice))
        entry = self.added.get(word)
        present = (entry and entry.frequency) or self.stock.frequency(word) or 0
        return max(int(math.prod(shares) * total), present) + 1

    def isolate_added_words(self, text: str, marks: bytearray) -> bool:
        """Make a token of each added word in jieba's cut without its HMM, which is the words whose
        frequencies have the best product. `marks` are the text's. Return whether there is any."""
        lists = self.stock.lists + self.added.lists_for(text)
        if kernel.native:
            total, compiled = float(self.stock.total), [each.compiled for each in lists]
            return kernel.native.isolate_added_words(text, marks, total, *compiled)
        is_kept = {
            (start, end): frequency != 0 and end - start > 1
            for words in lists
            if words.is_added
            for start, end, frequency in words.find(text)
        }
        winners = [*filter(is_kept.get, self._likeliest(self._lattice(text)) if is_kept else ())]
        for start, end in winners:
            isolate(marks, start, end)
        return bool(winners)

    def pieces(self, text: str) -> Sequence[str]:
        """Return the fewest shorter words and units that make up the text."""
        path = _best_path(self._lattice(text, proper=True), lambda _: -1)
        return [text[start:end] for start, end in path]

    def every_word(self, text: str) -> Iterator[str]:
        """jieba's full mode: all the words, however they overlap, and what none of them covers."""
        covered = 0
        for start, ends in self._lattice(text).items():
            unit_end, *word_ends = sorted(ends)
            if start >= covered and not word_ends:
                yield text[start:unit_end]
            for end in word_ends:
                yield text[start:end]
                covered = max(covered, end)

    def with_inner_words(self, text: str, words: Records) -> Records:
        """jieba's search mode: before each word, the others that begin in it."""
        return with_inner_words(text, words, (self.stock.words, *self.added.lists_for(text)))

    def _frequency_of(self, entry: Entry) -> int:
        if entry.frequency is not None:
            return entry.frequency
        suggested = self._suggested
        if entry.word not in suggested:
            suggested[entry.word] = self.suggested_frequency(entry.word)
        return suggested[entry.word]

    def _likeliest(self, lattice: Lattice) -> list[Pair]:
        log_total = math.log(self.stock.total)  # without added words, so a high frequency wins
        return _best_path(lattice, lambda frequency: math.log(frequency) - log_total)

    def _lattice(self, text: str, proper: bool = False) -> Lattice:
        """Return the units, and the words that consist of whole units. A unit is a character or a
        protected run. If `proper`, the whole text counts as no word."""
        edges = [
            offset
            for offset, mark in enumerate(protect(text))
            if mark != JOIN and not (offset and text.startswith("\r\n", offset - 1))
        ]
        lattice = {start: {end: 1} for start, end in itertools.pairwise([*edges, len(text)])}
        found = self.stock.find(text)
        # The shorter first, as a suggested frequency rests on those of the words within.
        for start, end, entry in sorted(self.added.find(text), key=lambda at: at[1] - at[0]):
            if not proper or end - start < len(text):
                found[start, end] = self._frequency_of(entry)
        if proper:
            found.pop((0, len(text)), None)
        for (start, end), frequency in found.items():
            if frequency and start in lattice and (end in lattice or end == len(text)):
                lattice[start][end] = frequency
        return lattice


def _best_path(lattice: Lattice, weigh: Callable[[int], float]) -> list[Pair]:
    """Return the words whose weights have the highest sum. Of equals, the longer come first."""
    best: dict[int, tuple[float, int]] = {}  # from each offset: the sum, and the first word's end
    for start, ends in reversed(lattice.items()):
        best[start] = max(
            (weigh(frequency) + (best[end][0] if end in best else 0), end)
            for end, frequency in ends.items()
        )
    path, start = [], 0
    while start in best:
        path.append((start, best[start][1]))
        start = best[start][1]
    return path
