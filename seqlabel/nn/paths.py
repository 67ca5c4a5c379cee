"""`chain` for padded tensors, with gradients: by the kernel on the CPU, and elsewhere by torch.

`scores` are [batch, time, tag], or edge scores [batch, time, previous tag, tag].

TorchScript can compile `score`, `log_partition` and `best_tags`, and then leaves out the branches
that `torch.jit.is_scripting()` rules out.
"""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.jit import is_scripting  # type: ignore[attr-defined]

from seqlabel.nn import captured, posteriors, recursions
from seqlabel.nn.batch import mask_of


def score(scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor) -> Tensor:
    """Return the score s(y), [batch], of the paths `tags` [batch, time]."""
    edge, mask = scores.shape[-1], mask_of(lengths, tags.shape[1])
    tags = tags * mask
    previous = torch.cat([torch.full_like(tags[:, :1], edge), tags], dim=1)[:, :-1]
    cells = previous * edge + tags if scores.dim() == 4 else tags
    steps = scores.flatten(2).gather(2, cells[..., None])[..., 0]
    # Unlike indexing, index_select adds its gradients up in a fixed order.
    steps = steps + transitions.flatten().index_select(
        0, (previous * (edge + 1) + tags).flatten()
    ).view_as(tags)
    closing = transitions[:, edge].index_select(0, tags.gather(1, lengths[:, None] - 1)[:, 0])
    return steps.masked_fill(~mask, 0).sum(1) + closing


def log_partition(
    scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor | None = None
) -> Tensor:
    """Return log Z for each sequence, less the score s(y) of the paths `tags` if they are given."""
    dtype = scores.dtype
    if not is_scripting():
        return _log_partition_in_python(scores, lengths, transitions, tags)
    if scores.is_cpu:  # the kernel's precision, so that a script gives the same numbers
        scores, transitions = scores.double(), transitions.double()
    total = recursions.log_partition(scores, lengths, transitions)
    return (total if tags is None else total - score(scores, lengths, transitions, tags)).to(dtype)


def _log_partition_in_python(
    scores: Tensor, lengths: Tensor, transitions: Tensor, tags: Tensor | None
) -> Tensor:
    if captured.is_exporting():
        total = captured.log_partition(scores, lengths, transitions)
    elif _is_on_cpu(scores) or torch.compiler.is_compiling():
        return _LogPartition.apply(scores, lengths, transitions, tags)  # type: ignore[no-any-return,no-untyped-call]
    else:
        total = recursions.log_partition(scores, lengths, transitions)
    return total if tags is None else total - score(scores, lengths, transitions, tags)


def best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    """Return the best paths [batch, time], with zeros at padding."""
    scores, transitions = scores.detach(), transitions.detach()
    if is_scripting():
        if scores.is_cpu:
            scores, transitions = scores.double(), transitions.double()
    elif captured.is_exporting():
        return captured.best_tags(scores, lengths, transitions)
    elif torch.compiler.is_compiling():
        tags: Tensor = torch.ops.seqlabel.best_tags(scores, lengths, transitions)
        return tags
    elif _is_on_cpu(scores):
        return posteriors.best_tags(scores, lengths, transitions)
    return recursions.best_tags(scores, lengths, transitions)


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
        losses = torch.ops.seqlabel.losses if torch.compiler.is_compiling() else posteriors.losses
        totals, by_score, by_step = losses(scores, lengths, transitions, tags)
        context.save_for_backward(by_score, by_step)
        return totals

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, Tensor, None]:
        by_score, by_step = context.saved_tensors
        steps = by_step.flatten(1).T.mv(outer).view(by_step.shape[1:])
        return by_score * outer.view(-1, *[1] * (by_score.dim() - 1)), None, steps, None
