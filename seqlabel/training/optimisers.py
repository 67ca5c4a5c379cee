"""The optimisers that a recipe may name, and the course of the learning rate."""

from typing import Any

import torch

from seqlabel.nn.networks import Network
from seqlabel.store.recipe import Training

_WARM_UP = 0.1  # the share of training over which a linear schedule rises; it then falls to 0

# The arrays that each keeps for a parameter, in the parameter's shape but for `step`.
MOMENTS = {"adamw": ("step", "exp_avg", "exp_avg_sq"), "adagrad": ("step", "sum"), "sgd": ()}


def optimiser_of(network: Network, options: Training) -> torch.optim.Optimizer:
    """Build the optimiser. Each group of parameters has a `factor` of the learning rate.

    AdamW shrinks the weights by itself. For the others, the decay is the papers' L2 penalty.
    """
    groups: list[dict[str, Any]] = [
        {"params": list(each.at_own_rate()), "factor": each.options.rate}
        for each in network.embedders
    ]
    taken = {parameter for group in groups for parameter in group["params"]}
    rest = [parameter for parameter in network.parameters() if parameter not in taken]
    groups.append({"params": rest, "factor": 1})
    if options.optimiser == "adagrad":
        return torch.optim.Adagrad(groups, weight_decay=options.weight_decay, fused=rest[0].is_cpu)
    kind = torch.optim.SGD if options.optimiser == "sgd" else torch.optim.AdamW
    return kind(groups, weight_decay=options.weight_decay, fused=True)


def share_of_peak(done: float, options: Training) -> float:
    """Return the learning rate as a share of its peak, after a share `done` of training."""
    if options.schedule == "constant":
        return 1.0
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
