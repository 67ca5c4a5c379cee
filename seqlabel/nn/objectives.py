"""Losses, each summed over a batch. A score is minus infinity for a tag that is not allowed."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from seqlabel.arrays import Bools
from seqlabel.nn.batch import mask_of
from seqlabel.nn.partition import log_partition
from seqlabel.options import NoOptions, between


@dataclass(frozen=True)
class SoftmaxOptions:
    smoothing: float = between(0.0, 0.9, default=0.0)  # the target's share for all allowed tags


class Softmax(nn.Module):
    """Word-level likelihood: -log softmax(f[t])[y(t)] at each unit."""

    Options = SoftmaxOptions

    def __init__(self, options: SoftmaxOptions, allowed_transitions: Bools) -> None:
        super().__init__()
        self.smoothing = options.smoothing

    def forward(self, scores: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
        # [batch, tag, time]: torch reduces a short last axis slowly.
        surprise = -scores.transpose(1, 2).contiguous().log_softmax(1)
        # [batch, time]
        losses = surprise.gather(1, tags[:, None])[:, 0]
        if self.smoothing:
            is_forbidden = surprise.isinf()
            mean = surprise.masked_fill(is_forbidden, 0).sum(1) / (~is_forbidden).sum(1)
            losses = losses.lerp(mean, self.smoothing)
        return (losses * mask_of(lengths, tags.shape[1])).sum()


class SentenceLikelihood(nn.Module):
    """The linear-chain CRF: log Z - s(y), with Z over the paths that the scheme allows."""

    Options = NoOptions
    forbidden: Tensor

    def __init__(self, options: NoOptions, allowed_transitions: Bools) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(allowed_transitions.shape))
        self.register_buffer("forbidden", torch.tensor(~allowed_transitions), persistent=False)

    def forward(self, scores: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
        transitions = self.transitions.masked_fill(self.forbidden, -torch.inf)
        edge = scores.shape[2]
        mask = mask_of(lengths, tags.shape[1])
        # [batch, time + 2], with the edge before the first tag and after the last
        path = nn.functional.pad(tags.masked_fill(~mask, edge), (1, 1), value=edge)
        steps = (path[:, :-1] * (edge + 1) + path[:, 1:])[mask_of(lengths + 1, path.shape[1] - 1)]
        counts = torch.bincount(steps, minlength=transitions.numel()).view_as(transitions)
        emitted = (scores.gather(2, tags[..., None])[..., 0] * mask).sum()
        gold = emitted + (self.transitions * counts).sum()
        return log_partition(scores, lengths, transitions) - gold
