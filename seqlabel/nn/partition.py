"""log Z of a linear chain, summed over a batch, as a differentiable function. See `chain`."""

from typing import Any

import torch
from torch import Tensor

from seqlabel import chain
from seqlabel.nn.batch import mask_of

_IMPOSSIBLE = -1e9  # minus infinity would make the gradient of logsumexp NaN


def log_partition(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    if scores.device.type == "cpu":
        return _ByPosterior.apply(scores, lengths, transitions)  # type: ignore[no-any-return,no-untyped-call]
    return by_torch_operations(scores, lengths, transitions)


def by_torch_operations(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    scores, transitions = scores.clamp(min=_IMPOSSIBLE), transitions.clamp(min=_IMPOSSIBLE)
    mask = mask_of(lengths, scores.shape[1])
    first, *later = scores.unbind(1)
    # [batch, tag]
    reached = transitions[-1, :-1] + first
    for time, emitted in enumerate(later, 1):
        advanced = (reached[:, :, None] + transitions[:-1, :-1]).logsumexp(1) + emitted
        reached = torch.where(mask[:, time, None], advanced, reached)
    return (reached + transitions[:-1, -1]).logsumexp(1).sum()


class _ByPosterior(torch.autograd.Function):
    """The gradient of log Z is the expected count of each tag and transition."""

    @staticmethod
    def forward(context: Any, scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
        context.mask = mask_of(lengths, scores.shape[1]).numpy()
        context.posterior = chain.Posterior(
            scores.detach().numpy()[context.mask], lengths.numpy(), transitions.detach().numpy()
        )
        return scores.new_tensor(context.posterior.log_partition.sum())

    @staticmethod
    def backward(context: Any, outer: Tensor) -> tuple[Tensor, None, Tensor]:
        posterior = context.posterior
        marginals = outer.new_zeros((*context.mask.shape, posterior.marginals.shape[1]))
        marginals.numpy()[context.mask] = posterior.marginals
        return outer * marginals, None, outer * outer.new_tensor(posterior.transition_counts)
