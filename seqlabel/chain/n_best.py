"""The n best paths: Viterbi with a sorted list of n scores, in place of one, for each tag."""

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.chain.chain import Chain


def n_best(chain: Chain, n: int) -> list[list[tuple[list[int], float]]]:
    """For each sequence, the tags and the score of its `n` best paths, the best first. There are
    fewer where fewer are allowed."""
    if n < 1:
        raise ValueError(f"n is {n}; expected 1 or more")
    paths = np.empty((len(chain.scores), n), np.int32)
    scores = np.empty((len(chain.lengths), n))
    if kernel.native:
        kernel.native.n_best(*chain.for_kernel(), paths, scores)
    else:
        for index, units in enumerate(chain.sequences()):
            paths[units], scores[index] = _of_sequence(chain, units, n)
    return [
        [pair for pair in zip(paths[units].T.tolist(), totals, strict=True) if pair[1] > -np.inf]
        for units, totals in zip(chain.sequences(), scores.tolist(), strict=True)
    ]


def _of_sequence(chain: Chain, units: range, n: int) -> tuple[Ints, Floats]:
    def extend(best: Floats, steps: Floats) -> Floats:
        # [tag, previous tag * rank]
        scores = (best + steps.T[:, :, None]).reshape(steps.shape[1], -1)
        sources.append(np.argsort(-scores, kind="stable")[:, :n])
        return np.take_along_axis(scores, sources[-1], axis=1)

    sources: list[Ints] = []
    steps, own = chain.step(units[0])
    best = np.full((chain.tags, n), -np.inf)  # [tag, rank]
    best[:, 0] = steps[-1] + own
    for unit in units[1:]:
        steps, own = chain.step(unit)
        best = extend(best, steps[:-1]) + np.reshape(own, (-1, 1))
    totals = extend(best, chain.transitions[:-1, -1:])[0]

    path = []
    places: Ints = np.arange(n)
    for each in reversed(sources):
        places = each.ravel()[places]
        path.append(places // n)
    return np.array(path[::-1]), totals
