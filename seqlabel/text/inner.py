"""The shorter words within a word, by which a search index should also find it."""

import re
from collections.abc import Iterator

from seqlabel import kernel
from seqlabel.arrays import Ints
from seqlabel.text.language import HAN
from seqlabel.text.records import RECORD, Records, pairs_of, records_of_pairs
from seqlabel.text.trie import Trie
from seqlabel.text.units import code_points, text_of

# The parts of a compound are its runs of Han and of other letters and digits, and then the words
# and numbers in those: `GPT-4o` has `GPT` and `4o`, and `iPhone15` has `iPhone` and `15`.
_LETTER = rf"[^\W\d_〇{HAN}]"
_DIGIT = r"(?:\d|(?<=\d)[.,．](?=\d))"
_RUN = f"(?:{_LETTER}|{_DIGIT})+"
_PARTS = (f"[〇{HAN}]+|{_RUN}", f"{_LETTER}{{2,}}|{_DIGIT}{{2,}}")

_SHORT, _LONGEST = 3, 32  # the longest inner word of a dictionary word, and of any other


class InnerWords:
    def __init__(self, words: Trie, table: Ints, mask: int) -> None:
        """The dictionary is those `words` whose value has a bit of `mask`. They are matched on
        the text as `table` maps its characters."""
        self._words, self._table, self._mask = words, table, mask
        self._buffer = table.data  # quicker for the kernel to borrow than the array

    def add(self, text: str, records: Records) -> Records:
        """Put before each record its parts and the dictionary words within it, the shortest first.

        A dictionary word counts if it has two characters or more, and splits no run of letters
        and digits.
        """
        if kernel.native:
            trie = self._words.compiled
            return kernel.native.add_inner_words(text, records, trie, self._buffer, self._mask)
        pieces = []
        for index, (start, end) in enumerate(pairs_of(records)):
            if inner := set(self._within(text[start:end])) - {(end - start, 0)}:
                spans = ((start + at, start + at + length) for length, at in sorted(inner))
                pieces.append(records_of_pairs(spans))
            pieces.append(records[index * RECORD.itemsize : (index + 1) * RECORD.itemsize])
        return b"".join(pieces)

    def _within(self, word: str) -> Iterator[tuple[int, int]]:
        """Yield the length and the offset of each inner word."""
        for pattern in _PARTS:
            yield from ((len(part[0]), part.start()) for part in re.finditer(pattern, word))
        runs = re.finditer(_RUN, word)
        inside = {offset for run in runs for offset in range(run.start() + 1, run.end())}
        matches = self._words.find(text_of(self._table[code_points(word)]))
        found = [
            (size, at) for at, size, value in matches if value & self._mask and size <= _LONGEST
        ]
        longest = _SHORT if (len(word), 0) in found else _LONGEST
        for length, at in found:
            if 1 < length <= longest and inside.isdisjoint((at, at + length)):
                yield length, at
