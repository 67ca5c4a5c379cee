"""The scores of paths.

    s(y) = sum over t of (A[y(t - 1), y(t)] + f[t, y(t)]) + A[y(last), edge],   y(-1) = edge

With edge scores, `f[t, y(t - 1), y(t)]` takes the place of `f[t, y(t)]`.
"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from seqlabel.arrays import Floats, Ints, offsets_of


class Chain:
    """The scores of sequences that lie end to end. What is forbidden scores minus infinity.

    Args:
        scores: `f`, as [unit, tag], or as edge scores [unit, previous tag, tag].
        transitions: `A`, as [previous tag, tag]. The default is zeros.
        lengths: of the sequences, none of which is empty. The default is a single one.

    Each axis of previous tags, and the transitions' axis of tags, has one more entry at its end,
    which stands for the edge of the sequence.
    """

    def __init__(self, scores: Any, transitions: Any = None, lengths: Any = None) -> None:
        self.scores: Floats = np.ascontiguousarray(scores, np.float64)
        units, self.tags = len(self.scores), self.scores.shape[-1]
        square = (self.tags + 1, self.tags + 1)
        transitions = np.zeros(square) if transitions is None else transitions
        self.transitions: Floats = np.ascontiguousarray(transitions, np.float64)
        self.lengths: Ints = np.ascontiguousarray([units] if lengths is None else lengths, np.int64)
        self.offsets = offsets_of(self.lengths)

        if not self.tags or self.scores.shape[1:] not in ((self.tags,), (square[0], self.tags)):
            raise ValueError(
                f"the scores have the shape {self.scores.shape}; expected [unit, tag] or "
                "[unit, tag + 1, tag]"
            )
        if self.transitions.shape != square:
            raise ValueError(
                f"the transitions have the shape {self.transitions.shape}; expected {square}, with "
                "a last row and column for the edge of the sequence"
            )
        if self.offsets[-1] != units or self.lengths.min(initial=1) < 1:
            raise ValueError(f"expected positive lengths that sum to the {units} units")

    @property
    def has_edges(self) -> bool:
        return self.scores.ndim == 3

    def score(self, tags: Any) -> Floats:
        """Return the score s(y) of each sequence's path, given a tag for each unit."""
        tags = np.asarray(tags, np.int64)
        if tags.shape != self.scores.shape[:1] or np.any((tags < 0) | (tags >= self.tags)):
            raise ValueError(f"expected {len(self.scores)} tags from 0 to {self.tags - 1}")
        cells, steps, closing = self._used_by(tags)
        own = self.scores.take(cells) + self.transitions.take(steps)
        return np.add.reduceat(own, self.offsets[:-1]) + self.transitions.take(closing)

    def add_counts(self, tags: Ints, scores: Floats, transitions: Floats, weight: float) -> None:
        """Add `weight` wherever a path uses a score, or a transition of its sequence."""
        cells, steps, closing = self._used_by(tags)
        firsts = np.arange(len(self.lengths)) * self.transitions.size
        scores.ravel()[cells] += weight
        np.add.at(transitions.ravel(), np.repeat(firsts, self.lengths) + steps, weight)
        transitions.ravel()[firsts + closing] += weight

    def _used_by(self, tags: Ints) -> tuple[Ints, Ints, Ints]:
        """Flat indices: each unit's score and transition, and each sequence's last transition."""
        previous, rows, side = self._previous(tags), np.arange(len(tags)), self.tags + 1
        cells = (rows * side + previous if self.has_edges else rows) * self.tags + tags
        return cells, previous * side + tags, tags[self.offsets[1:] - 1] * side + self.tags

    def _previous(self, tags: Ints) -> Ints:
        previous = np.empty_like(tags)
        previous[1:] = tags[:-1]
        previous[self.offsets[:-1]] = self.tags
        return previous

    def steps_after(self, tags: Ints) -> Floats:
        """[unit, tag]: the score of each step that leaves the path `tags`."""
        previous = self._previous(tags)
        own = self.scores[np.arange(len(tags)), previous] if self.has_edges else self.scores
        return own + self.transitions[previous, :-1]

    def step(self, unit: int) -> tuple[Floats, Floats | float]:
        """A unit's scores: those that depend on the previous tag, and those that do not."""
        if self.has_edges:
            return self.scores[unit] + self.transitions[:, :-1], 0.0
        return self.transitions[:, :-1], self.scores[unit]

    def sequences(self) -> Iterator[range]:
        return itertools.starmap(range, itertools.pairwise(self.offsets.tolist()))

    def for_kernel(self) -> tuple[Floats, Ints, Floats]:
        width = self.tags * (self.tags + 1 if self.has_edges else 1)
        return self.scores.reshape(-1, width), self.lengths, self.transitions
