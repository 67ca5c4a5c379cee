"""The recursions of `chain` in torch operations, for devices and graphs that the kernel does not
reach. Shapes are as in `paths`. All of this module is TorchScript too."""

import torch
from torch import Tensor

from seqlabel.nn.batch import mask_of


def log_partition(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    scores, transitions = possible(scores), possible(transitions)
    steps = scores.unbind(1)
    reached = first_step(steps[0], transitions)
    for time in range(1, len(steps)):
        reached = summed_step(reached, steps[time], transitions, time < lengths)
    return (reached + transitions[:-1, -1]).logsumexp(1)


def best_tags(scores: Tensor, lengths: Tensor, transitions: Tensor) -> Tensor:
    steps = scores.unbind(1)
    reached = first_step(steps[0], transitions)
    choices: list[Tensor] = []
    for time in range(1, len(steps)):
        reached, previous = best_step(reached, steps[time], transitions, time < lengths)
        choices.append(previous)
    tags = [(reached + transitions[:-1, -1]).argmax(1, keepdim=True)]
    for back in range(len(choices)):
        tags.append(choices[len(choices) - 1 - back].gather(1, tags[-1]))
    return torch.cat(tags, dim=1).flip([1]) * mask_of(lengths, scores.shape[1])


def possible(scores: Tensor) -> Tensor:
    """Replace minus infinity, which would make the gradient of logsumexp NaN."""
    return scores.clamp(min=-1e30)


def first_step(scores: Tensor, transitions: Tensor) -> Tensor:
    """Return [batch, tag], from the scores of each sequence's first unit."""
    return transitions[-1, :-1] + (scores[:, -1] if scores.dim() == 3 else scores)


def summed_step(reached: Tensor, scores: Tensor, transitions: Tensor, goes_on: Tensor) -> Tensor:
    """Extend the log-sums of the paths to each tag by one unit, in the sequences that go on."""
    sums = _ways(reached, scores, transitions).logsumexp(1)
    return torch.where(goes_on[:, None], sums if scores.dim() == 3 else sums + scores, reached)


def best_step(
    reached: Tensor, scores: Tensor, transitions: Tensor, goes_on: Tensor
) -> tuple[Tensor, Tensor]:
    """Extend the best paths likewise, and return each one's previous tag too. Past its end, a
    sequence keeps its last tag."""
    best, previous = _ways(reached, scores, transitions).max(1)
    same = torch.arange(reached.shape[1], device=reached.device)
    return (
        torch.where(goes_on[:, None], best if scores.dim() == 3 else best + scores, reached),
        torch.where(goes_on[:, None], previous, same),
    )


def _ways(reached: Tensor, scores: Tensor, transitions: Tensor) -> Tensor:
    """Return [batch, previous tag, tag], with the unit's scores only if they are for edges."""
    ways = reached[:, :, None] + transitions[:-1, :-1]
    return ways + scores[:, :-1] if scores.dim() == 3 else ways
