"""The three ways to run a network that scores tags: folded, dense, and in torch."""

import copy
from collections.abc import Mapping
from typing import Protocol

from seqlabel.arrays import Bools, Floats
from seqlabel.features.base import Bags
from seqlabel.runtime.folded import FoldedScorer, obstacle_to_folding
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


def scorer_for(data: ModelData, allowed: Bools, unit: str, device: str | None) -> Scorer:
    """Return the quickest scorer of a network. `allowed` are the transitions of its task."""
    if device is not None or obstacle_to_folding(data, unit):
        return unfolded_scorer(data, allowed, device)
    return FoldedScorer(data, allowed)


def unfolded_scorer(data: ModelData, allowed: Bools, device: str | None) -> WindowScorer:
    """Return the dense scorer, unless the network needs torch or a device is asked for."""
    if device is None and data.runs_without_torch:
        from seqlabel.runtime.dense.network import DenseNetwork

        return DenseNetwork(data, allowed)
    from seqlabel.nn.runners import TorchNetwork

    return TorchNetwork(data, allowed, device or "cpu")


def with_data(scorer: Scorer, data: ModelData) -> Scorer:
    """Return a scorer that shares the weights, for data that differ only in preferred words."""
    other = copy.copy(scorer)
    other.data = data
    if isinstance(other, FoldedScorer):
        other.compile()
    return other
