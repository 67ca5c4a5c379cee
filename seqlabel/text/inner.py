"""The words within a word, or across its end, by which a search index should also find it."""

import re
from collections import defaultdict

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

SHORT, _LONGEST = 3, 32  # the longest inner word of a dictionary word, and of any other


class InnerWords:
    def __init__(self, words: Trie, table: Ints, mask: int) -> None:
        """The dictionary is those `words` whose value has a bit of `mask`. They are matched on
        the text as `table` maps its characters."""
        self._words, self._table, self._mask = words, table, mask
        self._buffer = table.data  # quicker for the kernel to borrow than the array

    def add(self, text: str, records: Records) -> Records:
        """Put before each record its parts and the dictionary words that begin in it, the shortest
        first.

        A dictionary word splits no run of letters and digits. If it goes on into a later record, as
        糖尿病 does in 糖尿 病史, it needs three characters: two often spell a word by chance.
        """
        if kernel.native:
            trie = self._words.compiled
            return kernel.native.add_inner_words(text, records, trie, self._buffer, self._mask)
        pairs, pieces = pairs_of(records), []
        runs = re.finditer(_RUN, text)
        inside = {offset for run in runs for offset in range(run.start() + 1, run.end())}
        lengths = self._lengths(text, pairs)
        for index, (start, end) in enumerate(pairs):
            parts = (each for pattern in _PARTS for each in re.finditer(pattern, text[start:end]))
            found = {(len(part[0]), start + part.start()) for part in parts}
            longest = SHORT if end - start in lengths[start] else _LONGEST
            found |= {
                (length, at)
                for at in range(start, end)
                for length in lengths[at]
                if (length >= SHORT if at + length > end else length <= longest)
                and inside.isdisjoint((at, at + length))
            }
            if found := found - {(end - start, start)}:
                pieces.append(records_of_pairs((at, at + length) for length, at in sorted(found)))
            pieces.append(records[index * RECORD.itemsize : (index + 1) * RECORD.itemsize])
        return b"".join(pieces)

    def _lengths(self, text: str, pairs: list[tuple[int, int]]) -> defaultdict[int, list[int]]:
        """Return, by offset, the lengths of the dictionary words in the stretch that words span."""
        lengths = defaultdict[int, list[int]](list)
        if pairs and self._mask:
            low, high = min(pairs)[0], max(end for _, end in pairs)
            for at, length, value in self._words.find(
                text_of(self._table[code_points(text[low:high])])
            ):
                if value & self._mask and 1 < length <= _LONGEST:
                    lengths[low + at].append(length)
        return lengths
