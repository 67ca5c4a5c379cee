"""The distribution over paths, p(y) = exp(s(y)) / Z, by the forward-backward algorithm.

The kernel works on probabilities, and knows when underflow may have misled it. Then, and where
there is no kernel, NumPy works on logarithms, which are right for any scores.
"""

import functools
from typing import Any

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Bools, Floats, Ints
from seqlabel.chain.chain import Chain

_log_sum = np.logaddexp.reduce


class Posterior:
    """The probabilities of a chain's tags and paths, by the forward-backward algorithm.

    A sequence with no allowed path has a log Z of minus infinity, and NaN for the rest.

    Attributes:
        log_partition: [sequence], log Z.
        marginals: [unit, tag], p(y(t) = tag).
        score_counts: shaped as the chain's scores, the probability that a path uses each.
        transition_counts: [sequence, previous tag, tag], how often each is expected.

    The counts are the gradient of log Z.
    """

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        sequences, units = len(chain.lengths), len(chain.scores)
        self.log_partition: Floats = np.full(sequences, np.nan)
        self.marginals: Floats = np.empty((units, chain.tags))
        self.score_counts = np.empty_like(chain.scores) if chain.has_edges else self.marginals
        self.transition_counts: Floats = np.empty((sequences, *chain.transitions.shape))
        # [unit, tag]: the weight of all that comes after a tag, up to a factor for each unit.
        self._after = np.ones_like(self.marginals)
        self._exact_logs: dict[range, Floats] = {}

        if kernel.native and units:
            out = (self.log_partition, self.transition_counts, self.marginals, self._after)
            matrices = (each.reshape(len(each), -1) for each in (*out, self.score_counts))
            kernel.native.posterior(*chain.for_kernel(), *matrices)
        with np.errstate(invalid="ignore"):
            for index in np.flatnonzero(np.isnan(self.log_partition)).tolist():
                self._by_logarithms(index, range(*chain.offsets[index : index + 2]))

    def log_probability(self, tags: Any) -> Floats:
        """Return log p(y) of each sequence, given a tag for each unit."""
        return self._chain.score(tags) - self.log_partition

    def step_probabilities(self, tags: Ints, starts: Bools) -> Floats:
        """[unit]: p(y(t)) where `starts` is true, and p(y(t) | y(t - 1)) elsewhere.

        Their product over a span that begins at a start is the probability of its tags. `tags`
        is an allowed path.
        """
        units = np.arange(len(tags))
        return np.where(starts, self.marginals[units, tags], self.choices_after(tags)[tags, units])

    def choices_after(self, tags: Ints) -> Floats:
        """[tag, unit]: p(y(t) = tag | y(t - 1)), along a path."""
        onward = np.log(self._after)
        for exact, logs in self._exact_logs.items():
            onward[exact] = logs
        onward += self._chain.steps_after(tags)
        # NumPy reduces a short last axis slowly.
        weights = np.exp(onward.T - functools.reduce(np.maximum, onward.T))
        return weights / sum(weights)  # type: ignore[no-any-return]

    def _by_logarithms(self, index: int, units: range) -> None:
        chain, edge = self._chain, self._chain.tags
        # [time, previous tag]: the paths that lead up to each unit, and then up to the end.
        before = np.full((len(units) + 1, edge + 1), -np.inf)
        before[0, edge] = 0
        for time, unit in enumerate(units):
            steps, own = chain.step(unit)
            before[time + 1, :edge] = _log_sum(before[time, :, None] + steps) + own
        after = np.empty((len(units), edge))
        onward = chain.transitions[:edge, edge]
        log_partition = self.log_partition[index] = _log_sum(before[-1, :edge] + onward)

        counts = self.transition_counts[index]
        counts[...] = 0
        for time, unit in reversed(list(enumerate(units))):
            steps, own = chain.step(unit)
            after[time] = onward
            leaving = steps + (own + onward)
            pairs = np.exp(before[time, :, None] + leaving - log_partition)
            counts[:, :edge] += pairs
            if chain.has_edges:
                self.score_counts[unit] = pairs
            onward = _log_sum(leaving[:edge], axis=1)
        self.marginals[units] = np.exp(before[1:, :edge] + after - log_partition)
        counts[:edge, edge] = self.marginals[units[-1]]
        self._after[units], self._exact_logs[units] = 1, after
