"""`chain` for padded tensors, with gradients: by the kernel on the CPU, and elsewhere by torch.

`scores` are [batch, time, tag], or edge scores [batch, time, previous tag, tag].
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn import functional

from seqlabel import chain
from seqlabel.nn import recursions
from seqlabel.nn.batch import mask_of, pad


def score(scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor) -> Tensor:
    """[batch]: s(y) of the paths `tags` [batch, time]."""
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
    """[batch]: log Z."""
    if not _is_on_cpu(scores):
        return recursions.log_partition(scores, lengths, transitions)
    return _LogPartition.apply(scores, lengths, transitions)  # type: ignore[no-any-return,no-untyped-call]


@torch.no_grad()
def best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """[batch, time], with zeros at padding."""
    if not _is_on_cpu(scores):
        return recursions.best_tags(scores, lengths, transitions)
    tags = chain.viterbi(chain_of(scores, lengths, transitions))
    return pad(tags.astype(np.int64), lengths.numpy(), 0, scores.device, scores.shape[1])


def marginals(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """The probability that a path uses each score, which is the gradient of log Z."""
    with torch.inference_mode(False), torch.enable_grad():
        scores = scores.detach().clone().requires_grad_()
        total = log_partition(scores, lengths.clone(), transitions.detach().clone()).sum()
        return torch.autograd.grad(total, scores)[0]


def chain_of(scores: Tensor, lengths: Tensor, transitions: Tensor) -> chain.Chain:
    mask = mask_of(lengths, scores.shape[1])
    units = scores.detach().flatten(0, 1) if mask.all() else scores.detach()[mask]
    return chain.Chain(
        *(each.cpu().numpy() for each in (units.double(), transitions.detach().double(), lengths))
    )


def _is_on_cpu(scores: Tensor) -> bool:
    return scores.device.type == "cpu"


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
        context.lengths, context.time = lengths.numpy(), scores.shape[1]
        context.posterior = chain.Posterior(chain_of(scores, lengths, transitions))
        return scores.new_tensor(context.posterior.log_partition)

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, Tensor]:
        posterior = context.posterior
        units = outer.new_tensor(posterior.score_counts).numpy()
        counts = pad(units, context.lengths, 0, outer.device, context.time)
        return (
            counts.mul_(outer.view(-1, *[1] * (counts.dim() - 1))),
            None,
            torch.tensordot(outer.double(), torch.from_numpy(posterior.transition_counts), 1),
        )
