"""Losses. The gold is a set of tags at each unit, so partly labelled text needs nothing more: what
a loss says of the gold path, it says of all the paths through those sets."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel.arrays import Bools
from seqlabel.nn import paths
from seqlabel.nn.batch import mask_of
from seqlabel.nn.native import SoftmaxLoss, fits_kernel
from seqlabel.options import NoOptions, between


class Objective(nn.Module):
    """The base of objectives. `forward(scores, gold, lengths)` returns the loss, summed.

    `scores` are [batch, time, tag] or [batch, time, previous tag, tag], and minus infinity for a
    tag that is ruled out. `gold` is [batch, time, tag], true for each tag that the labels allow.
    """

    Options: ClassVar[type] = NoOptions
    learns_transitions: ClassVar[bool] = True
    is_likelihood: ClassVar[bool] = False  # whether exp(s(y)) / Z is then a path's probability

    forbidden: Tensor

    def __init__(self, options: Any, allowed_transitions: Bools) -> None:
        super().__init__()
        self.options = options
        self.register_buffer("forbidden", torch.tensor(~allowed_transitions), persistent=False)
        if self.learns_transitions:
            self.transitions = nn.Parameter(torch.zeros(allowed_transitions.shape))

    def legal_transitions(self) -> Tensor:
        """Return the transitions [previous tag, tag], with minus infinity for forbidden ones."""
        learnt = self.transitions if self.learns_transitions else self.forbidden.float()
        return learnt.masked_fill(self.forbidden, -torch.inf)

    def normalise(self, scores: Tensor) -> Tensor:
        """Turn the network's output into the scores that paths add up."""
        return scores


def restricted(scores: Tensor, tags: Tensor) -> Tensor:
    """Set the scores to minus infinity where `tags` [batch, time, tag] is false."""
    return scores.masked_fill(~_shaped_for(scores, tags), -torch.inf)


def _shaped_for(scores: Tensor, by_tag: Tensor) -> Tensor:
    return by_tag[:, :, None] if scores.dim() == 4 else by_tag


@dataclass(frozen=True)
class SoftmaxOptions:
    smoothing: float = between(0.0, 0.9, default=0.0)  # the target's share for all allowed tags


class Softmax(Objective):
    """Word-level likelihood: -log softmax(f[t])[y(t)] at each unit. With edge scores, each softmax
    is given the tag before, as in a maximum-entropy Markov model."""

    Options = SoftmaxOptions
    learns_transitions = False
    is_likelihood = True

    def normalise(self, scores: Tensor) -> Tensor:
        return scores.log_softmax(3) if scores.dim() == 4 else scores

    def forward(self, scores: Tensor, gold: Tensor, lengths: Tensor) -> Tensor:
        if scores.dim() == 3 and fits_kernel(scores):
            return SoftmaxLoss.apply(scores, gold, lengths, self.options.smoothing)  # type: ignore[no-any-return,no-untyped-call]
        mask = mask_of(lengths, gold.shape[1])
        if scores.dim() == 4:
            transitions = self.legal_transitions()
            loss = -paths.log_partition(restricted(scores, gold), lengths, transitions).sum()
            # [batch, time, previous tag]
            previous = functional.pad(gold[:, :-1], (0, 1, 1, 0))
            previous[:, 0, -1] = True
            shares = previous / previous.sum(2, keepdim=True) * mask[..., None]
            logs = scores.permute(0, 3, 1, 2)
        else:
            # [batch, tag, time]: torch reduces a short last axis slowly.
            logs, shares = scores.transpose(1, 2).contiguous().log_softmax(1), mask
            loss = -(logs.masked_fill(~gold.transpose(1, 2), -torch.inf).logsumexp(1) * mask).sum()
        if not self.options.smoothing:
            return loss
        is_forbidden = logs.isinf()
        mean = logs.masked_fill(is_forbidden, 0).sum(1) / (~is_forbidden).sum(1)
        # A unit whose label is unknown has no target to smooth.
        is_labelled = gold.sum(2, keepdim=scores.dim() == 4) == 1
        return loss.lerp(-(mean * shares * is_labelled).sum(), self.options.smoothing)


class SentenceLikelihood(Objective):
    """The linear-chain CRF: log Z - s(y), with Z over the paths that the scheme allows."""

    is_likelihood = True

    def forward(self, scores: Tensor, gold: Tensor, lengths: Tensor) -> Tensor:
        transitions = self.legal_transitions()
        if (gold.sum(2) == 1)[mask_of(lengths, gold.shape[1])].all():  # a single path
            return paths.log_partition(scores, lengths, transitions, gold.byte().argmax(2)).sum()
        every = paths.log_partition(scores, lengths, transitions)
        return (every - paths.log_partition(restricted(scores, gold), lengths, transitions)).sum()


@dataclass(frozen=True)
class MarginOptions:
    kappa: float = between(0.0, 1000.0, default=0.2)  # the margin for each wrong tag


class MaxMargin(Objective):
    """max over y' of (s(y') + kappa * wrong tags in y') - s(y), by loss-augmented Viterbi."""

    Options: ClassVar[type] = MarginOptions

    @property
    def kappa(self) -> float:
        return float(self.options.kappa)

    def forward(self, scores: Tensor, gold: Tensor, lengths: Tensor) -> Tensor:
        transitions = self.legal_transitions()

        def best(scores: Tensor) -> Tensor:
            tags = paths.best_tags(scores, lengths, transitions)
            return paths.score(scores, lengths, transitions, tags)

        augmented = scores + self.kappa * _shaped_for(scores, ~gold)
        return (best(augmented) - best(restricted(scores, gold))).sum()


class Perceptron(MaxMargin):
    """The update of Zheng et al. (2013): towards the gold path, and away from the best one."""

    Options = NoOptions
    kappa = 0.0


OBJECTIVES: dict[str, type[Objective]] = {
    "softmax": Softmax,
    "crf": SentenceLikelihood,
    "margin": MaxMargin,
    "perceptron": Perceptron,
}
