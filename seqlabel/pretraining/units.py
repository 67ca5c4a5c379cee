"""Cuts raw text into the units that are to be predicted."""

import itertools
import operator
import re
from collections.abc import Callable, Iterator, Sequence

from seqlabel.corpus.lines import read_lines
from seqlabel.features.views import Segmenter
from seqlabel.options import look_up
from seqlabel.paths import AnyPath
from seqlabel.text.language import has_han
from seqlabel.training.embedders import read_segmenter

Tokenizer = Callable[[str], Sequence[str]]

SPACES = "spaces"  # in place of a segmenter, for text that is in words already

# What each kind of vector is learnt on.
UNITS = {
    "char": "char",
    "bigram": "bigram",
    "word": "word",
    "trigram": "word",
    "radical": "char",
    "subword": "word",
}

_WORD = re.compile(r"\w[\w\u0300-\u036f]*(?:\.\w+)*|(?<=\w)['’]\w+|\S")
_PIECE = 1 << 16  # characters


def tokenizer_of(unit: str, segmenter: str, lower: bool) -> Tokenizer:
    """Return a function that cuts a line into units, without white space. `lower` is for words."""
    kind = look_up(UNITS, unit, "unit")
    if kind == "char":
        return _characters
    if kind == "bigram":
        return _bigrams
    segment = None if segmenter == SPACES else read_segmenter(segmenter)[1]

    def words(line: str) -> Sequence[str]:
        line = line.lower() if lower else line
        if segment is None:
            return line.split()
        return _cut_by(segment, line) if has_han(line) else _WORD.findall(line)

    return words


def sequences(
    paths: Sequence[AnyPath], encoding: str | None, cut: Tokenizer
) -> Iterator[Sequence[str]]:
    """Yield each line's units. A huge line is taken in pieces, ending at a space if they can."""
    for line in itertools.chain.from_iterable(read_lines(path, encoding) for path in paths):
        start = 0
        while start < len(line):
            end = start + _PIECE
            if end < len(line):
                end = line.rfind(" ", start + _PIECE // 2, end) + 1 or end
            if units := cut(line[start:end]):
                yield units
            start = end


def _characters(line: str) -> str:
    return "".join(line.split())


def _bigrams(line: str) -> list[str]:
    characters = _characters(line)
    return list(map(operator.add, characters, characters[1:]))


def _cut_by(segment: Segmenter, line: str) -> list[str]:
    bounds = itertools.pairwise([*segment(line).tolist(), len(line)])
    return [word for start, end in bounds if (word := line[start:end].strip())]
