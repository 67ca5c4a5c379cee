"""Inference on a linear chain. It owns no parameters.

A path `y` over a sequence scores

    s(y) = A[edge, y(0)] + sum over t of (f[t, y(t)] + A[y(t), y(t + 1)]),   y(length) = edge

where `f` is `scores` [unit, tag] and `A` is `transitions` [previous tag, tag], whose last row and
column stand for the edge of the sequence. What is forbidden scores minus infinity. Sequences lie
end to end, have the given `lengths`, are not empty, and each has a path that is allowed.
"""

from seqlabel.chain.posterior import Posterior
from seqlabel.chain.viterbi import viterbi

__all__ = ["Posterior", "viterbi"]
