"""What a unit knows of its sequence's predicate, for semantic roles (Wang et al. 2015).

A sequence with no predicate, as when the predicates are still to be found, has an id of its own.
"""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.features.base import OWN, Bags, Fixed, TrainingText
from seqlabel.features.words import Cased, CasedOptions
from seqlabel.options import between
from seqlabel.text.units import Units

_BANDS = (0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 22, 32)  # their upper ends; part of the model format


class Distance(Fixed):
    """The signed distance to the predicate, in bands."""

    unit = OWN
    size = 3 + 2 * len(_BANDS)

    def encode(self, units: Units) -> Bags:
        predicates = _predicates(units)
        steps = np.arange(len(units)) - np.repeat(units.offsets[:-1] + predicates, units.lengths)
        ids = 2 + len(_BANDS) + np.sign(steps) * np.searchsorted(_BANDS, np.abs(steps))
        return Bags.of_one(np.where(np.repeat(predicates, units.lengths) < 0, 1, ids))


@dataclass(frozen=True)
class PredicateOptions(CasedOptions):
    offset: int = between(-64, 64, default=0)


class Predicate(Cased):
    """The predicate, or the unit at an offset from it. Every unit of the sequence has its id."""

    Options = PredicateOptions
    unit = OWN

    def symbols(self, text: str) -> list[str]:
        return [self.spelling(text)]

    def distinct_texts(self, units: Units) -> tuple[list[str], Ints]:
        words, own = units.distinct
        predicates = _predicates(units)
        places = predicates + self.options.offset
        exists = (predicates >= 0) & (places >= 0) & (places < units.lengths)
        ranks = np.where(exists, own.take(units.offsets[:-1] + places, mode="clip"), len(words))
        used, ranks = np.unique(ranks, return_inverse=True)
        words = [*words, ""]
        return [words[rank] for rank in used.tolist()], np.repeat(ranks, units.lengths)

    def counted_units(self, text: TrainingText) -> Bools:
        """Count the predicate once for each sequence."""
        firsts = np.zeros(len(text.units), bool)
        firsts[text.units.offsets[:-1]] = True
        return firsts


def _predicates(units: Units) -> Ints:
    return np.full(len(units.lengths), -1) if units.predicates is None else units.predicates
