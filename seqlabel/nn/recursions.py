"""The recursions of `chain` in torch operations, for devices that the kernel does not reach."""

from collections.abc import Callable

import torch
from torch import Tensor

from seqlabel.nn.batch import mask_of

_IMPOSSIBLE = -1e30  # minus infinity would make the gradient of logsumexp NaN


def log_partition(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    scores, transitions = scores.clamp(min=_IMPOSSIBLE), transitions.clamp(min=_IMPOSSIBLE)
    return _walk(scores, lengths, transitions, lambda ways: ways.logsumexp(1)).logsumexp(1)


def best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    choices = []

    def choose(ways: Tensor) -> Tensor:
        best, previous = ways.max(1)
        choices.append(previous)
        return best

    tags = [_walk(scores, lengths, transitions, choose).argmax(1)]
    for time, previous in reversed(list(enumerate(choices, 1))):
        tags.append(
            torch.where(time < lengths, previous.gather(1, tags[-1][:, None])[:, 0], tags[-1])
        )
    return torch.stack(tags[::-1], dim=1) * mask_of(lengths, scores.shape[1])


def _walk(
    scores: Tensor, lengths: Tensor, transitions: Tensor, reduce: Callable[[Tensor], Tensor]
) -> Tensor:
    """Reduce the scores of the whole paths that end in each tag, to [batch, tag]."""
    has_edges = scores.dim() == 4
    first, *later = scores.unbind(1)
    reached = transitions[-1, :-1] + (first[:, -1] if has_edges else first)
    for time, own in enumerate(later, 1):
        # [batch, previous tag, tag]
        ways = reached[:, :, None] + transitions[:-1, :-1]
        advanced = reduce(ways + own[:, :-1]) if has_edges else reduce(ways) + own
        reached = torch.where((time < lengths)[:, None], advanced, reached)
    return reached + transitions[:-1, -1]
