"""The segments that the best path spells, each with the probability that a path spells it."""

import math

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.chain.chain import Chain
from seqlabel.chain.posterior import Posterior
from seqlabel.chain.viterbi import viterbi
from seqlabel.text.tags import GOES_ON, OPENS

Found = tuple[int, int, int, float | None]  # start, end, first tag, probability


def best_segments(
    scores: Floats, transitions: Floats, lengths: Ints, kinds: Ints, weigh: bool
) -> list[list[Found]]:
    """Those of each sequence. `kinds` says what each tag does, as in `text.tags`.

    It takes the parts of a `Chain`, as making one costs more than the kernel's work on a sentence.
    """
    if kernel.native:
        flat = np.ascontiguousarray(scores.reshape(len(scores), -1), np.float64)
        found = kernel.native.segments(flat, lengths, transitions, kinds, weigh)
        if not (weigh and math.isnan(sum([each[3] or 0 for own in found for each in own]))):
            return found
    return _in_numpy(Chain(scores, transitions, lengths), kinds, weigh)


def _in_numpy(chain: Chain, kinds: Ints, weigh: bool) -> list[list[Found]]:
    tags = viterbi(chain)
    edges = np.append(np.flatnonzero(kinds[tags] != GOES_ON), len(tags))
    starts, ends = edges[:-1], edges[1:]
    probabilities: list[float | None] = [None] * len(starts)
    if weigh:
        posterior = Posterior(chain)
        steps = posterior.step_probabilities(tags, kinds[tags] != GOES_ON)
        stops = np.append(posterior.choices_after(tags)[kinds != GOES_ON].sum(axis=0), 1)
        stops[chain.offsets] = 1
        probabilities = (np.multiply.reduceat(steps, starts) * stops[ends]).clip(max=1).tolist()
    found: list[list[Found]] = [[] for _ in chain.lengths]
    owners = np.searchsorted(chain.offsets, starts, side="right") - 1
    for start, end, owner, probability in zip(starts, ends, owners, probabilities, strict=True):
        if kinds[tags[start]] == OPENS:
            offset = chain.offsets[owner]
            found[owner].append(
                (int(start - offset), int(end - offset), int(tags[start]), probability)
            )
    return found
