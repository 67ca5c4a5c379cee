"""The S/B/I/E tag scheme: a token is a Single unit, or Begin, any number of Inside, and End."""

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.text.marks import CUT, FREE, JOIN

TAGS = 4
S, B, I, E = range(TAGS)  # noqa: E741

OPENS = np.array([True, True, False, False])
CLOSES = np.array([True, False, False, True])

# [previous tag, tag]. The last row and column stand for the edge of the sequence, which closes
# the token before the first and opens the one after the last.
ALLOWED_TRANSITIONS = np.append(CLOSES, True)[:, None] == np.append(OPENS, True)[None, :]


def tags_of(starts: Bools) -> Ints:
    """The tags of units, given which of them begin a token. The first unit of a sequence does."""
    ends = np.append(starts[1:], True)
    return np.where(starts, np.where(ends, S, B), np.where(ends, E, I)).astype(np.int8)


def allowed_tags(marks: Ints) -> Bools:
    """[unit, tag]: the tags that each unit's mark leaves open."""
    by_mark = np.empty((3, TAGS), bool)
    by_mark[FREE], by_mark[JOIN], by_mark[CUT] = True, ~OPENS, OPENS
    return by_mark[marks]
