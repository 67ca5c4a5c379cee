"""The user's words and patterns, whose matches always come out whole."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from seqlabel.text.marks import JOIN, isolate
from seqlabel.text.script import simplified
from seqlabel.text.trie import Trie
from seqlabel.text.units import code_points

MAX_LENGTH = 1000

_BLOCK = 1 << 14


class ForcedWords:
    def __init__(self, words: Collection[str]) -> None:
        """No word starts or ends with white space. Each matches in either Chinese script."""
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        codes = code_points(simplified("".join(words)))
        self._trie = Trie.of_codes(codes, lengths, np.ones(len(words), np.uint32))

    def force(self, text: str, marks: bytearray) -> None:
        """Make a token of each occurrence that splits no protected run.

        Of two overlapping words the longer wins; of two equally long, the earlier.
        """
        for block in range(0, len(text), _BLOCK):
            # A long text is matched in blocks that reach far enough on to see what overlaps.
            reach = text[block : block + _BLOCK + 4 * MAX_LENGTH]
            found = self._trie.find(simplified(reach))
            found.sort(key=lambda match: (-match[1], match[0]))
            taken = bytearray(len(reach))
            chosen = []
            for start, length, _ in found:
                end = start + length
                # Whatever is taken is at least as long, so it would cover one of the ends.
                is_free = not (taken[start] or taken[end - 1])
                if is_free and _may_cut(marks, block + start) and _may_cut(marks, block + end):
                    taken[start:end] = b"\1" * length
                    chosen.append((start, end))
            for start, end in chosen:
                if start < _BLOCK:
                    isolate(marks, block + start, block + end)


def force_matches(
    patterns: Collection[re.Pattern[str]],
    text: str,
    rows: Iterable[tuple[int, int]],
    marks: bytearray,
) -> None:
    """Make a token of each match that splits neither a protected run nor an earlier match.

    Each row of the text is matched by itself, and white space at a match's ends is left out.
    """
    for offset, stop in rows:
        row = text[offset:stop]
        for match in (each for pattern in patterns for each in pattern.finditer(row)):
            start = offset + match.end() - len(match[0].lstrip())
            end = offset + match.start() + len(match[0].rstrip())
            if start < end and _may_cut(marks, start) and _may_cut(marks, end):
                isolate(marks, start, end)


def _may_cut(marks: bytearray, position: int) -> bool:
    return position == len(marks) or marks[position] != JOIN
