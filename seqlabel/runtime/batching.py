"""Decodes any number of rows of any length in bounded memory.

Short rows share a batch. A long one is decoded a stretch at a time, with enough text on both sides
for the best paths to meet. How a row is cut depends on that row alone.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from seqlabel.runtime.decoder import Decoder
from seqlabel.text.marks import SPACE
from seqlabel.text.records import (
    RECORD,
    Records,
    editable,
    in_batches,
    pairs_of,
    record_of,
    shifted,
)
from seqlabel.text.rows import Rows

STRETCH, MARGIN = 1 << 12, 1 << 8  # characters
_LONGEST = 4  # stretches, that a protected run is followed for; the rest of it goes unseen


def decode_in_batches(decoder: Decoder, rows: Rows, weigh: bool) -> Iterable[Records]:
    """Return the spans of the rows in order, in parts. A row that has a predicate is never cut."""
    if len(rows.text) <= STRETCH and rows.predicates is None:
        return (decoder.decode(rows, weigh),)
    return _decode_lazily(decoder, rows, weigh)


def _decode_lazily(decoder: Decoder, rows: Rows, weigh: bool) -> Iterator[Records]:
    predicates = rows.predicates
    for first, bounds in in_batches(rows.row_bounds, STRETCH):
        [(start, end)] = pairs_of(bounds[: RECORD.itemsize])
        if end - start > STRETCH and predicates is None:
            parts = _decode_in_stretches(decoder, rows, start, end, weigh)
        else:
            own = None if predicates is None else predicates[first:]
            parts = iter([decoder.decode(rows.within(bounds, own), weigh)])
        yield from (shifted(part, 0, first) for part in parts)


def _decode_in_stretches(
    decoder: Decoder, rows: Rows, start: int, end: int, weigh: bool
) -> Iterator[Records]:
    done = context = start
    while done < end:
        limit, stop = _stretch_from(rows, done, end, decoder.spaces_end_rows)
        found = decoder.decode(rows.within(record_of(context, stop)), weigh)
        spans = editable(found)
        is_old = spans["end"] <= done if decoder.tagset.covers else spans["start"] < done
        # The spans are in order, and NumPy is slow to copy records by a mask.
        spans = spans[np.count_nonzero(is_old) : np.count_nonzero(spans["start"] < limit)]
        spans["start"][:1] = spans["start"][:1].clip(min=done)  # had the paths not met
        reached = int(spans["end"].max(initial=limit))
        done = min(rows.boundary_from(reached), end)
        spans["end"][spans["end"] == reached] = done  # a protected run may outlast the stretch
        yield spans.tobytes()

        while done < end and rows.text[done].isspace():
            done += 1
        context = done if limit == stop else max(done - MARGIN, start)


def _stretch_from(rows: Rows, start: int, end: int, spaces_end_rows: bool) -> tuple[int, int]:
    """Return where a stretch ends, and where the margin after it does."""
    if end - start <= STRETCH:
        return end, end
    if spaces_end_rows and rows.marks:
        space = rows.marks.rfind(SPACE, start, start + STRETCH + 1)
        if space >= 0:
            return space, space
    limit = start + STRETCH - MARGIN
    stop = min(rows.boundary_from(limit) + MARGIN, start + _LONGEST * STRETCH, end)
    return limit, min(rows.boundary_from(stop), end) if rows.tokens else stop
