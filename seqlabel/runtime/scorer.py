"""The one interface of the three ways to run a network: folded, dense, and in torch."""

import copy
from collections.abc import Mapping
from typing import Protocol

from seqlabel.arrays import Floats
from seqlabel.features.base import Bags
from seqlabel.runtime.folded import FoldedScorer
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units


class Scorer(Protocol):
    data: ModelData
    transitions: Floats  # as `chain` takes them, with the scheme's constraints
    has_probabilities: bool

    def scores(self, units: Units) -> Floats:
        """Return the scores [unit, tag], or for edges [unit, previous tag, tag]."""


class WindowScorer(Scorer, Protocol):
    def window_scores(self, bags: Mapping[str, Bags], size: int, focus: int) -> Floats:
        """Return the scores [window, tag] of windows of `size` units, laid end to end."""


def with_data(scorer: Scorer, data: ModelData) -> Scorer:
    """Return a scorer that shares the weights, for data that differ only in preferred words."""
    other = copy.copy(scorer)
    other.data = data
    if isinstance(other, FoldedScorer):
        other.compile()
    return other
