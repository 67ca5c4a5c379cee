"""The best path.

    best[t, j] = f[t, j] + max over i of (best[t - 1, i] + A[i, j])

Only the maxima are kept. The way back finds the one argmax that it needs at each step.
"""

import itertools

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints, offsets_of


def viterbi(scores: Floats, lengths: Ints, transitions: Floats) -> Ints:
    """The best tag of each unit. Of equally good tags, the lower wins."""
    scores = np.ascontiguousarray(scores, np.float64)
    transitions = np.ascontiguousarray(transitions, np.float64)
    tags = np.empty(len(scores), np.int32)
    if kernel.native:
        kernel.native.viterbi(scores, np.ascontiguousarray(lengths, np.int64), transitions, tags)
        return tags

    edge = scores.shape[1]
    for start, end in itertools.pairwise(offsets_of(lengths).tolist()):
        best = scores[start:end].copy()
        best[0] += transitions[edge, :edge]
        for time in range(1, len(best)):
            best[time] += (best[time - 1, :, None] + transitions[:edge, :edge]).max(axis=0)
        tag = edge
        for time in reversed(range(len(best))):
            tag = tags[start + time] = (best[time] + transitions[:edge, tag]).argmax()
    return tags
