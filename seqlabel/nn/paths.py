"""`chain` for padded tensors, with gradients: by the kernel on the CPU, and elsewhere by torch.

`scores` are [batch, time, tag], or edge scores [batch, time, previous tag, tag].
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn import functional

from seqlabel.nn import posteriors, recursions
from seqlabel.nn.batch import mask_of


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
    return posteriors.best_tags(scores, lengths, transitions)


def marginals(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """Return the probability that a path uses each score, which is the gradient of log Z."""
    with torch.inference_mode(False), torch.enable_grad():
        scores = scores.detach().clone().requires_grad_()
        total = log_partition(scores, lengths.clone(), transitions.detach().clone()).sum()
        return torch.autograd.grad(total, scores)[0]


def _is_on_cpu(scores: Tensor) -> bool:
    return scores.device.type == "cpu"


class _LogPartition(torch.autograd.Function):
    """log Z, less the score of a path if one is given."""

    @staticmethod
    def forward(
        context: Any, scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor | None
    ) -> Tensor:
        totals, *gradients = posteriors.losses(scores, lengths, transitions, tags)
        context.save_for_backward(*gradients)
        return totals

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, Tensor, None]:
        by_score, by_step = context.saved_tensors
        steps = by_step.flatten(1).T.mv(outer).view(by_step.shape[1:])
        return by_score * outer.view(-1, *[1] * (by_score.dim() - 1)), None, steps, None
