"""Spans as fixed-size records in a bytes object, which is how the package passes them round.

Sentences, tokens and answers are all records. The kernel and NumPy both read them in place, and
Python objects are made of them last.
"""

import dataclasses
import math
import re
import struct
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seqlabel import kernel
from seqlabel.arrays import offsets_of
from seqlabel.text.span import Span

Records = bytes

# `label` is an index into a tuple of names. `score` is NaN where there is none.
RECORD = np.dtype([("start", "i8"), ("end", "i8"), ("label", "i4"), ("row", "i4"), ("score", "f8")])

_FORMAT = struct.Struct("=qqiid")
_SLOTS = tuple(vars(Span)[field.name] for field in dataclasses.fields(Span))


def view(records: Records) -> NDArray[Any]:
    """Return the records as a read-only structured array."""
    return np.frombuffer(records, RECORD)


def editable(records: Records) -> NDArray[Any]:
    """Return a copy of the records as a structured array. NumPy's own would go field by field."""
    return np.frombuffer(bytearray(records), RECORD)


def records_of(
    starts: ArrayLike,
    ends: ArrayLike,
    labels: ArrayLike = 0,
    rows: ArrayLike = 0,
    scores: ArrayLike = math.nan,
) -> Records:
    """Pack columns, or single values that stand for columns, into records."""
    array = np.empty(np.size(starts), RECORD)
    array["start"], array["end"], array["label"] = starts, ends, labels
    array["row"], array["score"] = rows, scores
    return array.tobytes()


def record_of(start: int, end: int) -> Records:
    """Pack one start and one end, in a tenth of the time that NumPy takes."""
    return _FORMAT.pack(start, end, 0, 0, math.nan)


def records_of_pairs(pairs: Iterable[tuple[int, int]]) -> Records:
    """Pack pairs of a start and an end into records."""
    return b"".join([_FORMAT.pack(start, end, 0, 0, math.nan) for start, end in pairs])


def pairs_of(records: Records) -> list[tuple[int, int]]:
    """Return the start and the end of each record."""
    return view(records)[["start", "end"]].tolist()  # type: ignore[no-any-return]


def is_whole(text: str, records: Records) -> bool:
    """Return whether there is just one record, which spans all the text."""
    return len(records) == _FORMAT.size and _FORMAT.unpack(records)[:2] == (0, len(text))


def shifted(records: Records, offset: int, rows: int = 0) -> Records:
    """Move the records by `offset` characters, and renumber their rows by `rows`."""
    if not (offset or rows):
        return records
    array = editable(records)
    array["start"] += offset
    array["end"] += offset
    array["row"] += rows
    return array.tobytes()


def in_batches(records: Records, size: int) -> Iterator[tuple[int, Records]]:
    """Yield consecutive records of at most `size` characters in all, or a longer one by itself.
    Each batch comes with the index of its first record."""
    array = view(records)
    totals, first = offsets_of(array["end"] - array["start"]), 0
    while first < len(array):
        stop = max(int(np.searchsorted(totals, totals[first] + size, "right")) - 1, first + 1)
        yield first, array[first:stop].tobytes()
        first = stop


def fill_gaps(text: str, records: Records) -> Records:
    """Add a record for each character, or CRLF, that lies between records which are in order."""
    if kernel.native is not None:
        return kernel.native.fill_gaps(text, records)
    edges = [0, *(edge for pair in pairs_of(records) for edge in pair), len(text)]
    character = re.compile(r"\r\n|.", re.DOTALL)
    gaps = zip(edges[::2], edges[1::2], strict=True)
    added = records_of_pairs(each.span() for gap in gaps for each in character.finditer(text, *gap))
    return np.sort(view(records + added), order="start").tobytes()


def strings_of(text: str, records: Records) -> list[str]:
    """Return the text of each record."""
    if kernel.native is not None:
        return kernel.native.strings(text, records)
    return [text[start:end] for start, end in pairs_of(records)]


def spans_of(text: str, records: Records, labels: tuple[str, ...]) -> list[Span]:
    """Return a `Span` for each record. Its constructor would take longer than most networks do."""
    if kernel.native is not None:
        return kernel.native.spans(text, records, labels, _SLOTS)
    return [
        Span(start, end, text[start:end], labels[label], None if math.isnan(score) else score)
        for start, end, label, _, score in view(records).tolist()
    ]


def relabelled(spans: Iterable[Span], label: str) -> list[Span]:
    """Return spans with another label and no score, which share their offsets and their text."""
    if kernel.native is not None:
        return kernel.native.relabel(tuple(spans), label, _SLOTS)
    return [Span(span.start, span.end, span.text, label, None) for span in spans]
