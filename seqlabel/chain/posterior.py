"""The distribution over paths, p(y) = exp(s(y)) / Z, by the forward-backward algorithm.

It works on probabilities, renormalised at each step, rather than on logarithms: a step is then a
matrix product with no exponential in it. The backward pass is the forward pass on the reversed
chain. So that nothing underflows, an allowed score more than 100 below the best one of its unit,
or of the transitions, counts as 100 below.
"""

import functools

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Bools, Floats, Ints, offsets_of

_FLOOR = -100.0


class Posterior:
    def __init__(self, scores: Floats, lengths: Ints, transitions: Floats) -> None:
        offsets = offsets_of(lengths)
        self._lengths = lengths
        self._firsts, self._lasts = offsets[:-1], offsets[1:] - 1
        self._peaks = functools.reduce(np.maximum, scores.T.astype(np.float64))
        self._peak = float(transitions.max())
        self._weights = _exp(scores - self._peaks[:, None])
        self._transitions = _exp(transitions.astype(np.float64) - self._peak)

        # [unit, tag]: the weight of all that comes before a unit, and of all that comes after.
        self._before = _forward(self._weights, lengths, self._transitions)
        self._after = _forward(self._weights[::-1], lengths[::-1], self._transitions.T)[::-1]
        reached = self._before * self._weights
        self._scales = _total(reached)
        self._filtered = reached / self._scales[:, None]

    @property
    def log_partition(self) -> Floats:
        """[sequence]: log Z."""
        steps = np.log(self._scales) + self._peaks + self._peak
        closing = _total(self._filtered[self._lasts] * self._transitions[:-1, -1])
        return np.add.reduceat(steps, self._firsts) + np.log(closing) + self._peak  # type: ignore[no-any-return]

    @functools.cached_property
    def marginals(self) -> Floats:
        """[unit, tag]: p(y(t) = tag)."""
        joint = self._filtered * self._after
        return joint / _total(joint)[:, None]

    @property
    def transition_counts(self) -> Floats:
        """[previous tag, tag]: how often each transition is expected, in all the sequences."""
        # p(y(t - 1) = i, y(t) = j) = filtered[t - 1, i] * A[i, j] * marginals[t, j] / before[t, j]
        arriving = self.marginals / np.where(self._before > 0, self._before, 1)
        arriving[self._firsts] = 0
        counts = np.zeros_like(self._transitions)
        pairs = np.einsum("ti,tj->ij", self._filtered[:-1], arriving[1:])
        counts[:-1, :-1] = pairs * self._transitions[:-1, :-1]
        counts[-1, :-1] = self.marginals[self._firsts].sum(axis=0)
        counts[:-1, -1] = self.marginals[self._lasts].sum(axis=0)
        return counts

    def step_probabilities(self, tags: Ints, starts: Bools) -> Floats:
        """[unit]: p(y(t)) where `starts` is true, and p(y(t) | y(t - 1)) elsewhere.

        Their product over a span that begins at a start is the probability of its tags. `starts`
        is true at the first unit of each sequence.
        """
        units = np.arange(len(tags))
        previous = np.roll(tags, 1)
        onward = self._transitions[previous, :-1] * self._weights * self._after
        conditional = onward[units, tags] / np.where(starts, 1, _total(onward))
        return np.where(starts, self.marginals[units, tags], conditional)


def _exp(scores: Floats) -> Floats:
    return np.where(scores == -np.inf, 0, np.exp(np.maximum(scores, _FLOOR)))


def _total(rows: Floats) -> Floats:
    return np.einsum("tj->t", rows)  # type: ignore[no-any-return]  # sum() is slow on short rows


def _forward(weights: Floats, lengths: Ints, transitions: Floats) -> Floats:
    """out[0] = A[edge]; out[t] = normalised(out[t - 1] * weights[t - 1]) @ A."""
    weights, transitions = np.ascontiguousarray(weights), np.ascontiguousarray(transitions)
    out = np.empty_like(weights)
    if kernel.native:
        kernel.native.forward(weights, np.ascontiguousarray(lengths, np.int64), transitions, out)
        return out

    firsts = offsets_of(lengths)[:-1]
    out[firsts] = transitions[-1, :-1]
    for time in range(1, lengths.max(initial=0)):
        units = firsts[lengths > time] + time
        reached = out[units - 1] * weights[units - 1]
        out[units] = (reached / reached.sum(axis=1, keepdims=True)) @ transitions[:-1, :-1]
    return out
