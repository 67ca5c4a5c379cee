"""Tells a line end that wraps a name from one that parts two, as in a list or a form.

A model of entities reads Chinese without its wraps, so it cannot see that 张三 ended a line and
李四 began the next. So the lines are also read apart, and at each wrap the likelier reading wins.
"""

from collections.abc import Callable

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.text.excerpt import Excerpt
from seqlabel.text.records import Records, records_of, view

# The factors of the probability of the names that touch a wrap when the lines are read apart, where
# there is one on each side, and where there is one alone. `benchmarks.own_names` tries others.
BOTH, ONE = 1.1, 0.7


def parted_rows(excerpt: Excerpt, decode: Callable[[Excerpt], Records]) -> Records:
    """Return the rows of a joined excerpt, cut at each wrap that parts names. `decode` gives the
    spans of an excerpt's rows, with their probabilities."""
    rows = view(excerpt.bounds)
    wraps = excerpt.wraps[_holders(rows, excerpt.wraps) >= 0]
    if not len(wraps):
        return excerpt.bounds
    apart = view(decode(excerpt.with_rows(_cut(rows, wraps))))
    before, after = (_scores_at(apart, edge, wraps) for edge in ("end", "start"))
    if not (before + after > 0).any():
        return excerpt.bounds
    together = view(decode(excerpt))
    across = np.append(together["score"], 0)[_holders(together, wraps)]
    has_one = (ONE * (before + after) > across) & (across > 0)
    is_parted = np.where(before * after > 0, BOTH * before * after > across, has_one)
    return _cut(rows, wraps[is_parted])


def _holders(spans: Ints, offsets: Ints) -> Ints:
    """Return the index of the span that lies on both sides of each offset, or -1."""
    last = np.searchsorted(spans["start"], offsets) - 1
    return np.where(np.append(spans["end"], 0)[last] > offsets, last, -1)


def _scores_at(spans: Ints, edge: str, offsets: Ints) -> Floats:
    """Return the probability of the span that starts, or that ends, at each offset, or 0."""
    scores = dict(spans[[edge, "score"]].tolist())
    return np.array([scores.get(offset, 0.0) for offset in offsets.tolist()])


def _cut(rows: Ints, offsets: Ints) -> Records:
    return records_of(*(np.sort(np.append(rows[edge], offsets)) for edge in ("start", "end")))
