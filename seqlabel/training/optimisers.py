"""The optimisers that a recipe may name, and the course of the learning rate."""

from collections.abc import Iterable

import torch
from torch import Tensor

from seqlabel.store.recipe import Training

_WARM_UP = 0.1  # the share of training over which a linear schedule rises; it then falls to 0

# The arrays that each keeps for a parameter, in the parameter's shape but for `step`.
MOMENTS = {"adamw": ("step", "exp_avg", "exp_avg_sq"), "adagrad": ("step", "sum"), "sgd": ()}


def optimiser_of(parameters: Iterable[Tensor], options: Training) -> torch.optim.Optimizer:
    """AdamW shrinks the weights by itself. For the others, the decay is the papers' L2 penalty."""
    parameters, decay = list(parameters), options.weight_decay
    if options.optimiser == "adagrad":
        return torch.optim.Adagrad(parameters, weight_decay=decay, fused=parameters[0].is_cpu)
    kind = torch.optim.SGD if options.optimiser == "sgd" else torch.optim.AdamW
    return kind(parameters, weight_decay=decay, fused=True)


def share_of_peak(done: float, options: Training) -> float:
    """Of the learning rate, when a share `done` of training is."""
    if options.schedule == "constant":
        return 1.0
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
