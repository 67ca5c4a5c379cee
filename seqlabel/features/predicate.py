"""What a unit knows of its sequence's predicate, for semantic roles (Wang et al. 2015).

A sequence with no predicate, as when the predicates are still to be found, has an id of its own.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.features.base import OWN, Bags, Fixed, TrainingText
from seqlabel.features.words import Cased, CasedOptions
from seqlabel.options import between
from seqlabel.text.units import Units

_BANDS = (0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 22, 32)  # their upper ends; part of the model format
_FAR = _BANDS[-1] + 1


class Distance(Fixed):
    """The signed distance to the predicate, in bands."""

    unit = OWN
    size = 3 + 2 * len(_BANDS)
    AT_PREDICATE = 2 + len(_BANDS)  # the id of the predicate itself

    _STEPS = np.arange(-_FAR, _FAR + 1)
    _IDS = AT_PREDICATE + np.sign(_STEPS) * np.searchsorted(_BANDS, np.abs(_STEPS))

    @classmethod
    def ids_of(cls, steps: Ints) -> Ints:
        """Return the id of each signed number of steps from the predicate."""
        return cls._IDS.take(steps + _FAR, mode="clip")

    def encode(self, units: Units) -> Bags:
        predicates = _predicates(units)
        steps = np.arange(len(units)) - (units.offsets[:-1] + predicates).repeat(units.lengths)
        ids = self.ids_of(steps)
        ids[(predicates < 0).repeat(units.lengths)] = 1
        return Bags.of_one(ids)


@dataclass(frozen=True)
class PredicateOptions(CasedOptions):
    offset: int = between(-64, 64, default=0)


class Predicate(Cased):
    """The predicate, or the unit at an offset from it. Every unit of the sequence has its id."""

    Options = PredicateOptions
    unit = OWN

    def symbols(self, text: str) -> list[str]:
        return [self.spelling(text)]

    def encode(self, units: Units) -> Bags:
        """Look up one word for each sequence: to find the distinct ones would take longer."""
        words, ranks = self._words(units)
        bags = self.bags_of(map(words.__getitem__, ranks))
        return bags.take(np.arange(len(ranks)).repeat(units.lengths))

    def distinct_texts(self, units: Units) -> tuple[list[str], Ints]:
        words, own = self._words(units)
        used, ranks = np.unique(own, return_inverse=True)
        return [words[rank] for rank in used.tolist()], ranks.repeat(units.lengths)

    def _words(self, units: Units) -> tuple[list[str], list[int]]:
        """Return the distinct words, then "" for none, and the number of each sequence's word."""
        (words, own), offset = units.distinct, self.options.offset
        sequences = zip(
            _predicates(units).tolist(), itertools.pairwise(units.offsets.tolist()), strict=True
        )
        return [*words, ""], [
            own[start + at + offset] if at >= 0 and 0 <= at + offset < end - start else len(words)
            for at, (start, end) in sequences
        ]

    def counted_units(self, text: TrainingText) -> Bools:
        """Count the predicate once for each sequence."""
        firsts = np.zeros(len(text.units), bool)
        firsts[text.units.offsets[:-1]] = True
        return firsts


def _predicates(units: Units) -> Ints:
    return np.full(len(units.lengths), -1) if units.predicates is None else units.predicates
