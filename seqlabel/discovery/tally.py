"""Counts candidate words in bounded memory, by lossy counting (Manku and Motwani, 2002)."""

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.discovery.batch import EDGE, Occurrences

CAPACITY = 1 << 20  # candidates

_ROW = np.dtype(
    [
        ("count", "u4"),
        ("missed", "u4"),  # the most occurrences that can have been pruned before these
        ("belief", "f4"),  # summed over the occurrences
        ("last", "u4", 2),  # the neighbour on each side of the latest occurrence
        ("repeats", "u4", 2),  # how often a neighbour was that of the occurrence before
    ]
)


class Tally:
    """A row for each candidate, in the order of their `keys`."""

    def __init__(self) -> None:
        self.keys: Ints = np.zeros(0, np.uint64)
        self.rows = np.zeros(0, _ROW)
        self.characters = 0
        self._floor = 0  # no candidate that was pruned had occurred more often

    def add(self, found: Occurrences, characters: int) -> Ints:
        """Count a batch's occurrences. Return the index of each candidate's first, and the end."""
        self._prune()
        self.characters += characters
        bounds = np.flatnonzero(np.r_[True, found.keys[1:] != found.keys[:-1], True])
        firsts, keys = bounds[:-1], found.keys[bounds[:-1]]
        new = keys[self.counts(keys) == 0]
        blank = np.zeros(1, _ROW)
        blank["missed"] = self._floor
        places = self.keys.searchsorted(new)
        self.keys, self.rows = (
            np.insert(self.keys, places, new),
            np.insert(self.rows, places, blank),
        )

        places = self.keys.searchsorted(keys)
        rows = self.rows[places]
        earlier = np.roll(found.neighbours, 1, axis=0)
        earlier[firsts] = rows["last"]
        is_repeat = (found.neighbours == earlier) & (earlier != EDGE)
        rows["count"] += np.diff(bounds).astype(np.uint32)
        rows["belief"] += np.add.reduceat(found.beliefs, firsts)
        rows["repeats"] += np.add.reduceat(is_repeat, firsts, dtype=np.uint32)
        rows["last"] = found.neighbours[bounds[1:] - 1]
        self.rows[places] = rows
        return bounds

    def counts(self, keys: Ints) -> Ints:
        """Return the count of each key, or 0."""
        if not len(self.keys):
            return np.zeros(len(keys), np.int64)
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.rows["count"][places], 0).astype(np.int64)

    def _prune(self) -> None:
        if (excess := len(self.keys) - CAPACITY) > 0:
            most = self.rows["count"] + self.rows["missed"]
            self._floor = int(np.partition(most, excess)[excess])
            self.keys, self.rows = self.keys[most > self._floor], self.rows[most > self._floor]
