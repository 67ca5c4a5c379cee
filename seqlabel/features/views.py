"""Lets any feature serve any task, whatever the unit of each.

A token has the ids of all its characters. A character has the ids of the word that it is in.
"""

import functools
import itertools
from collections.abc import Callable

import numpy as np

from seqlabel.arrays import Ints, offsets_of
from seqlabel.features.base import OWN, Bags, Feature, TrainingText
from seqlabel.text.units import Units, text_of

Segmenter = Callable[[str], Ints]  # the offset at which each word of a text begins


class Views:
    """A task's units, seen as characters and as tokens."""

    def __init__(self, units: Units, segmenter: Segmenter | None) -> None:
        self._own = units
        self._segmenter = segmenter

    def encode(self, feature: Feature) -> Bags:
        return self.aligned(feature.encode(self.units(feature.unit)))

    def units(self, unit: str) -> Units:
        return self._own if unit in (self._own.unit, OWN) else self._other

    def text(self, unit: str, own: TrainingText) -> TrainingText:
        """Return the training text for a feature that reads `unit`."""
        if unit in (self._own.unit, OWN):
            return own
        if unit == "token":
            is_seen = np.logical_or.reduceat(own.is_seen, self._other.bounds[:-1])
            starts = np.ones(len(is_seen), bool)
            return TrainingText(self._other, starts, starts, is_seen, own.normaliser)
        bounds = self._own.bounds
        starts = np.zeros(len(self._other), bool)
        starts[bounds[:-1]] = own.starts
        is_seen = np.repeat(own.is_seen, np.diff(bounds))
        return TrainingText(self._other, starts, np.ones_like(starts), is_seen, own.normaliser)

    def aligned(self, bags: Bags) -> Bags:
        """Return a bag for each of the task's units, from bags of characters or of tokens."""
        if len(bags) == len(self._own):
            return bags
        if self._own.unit == "token":
            return Bags(bags.ids, bags.offsets[self._own.bounds])
        return bags.take(np.repeat(np.arange(len(bags)), np.diff(self._other.bounds)))

    @functools.cached_property
    def _other(self) -> Units:
        own = self._own
        if own.unit == "token":
            return Units(own.raw, own.normalised, np.diff(own.bounds[own.offsets]))

        assert self._segmenter
        text, bounds = text_of(own.raw), own.offsets.tolist()
        joined = "\n".join(text[start:end] for start, end in itertools.pairwise(bounds))
        begins = np.zeros(len(joined) + 1, bool)
        begins[self._segmenter(joined)] = True
        begins = np.delete(begins, offsets_of(own.lengths + 1)[1:] - 1)
        # As in any token, a space belongs to the word after it.
        is_space = own.normalised == ord(" ")
        begins = (begins | is_space) & ~np.roll(is_space, 1)
        begins[own.offsets[:-1]] = True
        firsts = np.flatnonzero(begins)
        lengths = np.diff(np.searchsorted(firsts, own.offsets))
        return Units(own.raw, own.normalised, lengths, np.diff(firsts, append=len(own)))
