"""`chain` for padded tensors, with gradients: by the kernel on the CPU, and elsewhere by torch.

`scores` are [batch, time, tag], or edge scores [batch, time, previous tag, tag].
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn import functional

from seqlabel import chain
from seqlabel.arrays import Ints
from seqlabel.nn import recursions
from seqlabel.nn.batch import mask_of, pad


def score(scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor) -> Tensor:
    """Return the score s(y), [batch], of the paths `tags` [batch, time]."""
    edge, mask = scores.shape[-1], mask_of(lengths, tags.shape[1])
    tags = tags * mask
    previous = functional.pad(tags[:, :-1], (1, 0), value=edge)
    cells = previous * edge + tags if scores.dim() == 4 else tags
    steps = scores.flatten(2).gather(2, cells[..., None])[..., 0]
    # Unlike indexing, index_select adds its gradients up in a fixed order.
    steps = steps + transitions.ravel().index_select(
        0, (previous * (edge + 1) + tags).ravel()
    ).view_as(tags)
    closing = transitions[:, edge].index_select(0, tags.gather(1, lengths[:, None] - 1)[:, 0])
    return steps.masked_fill(~mask, 0).sum(1) + closing


def log_partition(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """Return log Z for each sequence."""
    if not _is_on_cpu(scores):
        return recursions.log_partition(scores, lengths, transitions)
    return _LogPartition.apply(scores, lengths, transitions, None)  # type: ignore[no-any-return,no-untyped-call]


def log_likelihood(scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor) -> Tensor:
    """Return s(y) - log Z for each sequence."""
    if not _is_on_cpu(scores):
        gold = score(scores, lengths, transitions, tags)
        return gold - recursions.log_partition(scores, lengths, transitions)
    return -_LogPartition.apply(scores, lengths, transitions, tags)  # type: ignore[no-any-return,no-untyped-call]


@torch.no_grad()
def best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """Return the best paths [batch, time], with zeros at padding."""
    if not _is_on_cpu(scores):
        return recursions.best_tags(scores, lengths, transitions)
    tags = chain.viterbi(chain_of(scores, lengths, transitions))
    return pad(tags.astype(np.int64), lengths.numpy(), 0, scores.device, scores.shape[1])


def marginals(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """Return the probability that a path uses each score, which is the gradient of log Z."""
    with torch.inference_mode(False), torch.enable_grad():
        scores = scores.detach().clone().requires_grad_()
        total = log_partition(scores, lengths.clone(), transitions.detach().clone()).sum()
        return torch.autograd.grad(total, scores)[0]


def chain_of(scores: Tensor, lengths: Tensor, transitions: Tensor) -> chain.Chain:
    sizes = lengths.cpu().numpy()
    units = _unpadded(scores.detach().cpu().double().numpy(), sizes)
    return chain.Chain(units, transitions.detach().cpu().double().numpy(), sizes)


def _unpadded(values: NDArray[Any], lengths: Ints) -> NDArray[Any]:
    """Drop the padding, from [batch, time, ...] to [unit, ...]."""
    if lengths.min() == values.shape[1]:
        return values.reshape(-1, *values.shape[2:])
    return values[np.arange(values.shape[1]) < lengths[:, None]]


def _is_on_cpu(scores: Tensor) -> bool:
    return scores.device.type == "cpu"


class _LogPartition(torch.autograd.Function):
    """log Z, less the score of a path if one is given. The gradient is how often each score is
    expected to be used, less how often that path uses it."""

    @staticmethod
    def forward(
        context: Any, scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor | None
    ) -> Tensor:
        context.lengths, context.time = lengths.numpy(), scores.shape[1]
        own = chain_of(scores, lengths, transitions)
        context.posterior = posterior = chain.Posterior(own)
        if tags is None:
            return scores.new_tensor(posterior.log_partition)
        path = _unpadded(tags.numpy(), context.lengths)
        totals = posterior.log_partition - own.score(path)
        own.add_counts(path, posterior.score_counts, posterior.transition_counts, -1.0)
        return scores.new_tensor(totals)

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, Tensor, None]:
        posterior, factors = context.posterior, outer.numpy()
        units = posterior.score_counts.astype(factors.dtype)
        counts = pad(units, context.lengths, 0, outer.device, context.time)
        counts.mul_(outer.view(-1, *[1] * (counts.dim() - 1)))
        steps = np.einsum("s,sij->ij", factors.astype(float), posterior.transition_counts)
        return counts, None, torch.from_numpy(steps), None
