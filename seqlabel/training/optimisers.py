"""The optimisers that a recipe may name, and the course of the learning rate."""

import collections
from typing import Any

import torch
from torch import Tensor
from torch.optim.adagrad import adagrad
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from seqlabel.nn.networks import Network
from seqlabel.store.recipe import Training

_WARM_UP = 0.1  # the share of training over which a linear schedule rises; it then falls to 0

# The arrays that each keeps for a parameter, in the parameter's shape but for `step`.
_MOMENTS = {
    "adamw": ("exp_avg", "exp_avg_sq", "step"),
    "muon": ("momentum", "step"),
    "adagrad": ("sum", "step"),
    "sgd": (),
}
_MUON_MOMENTUM = 0.95
_ADAM_RMS = 0.2  # of a typical update by AdamW. Muon's get the same, so that both take one rate


class Optimiser:
    """Steps by torch's fused functions, with their default settings. Its optimiser classes would
    import its compiler, which takes as long as a small run does.

    AdamW and Muon shrink the weights by themselves. For the others, the decay is the papers' L2
    penalty. Muon (Jordan et al. 2024) moves only the encoder's matrices, and AdamW the rest.
    """

    def __init__(self, network: Network, options: Training) -> None:
        self._options = options
        factors = {
            parameter: embedder.options.rate
            for embedder in network.embedders
            for parameter in embedder.at_own_rate()
        }
        # By the optimiser and the factor of the learning rate, and then by name.
        self._groups: dict[tuple[str, float], dict[str, Tensor]] = collections.defaultdict(dict)
        for name, parameter in network.named_parameters():
            self._groups[self._kind(name, parameter), factors.get(parameter, 1)][name] = parameter
        self.moments: dict[str, Tensor] = {}  # as KEY.NAME, for parameters that have had a gradient

    def _kind(self, name: str, parameter: Tensor) -> str:
        is_inner = name.startswith("encoder.") and parameter.dim() == 2
        kind = self._options.optimiser
        return "adamw" if kind == "muon" and not is_inner else kind

    def moments_of(self, name: str, parameter: Tensor) -> list[Tensor]:
        """Return a parameter's moments, which start as zeros."""
        keys = [f"{key}.{name}" for key in _MOMENTS[self._kind(name, parameter)]]
        if keys and keys[0] not in self.moments:
            self.moments |= {key: torch.zeros_like(parameter) for key in keys[:-1]}
            self.moments[keys[-1]] = torch.zeros((), device=parameter.device)
        return [self.moments[key] for key in keys]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Move the parameters against their gradients, and then drop the gradients."""
        for (kind, factor), group in self._groups.items():
            rows = [
                (parameter, parameter.grad, *self.moments_of(name, parameter))
                for name, parameter in group.items()
                if parameter.grad is not None
            ]
            if rows:
                self._update(kind, rate * factor, *map(list, zip(*rows, strict=True)))
            for parameter in group.values():
                parameter.grad = None

    def _update(
        self, kind: str, rate: float, weights: list[Tensor], gradients: list[Tensor], *moments: Any
    ) -> None:
        decay = self._options.weight_decay
        shared: dict[str, Any] = {"lr": rate, "weight_decay": decay, "maximize": False}
        if kind == "adamw":
            means, squares, steps = moments
            shared |= {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False}
            adamw(weights, gradients, means, squares, [], steps, fused=True, **shared)
        elif kind == "muon":
            for weight, gradient, momentum in zip(weights, gradients, moments[0], strict=True):
                muon_step(weight, gradient, momentum, rate, decay)
        elif kind == "adagrad":
            sums, steps = moments
            shared |= {"lr_decay": 0, "eps": 1e-10}
            adagrad(weights, gradients, sums, steps, fused=weights[0].is_cpu, **shared)
        else:
            shared |= {"momentum": 0, "dampening": 0, "nesterov": False}
            sgd(weights, gradients, [None] * len(weights), fused=True, **shared)


def muon_step(
    weight: Tensor, gradient: Tensor, momentum: Tensor, rate: float, decay: float
) -> None:
    """Update a matrix and its momentum in place, by Muon."""
    momentum.lerp_(gradient, 1 - _MUON_MOMENTUM)
    update = orthogonalised(gradient.lerp(momentum, _MUON_MOMENTUM))
    size = _ADAM_RMS * max(weight.shape) ** 0.5
    weight.mul_(1 - rate * decay).sub_(update, alpha=rate * size)


def orthogonalised(matrix: Tensor, steps: int = 4) -> Tensor:
    """Bring a matrix's singular values near 1, by Newton-Schulz steps. `torch.optim.Muon` takes
    them in bfloat16, which is very slow on a CPU that lacks it."""
    if len(matrix) > len(matrix.T):
        return orthogonalised(matrix.T, steps).T
    matrix = matrix / matrix.norm().clamp(min=1e-12)
    for _ in range(steps):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix


def share_of_peak(done: float, options: Training) -> float:
    """Return the learning rate as a share of its peak, after a share `done` of training."""
    if options.schedule == "constant":
        return 1.0
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
