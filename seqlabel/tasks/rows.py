"""A sequence of characters or tokens, with the place of each in the text."""

import itertools
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from seqlabel.text import marks as marking
from seqlabel.text.normalise import Normaliser
from seqlabel.text.protect import protect
from seqlabel.text.tags import Segment, over_units
from seqlabel.text.units import Units, code_points

NO_PREDICATE = -1

_BATCH = 1 << 12  # units that are scored at a time

_FREE, _JOIN, _CUT, _SPACE = (
    bytes([mark]) for mark in (marking.FREE, marking.JOIN, marking.CUT, marking.SPACE)
)


@dataclass(slots=True)
class Row:
    units: Sequence[str]  # a str, where they are characters
    starts: Sequence[int]
    marks: bytes = b""  # of characters, as in `text.marks`
    columns: Mapping[int, Sequence[str]] = field(default_factory=dict)
    predicate: int = NO_PREDICATE

    def __len__(self) -> int:
        return len(self.units)

    @classmethod
    def of_characters(cls, text: str, offset: int = 0) -> "Row":
        """White space is passed over."""
        marks = bytes(protect(text))
        if _SPACE not in marks:
            return cls(text, range(offset, offset + len(text)), marks)
        starts = np.flatnonzero(np.frombuffer(marks, np.uint8) != marking.SPACE)
        starts += offset
        return cls("".join(text.split()), starts.data, marks.replace(_SPACE, b""))

    @classmethod
    def of_tokens(cls, tokens: Sequence[str], text: str, offset: int = 0) -> "Row":
        """The tokens cover all of `text` but white space."""
        lengths = list(map(len, tokens))
        if sum(lengths) == len(text):
            return cls(tokens, list(itertools.accumulate(lengths[:-1], initial=offset)))
        starts, end = [], 0
        for token, length in zip(tokens, lengths, strict=True):
            end = text.index(token, end) + length
            starts.append(offset + end - length)
        return cls(tokens, starts)

    @classmethod
    def of_given(cls, tokens: Sequence[str]) -> "Row":
        """Place tokens with spaces between them, unless they are the characters of Chinese."""
        text = "".join(tokens)
        gap = len(text) != len(tokens) or text.isascii()
        sizes = (len(token) + gap for token in tokens[:-1])
        return cls(tokens, list(itertools.accumulate(sizes, initial=0)))

    def in_characters(self, keeps_tokens: bool) -> "Row":
        """From tokens. If they are kept, no span will begin or end within one."""
        kept = [
            (number, start + place, character)
            for number, (start, token) in enumerate(zip(self.starts, self.units, strict=True))
            for place, character in enumerate(token)
            if not character.isspace()
        ]
        owners, starts, characters = zip(*kept, strict=True) if kept else ((), (), ())
        marks = _FREE * len(kept)
        if keeps_tokens:
            pairs = itertools.pairwise((-1, *owners))
            marks = b"".join(_JOIN if a == b else _CUT for a, b in pairs)
        columns = {key: [each[owner] for owner in owners] for key, each in self.columns.items()}
        return Row("".join(characters), starts, marks, columns)

    def part(self, start: int, stop: int) -> "Row":
        own = slice(start, stop)
        marks = self.marks[own] and _CUT + self.marks[own][1:]
        columns = {number: values[own] for number, values in self.columns.items()}
        return Row(self.units[own], self.starts[own], marks, columns)

    def over(self, segments: Iterable[Segment]) -> list[Segment]:
        """From characters of the text to units."""
        ends = list(map(operator.add, self.starts, map(len, self.units)))
        return over_units(segments, self.starts, ends)

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        """From units to characters of the text."""
        return self.starts[first], self.starts[stop - 1] + len(self.units[stop - 1])


def batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """In order. A row that is empty, or longer than a batch, is a batch of its own."""
    batch: list[Row] = []
    size = 0
    for row in rows:
        length = len(row.units)
        length = length if 0 < length <= _BATCH else _BATCH + 1
        if batch and size + length > _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += length
    if batch:
        yield batch


def units_of(rows: Sequence[Row], normaliser: Normaliser) -> Units:
    """No row is empty. Each token takes a space along, whether or not it had one."""
    lengths = np.array([len(row.units) for row in rows], np.int64)
    sizes = None
    if isinstance(rows[0].units, str):
        text = "".join([row.units for row in rows])  # type: ignore[misc]
    else:
        tokens = list(itertools.chain.from_iterable([row.units for row in rows]))
        text, sizes = " " + " ".join(tokens), np.fromiter(map(len, tokens), np.int64) + 1
    raw = code_points(text)
    predicates = np.array([row.predicate for row in rows])
    columns = {
        number: [value for row in rows for value in row.columns.get(number) or [""] * len(row)]
        for number in {number for row in rows for number in row.columns}
    }
    return Units(raw, normaliser.table.take(raw), lengths, sizes, predicates, columns)
