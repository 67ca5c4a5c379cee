"""Inference on a linear chain, in NumPy and the kernel. It owns no parameters."""

from seqlabel.chain.chain import Chain
from seqlabel.chain.n_best import n_best
from seqlabel.chain.posterior import Posterior
from seqlabel.chain.viterbi import viterbi
from seqlabel.text.scheme import allowed_transitions

__all__ = ["Chain", "Posterior", "allowed_transitions", "n_best", "viterbi"]
