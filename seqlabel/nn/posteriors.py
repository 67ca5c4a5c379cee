"""Runs `chain` on padded tensors of the CPU. Shapes are as in `paths`."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seqlabel import chain, kernel
from seqlabel.arrays import Ints
from seqlabel.nn.batch import pad
from seqlabel.nn.native import fits_kernel

_FEW = 3  # sequences, which leave too many of the kernel's lanes empty


def losses(
    scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor | None
) -> tuple[Tensor, Tensor, Tensor]:
    """Return each sequence's log Z, less the score of its `tags` if they are given, and the
    gradients of that for the scores and, as [batch, previous tag, tag], for the transitions.

    A gradient is how often a score is expected to be used, less how often the tags use it.
    """
    count, sizes = len(scores), lengths.contiguous().numpy()
    if kernel.native and fits_kernel(scores) and scores.dim() == 3 and count > _FEW:
        shapes = count, scores.shape, (count, *transitions.shape)
        totals, by_score, by_step = (np.empty(shape, np.float32) for shape in shapes)
        kernel.native.crf_losses(
            np.ascontiguousarray(scores.numpy(force=True)).reshape(-1, scores.shape[2]),
            sizes,
            np.ascontiguousarray(transitions.numpy(force=True), np.float64),
            None if tags is None else tags.numpy().ravel(),
            *(totals, by_score.reshape(-1, scores.shape[2]), by_step.reshape(count, -1)),
        )
        if not np.isnan(totals).any():
            return torch.from_numpy(totals), torch.from_numpy(by_score), torch.from_numpy(by_step)

    own = chain_of(scores, lengths, transitions)
    posterior = chain.Posterior(own)
    exact = posterior.log_partition
    if tags is not None:
        path = _unpadded(tags.numpy(), sizes)
        exact = exact - own.score(path)
        own.add_counts(path, posterior.score_counts, posterior.transition_counts, -1.0)
    counts = pad(posterior.score_counts, sizes, 0, scores.device, scores.shape[1])
    steps = torch.from_numpy(posterior.transition_counts)
    return scores.new_tensor(exact), counts.to(scores.dtype), steps.to(scores.dtype)


def best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    tags = chain.viterbi(chain_of(scores, lengths, transitions))
    return pad(tags.astype(np.int64), lengths.numpy(), 0, scores.device, scores.shape[1])


def chain_of(scores: Tensor, lengths: Tensor, transitions: Tensor) -> chain.Chain:
    sizes = lengths.cpu().numpy()
    units = _unpadded(scores.detach().cpu().double().numpy(), sizes)
    return chain.Chain(units, transitions.detach().cpu().double().numpy(), sizes)


def _unpadded(values: NDArray[Any], lengths: Ints) -> NDArray[Any]:
    """Drop the padding, from [batch, time, ...] to [unit, ...]."""
    if lengths.min() == values.shape[1]:
        return values.reshape(-1, *values.shape[2:])
    return values[np.arange(values.shape[1]) < lengths[:, None]]
