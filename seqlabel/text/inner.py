"""The words within a word, or across its end, by which a search index should also find it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from seqlabel import kernel
from seqlabel.text.language import HAN
from seqlabel.text.records import RECORD, Records, pairs_of, records_of_pairs
from seqlabel.text.word_list import WordList

# The parts of a compound are its runs of Han and of other letters and digits, and then the words
# and numbers in those: `GPT-4o` has `GPT` and `4o`, and `iPhone15` has `iPhone` and `15`.
_LETTER = rf"[^\W\d_〇{HAN}]"
_DIGIT = r"(?:\d|(?<=\d)[.,．](?=\d))"
_RUN = f"(?:{_LETTER}|{_DIGIT})+"
_PARTS = (f"[〇{HAN}]+|{_RUN}", f"{_LETTER}{{2,}}|{_DIGIT}{{2,}}")

_SHORT, _LONGEST = 3, 32  # the longest inner word of a dictionary word, and of any other


def with_inner_words(text: str, records: Records, lists: Sequence[WordList] = ()) -> Records:
    """Put before each record its parts and the listed words that begin in it, the shortest first.

    A listed word splits no run of letters and digits. If it goes on into a later record, as 糖尿病
    does in 糖尿 病史, it needs three characters: two often spell a word by chance.
    """
    if kernel.native:
        return kernel.native.add_inner_words(text, records, *[each.compiled for each in lists])
    pairs, pieces = pairs_of(records), []
    runs = re.finditer(_RUN, text)
    inside = {offset for run in runs for offset in range(run.start() + 1, run.end())}
    listed, added = _lengths(text, pairs, lists)
    for index, (start, end) in enumerate(pairs):
        parts = (each for pattern in _PARTS for each in re.finditer(pattern, text[start:end]))
        found = {(len(part[0]), start + part.start()) for part in parts}
        longest = _SHORT if end - start in listed[start] else _LONGEST
        found |= {
            (length, at)
            for at in range(start, end)
            for length in listed[at] | added[at]
            if (length >= _SHORT if at + length > end else length <= longest or length in added[at])
            and inside.isdisjoint((at, at + length))
        }
        if found := found - {(end - start, start)}:
            pieces.append(records_of_pairs((at, at + length) for length, at in sorted(found)))
        pieces.append(records[index * RECORD.itemsize : (index + 1) * RECORD.itemsize])
    return b"".join(pieces)


def _lengths(
    text: str, pairs: list[tuple[int, int]], lists: Iterable[WordList]
) -> tuple[defaultdict[int, set[int]], defaultdict[int, set[int]]]:
    """Return, by offset, the lengths of the main dictionary's words and of the added words, in
    the stretch of the text that the pairs span."""
    listed, added = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    low, high = min(pairs, default=(0, 0))[0], max((end for _, end in pairs), default=0)
    for words in lists:
        for start, end, frequency in words.find(text[low:high]):
            if words.is_added and frequency == 0:
                listed[low + start].discard(end - start)
            elif 1 < end - start <= _LONGEST:
                (added if words.is_added else listed)[low + start].add(end - start)
    return listed, added
