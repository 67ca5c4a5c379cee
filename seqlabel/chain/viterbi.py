"""The best path.

    best[t, j] = f[t, j] + max over i of (best[t - 1, i] + A[i, j])

Only the maxima are kept. The way back finds the one argmax that it needs at each step.
"""

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Ints
from seqlabel.chain.chain import Chain


def viterbi(chain: Chain) -> Ints:
    """Return each unit's tag on its sequence's best path. Of equally good tags, the lower wins."""
    tags = np.empty(len(chain.scores), np.int32)
    if kernel.native:
        kernel.native.viterbi(*chain.for_kernel(), tags)
        return tags

    best = np.empty((len(tags), chain.tags))
    for units in chain.sequences():
        for unit in units:
            steps, own = chain.step(unit)
            arriving = steps[-1:] if unit == units[0] else best[unit - 1, :, None] + steps[:-1]
            best[unit] = arriving.max(axis=0) + own
        onward = chain.transitions[:-1, -1]
        for unit in reversed(units):
            tags[unit] = (best[unit] + onward).argmax()
            onward = chain.step(unit)[0][:-1, tags[unit]]
    return tags
