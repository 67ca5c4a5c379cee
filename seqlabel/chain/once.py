"""The best path on which each of some groups of tags occurs at most once.

Viterbi's state also holds the set S of the groups that the path has used:

    best[t, S, j] = f[t, j] + max over i of (best[t - 1, S - group of j, i] + A[i, j])

Only the groups that a best path has been seen to repeat are tracked: seldom more than one.
A path that is the best under some of the limits, and keeps them all, is the best under them all.
"""

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.chain.chain import Chain
from seqlabel.chain.viterbi import viterbi


def viterbi_once(chain: Chain, groups: Ints) -> Ints:
    """Return the tags [unit] of the best paths. `groups` [tag] count from 1; 0 has no limit."""
    tags = viterbi(chain)
    for units in chain.sequences():
        own = tags[units.start : units.stop]
        tracked: list[int] = []
        while repeated := (1 + np.flatnonzero(np.bincount(groups[own])[1:] > 1)).tolist():
            if repeated[0] in tracked:  # no path keeps the limits
                break
            tracked.append(repeated[0])
            bits = sum((groups == group) << place for place, group in enumerate(tracked))
            own[:] = _best_path(chain, units, np.asarray(bits))
    return tags


def _best_path(chain: Chain, units: range, bits: Ints) -> list[int]:
    """`bits` [tag] has the bit of each tag's group in S, or 0."""
    sets, tags = np.arange(2 * bits.max())[:, None], np.arange(chain.tags)
    earlier = sets & ~bits  # [S, tag]: the set before the tag
    unused = np.where(sets & bits == bits, 0, -np.inf)
    # [time, S, previous tag]: the paths that lead up to each unit, and then up to the end.
    best = np.full((len(units) + 1, len(sets), chain.tags + 1), -np.inf)
    best[0, 0, -1] = 0
    for time, unit in enumerate(units):
        steps, own = chain.step(unit)
        arriving = (best[time, :, :, None] + steps).max(1) + own
        best[time + 1, :, :-1] = arriving[earlier, tags] + unused
    used, tag = divmod(int((best[-1] + chain.transitions[:, -1])[:, :-1].argmax()), chain.tags)
    path = [tag]
    for time in range(len(units) - 1, 0, -1):
        used = earlier[used, path[-1]]
        path.append(int((best[time, used] + chain.step(units[time])[0][:, path[-1]])[:-1].argmax()))
    return path[::-1]
