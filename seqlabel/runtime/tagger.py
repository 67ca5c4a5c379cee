"""What a task needs of a trained network, whichever way it is run."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Protocol

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.chain import Chain, Posterior, viterbi
from seqlabel.features.base import Bags
from seqlabel.store.model_data import ModelData
from seqlabel.text import marks as marking
from seqlabel.text import scheme
from seqlabel.text.units import Units, code_points


class Network(Protocol):
    """A `DenseNetwork` or a `TorchNetwork`."""

    data: ModelData
    transitions: Floats
    has_probabilities: bool

    def scores(self, units: Units) -> Floats: ...

    def window_scores(self, bags: Mapping[str, Bags], size: int, focus: int) -> Floats: ...


class Tagger(ABC):
    data: ModelData
    transitions: Floats  # as `chain` takes them, with the scheme's constraints
    has_probabilities: bool

    @abstractmethod
    def scores(self, units: Units) -> Floats:
        """[unit, tag] or [unit, previous tag, tag]"""

    def preferring(self, data: ModelData) -> "Tagger":
        """A copy that shares the weights, for data that differ only in preferred words."""
        other = copy.copy(self)
        other.data = data
        return other

    def resolve(self, text: str, marks: bytearray) -> None:
        """Turn each FREE mark into JOIN or CUT, as the best S/B/I/E path has it."""
        self._decode(text, marks)

    def resolve_and_weigh(self, text: str, marks: bytearray) -> Floats:
        """Resolve the marks, and give each character a factor of its token's probability."""
        factors = np.ones(len(text))
        if decoded := self._decode(text, marks):
            is_unit, chain, tags = decoded
            factors[is_unit] = Posterior(chain).step_probabilities(tags, scheme.OPENS[tags])
        return factors

    def _decode(self, text: str, marks: bytearray) -> tuple[Bools, Chain, Ints] | None:
        is_unit, lengths = marking.sequences(marks)
        if not len(lengths):
            return None
        settled = marking.view(marks)[is_unit]
        settled[offsets_of(lengths)[:-1]] = marking.CUT  # a window may open inside a protected run
        scores = self.scores(self.data.normaliser.units(code_points(text)[is_unit], lengths))
        allowed = scheme.allowed_tags(settled)
        scores = np.where(allowed[:, None] if scores.ndim == 3 else allowed, scores, -np.inf)
        chain = Chain(scores, self.transitions, lengths)
        tags = viterbi(chain)
        marking.view(marks)[is_unit] = np.where(scheme.OPENS[tags], marking.CUT, marking.JOIN)
        return is_unit, chain, tags


class NetworkTagger(Tagger):
    def __init__(self, network: Network) -> None:
        self.network = network
        self.data = network.data
        self.transitions = network.transitions
        self.has_probabilities = network.has_probabilities

    def preferring(self, data: ModelData) -> Tagger:
        network = copy.copy(self.network)
        network.data = data
        return NetworkTagger(network)

    def scores(self, units: Units) -> Floats:
        return self.network.scores(units)
