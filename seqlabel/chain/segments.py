"""The segments that the best path spells, each with the probability that a path spells it."""

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.chain.chain import Chain
from seqlabel.chain.posterior import Posterior
from seqlabel.chain.viterbi import viterbi
from seqlabel.text.tags import GOES_ON, OPENS


def best_segments(
    chain: Chain, kinds: Ints, weigh: bool, path: Ints | None = None
) -> tuple[Ints, Ints, Ints, Floats]:
    """Return each segment's first unit, the unit after its last, its first tag and its probability.

    `kinds` says what each tag does, as in `text.tags`. Unless `weigh`, the probabilities are NaN.
    A given `path` takes the place of the best one.
    """
    tags = viterbi(chain) if path is None else path
    edges = np.append(np.flatnonzero(kinds[tags] != GOES_ON), len(tags))
    starts, ends = edges[:-1], edges[1:]
    probabilities = np.full(len(starts), np.nan)
    if weigh:
        posterior = Posterior(chain)
        steps = posterior.step_probabilities(tags, kinds[tags] != GOES_ON)
        stops = np.append(posterior.choices_after(tags)[kinds != GOES_ON].sum(axis=0), 1)
        stops[chain.offsets] = 1
        probabilities = (np.multiply.reduceat(steps, starts) * stops[ends]).clip(max=1)
    is_kept = kinds[tags[starts]] == OPENS
    return starts[is_kept], ends[is_kept], tags[starts[is_kept]], probabilities[is_kept]
