"""Rows of characters or tokens within a text. A row is what a network sees at a time."""

import bisect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqlabel.arrays import Ints, offsets_of, ranges
from seqlabel.text import marks as marking
from seqlabel.text.normalise import Normaliser
from seqlabel.text.records import Records, record_of, view
from seqlabel.text.units import Units, code_points

NO_PREDICATE = -1


class Layout(NamedTuple):
    """Where the units of some rows lie in their text, with the rows laid end to end."""

    starts: Ints  # [unit]
    ends: Ints  # [unit]
    marks: Ints  # [unit]; the first of each row is CUT
    lengths: Ints  # [row], of those that have units
    numbers: Ints  # [row], their indices among all the rows


@dataclass(slots=True)
class Rows:
    """A text with the bounds of its rows, which may overlap or be empty.

    The units are the `tokens`. Without those, they are the characters that `marks` do not mark as
    SPACE. The kernel's decoder lays the units out as `layout` does.
    """

    text: str
    marks: bytearray | None  # [character]
    bounds: Records | None = None  # without them, the text is one row
    tokens: Records | None = None  # in order
    predicates: Ints | None = None  # [row], the offset of a unit of the row, or NO_PREDICATE
    columns: Mapping[int, Sequence[str]] | None = None  # [character], for `column` embedders

    @property
    def row_bounds(self) -> Records:
        return record_of(0, len(self.text)) if self.bounds is None else self.bounds

    def within(self, bounds: Records, predicates: Ints | None = None) -> "Rows":
        """Return other rows of the same text."""
        return Rows(self.text, self.marks, bounds, self.tokens, predicates, self.columns)

    def layout(self, spaces_end_rows: bool = False) -> Layout:
        """Lay the units out. If `spaces_end_rows`, each run of characters is a row of its own."""
        bounds = view(self.row_bounds)
        low, high = bounds["start"].min(initial=len(self.text)), bounds["end"].max(initial=0)
        starts, ends = self._units_between(low, high)
        firsts = np.searchsorted(starts, bounds["start"])
        lengths = np.maximum(np.searchsorted(ends, bounds["end"], "right") - firsts, 0)
        chosen = ranges(firsts, lengths)
        starts, ends, numbers = starts[chosen], ends[chosen], np.flatnonzero(lengths)
        heads = offsets_of(lengths)[numbers]
        if spaces_end_rows:
            runs = np.union1d(heads, 1 + np.flatnonzero(starts[1:] != ends[:-1]))
            heads, numbers = runs, numbers[np.searchsorted(heads, runs, "right") - 1]
        marks = np.full(len(starts), marking.FREE, np.uint8)
        if self.marks is not None:
            marks[:] = marking.view(self.marks)[starts]
        marks[heads] = marking.CUT
        return Layout(starts, ends, marks, np.diff(heads, append=len(starts)), numbers)

    def units(self, layout: Layout, normaliser: Normaliser) -> Units:
        """Return the units of a layout as features read them. Each token takes a space along."""
        starts, ends, _, lengths, numbers = layout
        low = starts.min(initial=len(self.text))
        codes, sizes = code_points(self.text[low : ends.max(initial=0)]), None
        if self.tokens is None:
            raw = codes[starts - low]
        else:
            sizes = ends - starts + 1
            raw = codes[ranges(starts - low - 1, sizes)]
            raw[offsets_of(sizes)[:-1]] = ord(" ")
        predicates = None
        if self.predicates is not None:
            offsets = self.predicates[numbers]
            is_before = starts < np.repeat(offsets, lengths)
            places = np.add.reduceat(is_before, offsets_of(lengths)[:-1], dtype=np.int64)
            predicates = np.where(offsets == NO_PREDICATE, NO_PREDICATE, places)
        columns = {
            number: [values[start] for start in starts.tolist()]
            for number, values in (self.columns or {}).items()
        }
        return Units(raw, normaliser.table.take(raw), lengths, sizes, predicates, columns)

    def boundary_from(self, offset: int) -> int:
        """Return the first offset from `offset` on that is inside no token or protected run."""
        if self.marks is not None:
            found = re.compile(b"[^%c]" % marking.JOIN).search(self.marks, offset)
            return found.start() if found else len(self.text)
        tokens = view(self.tokens or b"")
        before = bisect.bisect_left(tokens["start"], offset)
        return max(offset, int(tokens["end"][before - 1])) if before else offset

    def _units_between(self, low: int, high: int) -> tuple[Ints, Ints]:
        if self.marks is not None:
            starts = low + np.flatnonzero(marking.view(self.marks)[low:high] != marking.SPACE)
            return starts, starts + 1
        tokens = view(self.tokens or b"")  # NumPy's own search would copy all of a column
        own = slice(*(bisect.bisect_left(tokens["start"], offset) for offset in (low, high)))
        return tokens["start"][own], tokens["end"][own]
