"""The open word lists, merged: every word of any of them, with what each list says of it."""

import bisect
import functools
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks import cache, corpora
from benchmarks.segmenters.lac import package_folder
from seqlabel.arrays import offsets_of, ranges
from seqlabel.corpus.lines import read_lines
from seqlabel.store.atomic import replacing
from seqlabel.text.normalise import Normaliser
from seqlabel.text.trie import Trie
from seqlabel.text.units import Units

# For each list: the frequencies that divide its bands, and the kinds that are told apart.
_LISTS = {
    "jieba": ((3, 15, 100, 1000), ("nr", "nrt", "ns", "nt", "nz", "i", "l", "m", "n", "v", "t")),
    "cutword": ((0, 3, 30, 300), ("NN", "NR", "VV")),
    "cutword-long": ((0, 5), ()),
    "lac": ((30, 300), ()),
    "cc-cedict": ((), ("proper", "idiom", "internet")),
    "opensubtitles": ((300,), ()),
    "thuocl": ((100,), ("medical", "food", "place", "person", "idiom")),
    "wikipedia-titles": ((), ()),
    "wiktionary-titles": ((), ()),
    "namemoe-names": ((), ("given-name", "idiom")),
    "namemoe-companies": ((), ()),
    "china-divisions": ((), ()),
    "csl-keywords": ((), ()),
}
_IN_PACKAGES = {
    "cutword": ("cutword", "dict.txt"),
    "cutword-long": ("cutword", "unionwords.txt"),
    "lac": ("LAC", "seg_model/conf/small_seg.dic"),
}
# A model reads every letter as `a`, so only dictionaries are trusted with words such as X光.
_WORD = re.compile("[一-鿿]{2,8}")
_MIXED_WORD = re.compile("[A-Za-z]{1,3}[一-鿿]{1,3}|[一-鿿]{1,3}[A-Za-z]{1,3}")
_DICTIONARIES = ("jieba", "cc-cedict")

# A fact is that a list has a word in a band of frequency (0, 1, ...), or as one of its kinds.
FACTS = [
    (name, each)
    for name, (bands, kinds) in _LISTS.items()
    for each in (*range(len(bands) + 1), *kinds)
]
BITS = {fact: 1 << place for place, fact in enumerate(FACTS)}
SLOTS = 12  # a word's length (2, 3, 4, more) by a character's place in it (first, inside, last)
NORMALISER = Normaliser.keeping_letters(lower=True)


def mask(*names: str) -> int:
    """Return the bits of all that some lists may say of a word."""
    return sum(bit for (name, _), bit in BITS.items() if name in names)


def entries(name: str) -> Iterator[tuple[str, int, str]]:
    """Yield the word, frequency and kind of each usable entry of a list."""
    if name in _IN_PACKAGES:
        package, file = _IN_PACKAGES[name]
        rows = (line.split() for line in read_lines(package_folder(package) / file))
    else:
        path = corpora.folder() / "zh-lexicon" / f"{name}.tsv.xz"
        rows = (line.split("\t") for line in read_lines(path))
    for word, frequency, kind, *_ in ([*row, "", "", ""] for row in rows):
        if _WORD.fullmatch(word) or (name in _DICTIONARIES and _MIXED_WORD.fullmatch(word)):
            yield word, int(frequency) if frequency.isdigit() else 0, kind


@functools.cache
def merged() -> tuple[Trie, NDArray[np.uint64]]:
    """Return a trie that numbers the normalised words from 1, and each number's facts as bits."""
    path = cache.path_for("word-lists", _LISTS, ".npz")
    if not path.exists():
        facts: dict[str, int] = {}
        for name, (bands, _) in _LISTS.items():
            words, frequencies, kinds = zip(*entries(name), strict=True)
            normalised = NORMALISER("\n".join(words)).split("\n")
            for word, frequency, kind in zip(normalised, frequencies, kinds, strict=True):
                band = BITS[name, bisect.bisect_left(bands, frequency)]
                facts[word] = facts.get(word, 0) | band | BITS.get((name, kind), 0)
        trie = Trie.of(list(facts), np.arange(1, len(facts) + 1))
        with replacing(path) as stream:
            np.savez(stream, facts=np.array([0, *facts.values()], np.uint64), **trie.arrays())
    arrays = dict(np.load(path))
    bits = arrays.pop("facts")
    return Trie.restore(arrays), bits


def facts_of(units: Units) -> NDArray[np.uint64]:
    """Return [character, SLOTS]: the facts of the listed words that cover each character."""
    trie, bits = merged()
    found = trie.matches(units.normalised, units.lengths)
    slots = np.repeat(3 * np.minimum(found.lengths - 2, 3) + 1, found.lengths)
    offsets = offsets_of(found.lengths)
    slots[offsets[:-1]] -= 1
    slots[offsets[1:] - 1] += 1
    facts = np.zeros((len(units), SLOTS), np.uint64)
    covered = ranges(found.starts, found.lengths)
    np.bitwise_or.at(facts, (covered, slots), np.repeat(bits[found.values], found.lengths))
    return facts


def unpacked(facts: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Return [character, SLOTS * len(FACTS)], with a byte for each bit."""
    octets = facts[:, :, None].view(np.uint8)
    return np.unpackbits(octets, 2, len(FACTS), "little").reshape(len(facts), -1)
