"""Tells a line end that wraps a name from one that parts two, as in a list or a form.

A model of entities reads Chinese without its wraps, so it cannot see that 张三 ended a line and
李四 began the next. So the lines are also read apart. Where a name then ends one line and another
begins the next, the likelier reading wins.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqlabel.arrays import Bools, Floats, Ints
from seqlabel.text.excerpt import Excerpt
from seqlabel.text.records import Records, records_of, view

# The odds for reading two lines apart, where the first is as long as the second, as a wrapped line
# is, and where it is shorter. `benchmarks.own_names` tries others.
FULL, SHORT = 1.0, 2.0
_BREAK = re.compile("[\n\r\x1f]")  # the last parts the texts of a batch


def parted_rows(excerpt: Excerpt, decode: Callable[[Excerpt], Records]) -> Records:
    """Return the rows of a joined excerpt, cut at each wrap that parts names. `decode` gives the
    spans of an excerpt's rows, with their probabilities."""
    rows = view(excerpt.bounds)
    wraps = excerpt.wraps[_holders(rows, excerpt.wraps) >= 0]
    if not len(wraps):
        return excerpt.bounds
    apart = view(decode(excerpt.with_rows(_cut(rows, wraps))))
    before, after = (_scores_at(apart, edge, wraps) for edge in ("end", "start"))
    if not (before * after).any():
        return excerpt.bounds
    together = view(decode(excerpt))
    across = np.append(together["score"], 0)[_holders(together, wraps)]
    odds = np.where(_is_after_short_line(excerpt, wraps), SHORT, FULL)
    return _cut(rows, wraps[odds * before * after > across])


def _is_after_short_line(excerpt: Excerpt, wraps: Ints) -> Bools:
    breaks = [each.start() for each in _BREAK.finditer(excerpt.text)]
    edges = np.sort(np.append(excerpt.wraps, [0, *breaks, len(excerpt.text)]))
    at = np.searchsorted(edges, wraps)
    return 5 * (wraps - edges[at - 1]) < 4 * (edges[at + 1] - wraps)


def _holders(spans: NDArray[Any], offsets: Ints) -> Ints:
    """Return the index of the span that lies on both sides of each offset, or -1."""
    last = np.searchsorted(spans["start"], offsets) - 1
    return np.where(np.append(spans["end"], 0)[last] > offsets, last, -1)


def _scores_at(spans: NDArray[Any], edge: str, offsets: Ints) -> Floats:
    """Return the probability of the span that starts, or that ends, at each offset, or 0."""
    scores = dict(spans[[edge, "score"]].tolist())
    return np.array([scores.get(offset, 0.0) for offset in offsets.tolist()])


def _cut(rows: NDArray[Any], offsets: Ints) -> Records:
    return records_of(*(np.sort(np.append(rows[edge], offsets)) for edge in ("start", "end")))
