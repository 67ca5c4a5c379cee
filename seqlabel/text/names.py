"""Finds the user's own names in a text, however it is spaced or wrapped."""

from collections.abc import Iterable
from unicodedata import normalize

import numpy as np

from seqlabel.arrays import Ints, offsets_of
from seqlabel.text.entry import Entry
from seqlabel.text.script import FIRST_HAN, simplified
from seqlabel.text.trie import Trie
from seqlabel.text.units import code_points, text_of

MAX_NAME = 200  # characters: a name fits in the margin that long rows are decoded with

_ALIKE = str.maketrans("’‘•‧・İ", "''···I") | {code + 0xFEE0: code for code in range(0x21, 0x7F)}


class NameList:
    """A name matches in either Chinese script, either width and either form of an accent. White
    space counts only between two letters or digits that are not Chinese, and there any is the same.
    """

    def __init__(self, entries: Iterable[Entry], ignore_case: bool) -> None:
        """Each entry's tag is its label."""
        self._ignore_case = ignore_case
        entries = [
            each._replace(word=word)
            for each in entries
            for word in {each.word, normalize("NFC", each.word), normalize("NFD", each.word)}
        ]
        keys, kept = self._key_of("\0".join(each.word for each in entries))
        sizes = np.array([len(each.word) + 1 for each in entries], np.int64)
        edges = np.searchsorted(kept, offsets_of(sizes)).tolist()
        labels: dict[str, dict[str, None]] = {}
        for entry, start, end in zip(entries, edges, [*edges[1:-1], len(keys) + 1], strict=False):
            labels.setdefault(keys[start : end - 1], {})[str(entry.tag)] = None
        self.labels = {key: tuple(own) for key, own in labels.items()}
        self._labels = [(), *self.labels.values()]
        self._trie = Trie.of(list(labels), np.arange(1, len(labels) + 1))

    def find(self, text: str, offset: int = 0) -> list[tuple[int, int, tuple[str, ...]]]:
        """Return the start, the end and the labels of each occurrence, the longest first. The text
        begins at `offset`."""
        if not self.labels:
            return []
        key, kept = self._key_of(text)
        found = sorted(self._trie.find(key), key=lambda match: (-match[1], match[0]))
        return [
            (offset + int(kept[at]), offset + int(kept[at + size - 1]) + 1, self._labels[number])
            for at, size, number in found
        ]

    def _key_of(self, text: str) -> tuple[str, Ints]:
        """Return a text as it is matched, and the offset in the text of each character of that."""
        text = simplified(text.translate(_ALIKE))
        codes = code_points(text.lower() if self._ignore_case else text)
        is_space = np.char.isspace(codes.view("U1"))
        solid = np.flatnonzero(~is_space)
        is_letter = np.char.isalnum(codes[solid].view("U1")) & (codes[solid] < FIRST_HAN)
        spaces = solid[:-1][(np.diff(solid) > 1) & is_letter[:-1] & is_letter[1:]] + 1
        kept = np.sort(np.append(solid, spaces))
        return text_of(np.where(is_space, ord(" "), codes)[kept]), kept
