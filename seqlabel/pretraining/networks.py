"""Pre-training by a network: SENNA's ranking of windows, and a recurrent language model.

A chunk of text is folded into rows. A line's end is one more unit, with an id of its own.
"""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel.arrays import Floats, Ints
from seqlabel.features.base import Bags
from seqlabel.nn.devices import seeded
from seqlabel.nn.encoders.base import over_windows
from seqlabel.pretraining.options import PretrainOptions
from seqlabel.pretraining.spool import Spool

_BATCH, _TIME = 4096, 64  # units, at most; and those of a row
_MIN_BATCHES = 100  # of an epoch
_SHARED = 50  # the language model draws this many times `negatives`, once for a whole batch


class _Network(nn.Module):
    """A network over one embedding table. `forward` takes units [row, time] to the mean loss."""

    def __init__(self, bags: Bags, noise: Floats, options: PretrainOptions) -> None:
        super().__init__()
        self.options, self.noise = options, noise
        self._bounds = np.cumsum(noise)
        self._bags = bags
        self.table = nn.Embedding(int(bags.ids.max()) + 1, options.width, sparse=True)
        nn.init.normal_(self.table.weight, std=0.1)

    def embed(self, units: Ints) -> Tensor:
        """Return the mean vector of each unit's ids, [..., width], pooling each unit once."""
        distinct, ranks = np.unique(units.ravel(), return_inverse=True)
        bags = self._bags.take(distinct)
        sizes = np.diff(bags.offsets)
        rows = self.table(self.tensor(bags.ids)) / self.tensor(np.repeat(sizes, sizes))[:, None]
        means = rows.new_zeros(len(distinct), rows.shape[1])
        means.index_add_(0, self.tensor(np.repeat(np.arange(len(distinct)), sizes)), rows)
        return means.index_select(0, self.tensor(ranks)).view(*units.shape, -1)  # type: ignore[no-any-return]

    def draw_noise(self, random: np.random.Generator, *shape: int) -> Ints:
        return np.asarray(self._bounds.searchsorted(random.random(shape) * self._bounds[-1]))

    def tensor(self, values: Ints) -> Tensor:
        return torch.from_numpy(values).to(self.table.weight.device, torch.int64)


class Senna(_Network):
    """Collobert et al. (2011): max(0, 1 - S(window) + S(the window with another centre))."""

    def __init__(self, bags: Bags, noise: Floats, options: PretrainOptions) -> None:
        super().__init__(bags, noise, options)
        self.layer = nn.Linear((2 * options.window + 1) * options.width, options.hidden)
        self.score = nn.Linear(options.hidden, 1, bias=False)

    def forward(self, units: Ints, random: np.random.Generator) -> Tensor:
        options = self.options
        others = self.draw_noise(random, options.negatives, *units.shape)
        both = self.embed(np.concatenate([units[None], others]))
        vectors, swapped = torch.split(both, [1, len(others)])
        true = over_windows(self.layer, vectors[0])
        # The layer is linear, so a new centre needs only the centre's share of it.
        centre = self.layer.weight.view(options.hidden, -1, options.width)[:, options.window]
        false = true + (swapped - vectors) @ centre.T
        margins = self.score(functional.hardtanh(true)) - self.score(functional.hardtanh(false))
        return functional.relu(1 - margins).mean()


class LanguageModel(_Network):
    """An LSTM predicts the next unit. The softmax is sampled, as by Jean et al. (2015)."""

    def __init__(self, bags: Bags, noise: Floats, options: PretrainOptions) -> None:
        super().__init__(bags, noise, options)
        self.lstm = nn.LSTM(options.width, options.hidden, batch_first=True)
        self.outputs = nn.Embedding(len(bags), options.hidden, sparse=True)
        nn.init.zeros_(self.outputs.weight)

    def forward(self, units: Ints, random: np.random.Generator) -> Tensor:
        states = self.lstm(self.embed(units[:, :-1]))[0].flatten(0, 1)
        targets = self.tensor(units[:, 1:].ravel())
        others = self.tensor(self.draw_noise(random, _SHARED * self.options.negatives))
        # A logit is the log of a unit's probability over its share of the noise.
        right = (states * self.outputs(targets)).sum(1, keepdim=True)
        wrong = (states @ self.outputs(others).T).masked_fill(targets[:, None] == others, -math.inf)
        return -torch.cat([right, wrong], dim=1).log_softmax(1)[:, 0].mean()


NETWORKS = {"senna": Senna, "rnnlm": LanguageModel}


def train(
    method: str,
    spool: Spool,
    bags: Bags,
    options: PretrainOptions,
    device: torch.device,
    advance: Callable[[float], None],
) -> Floats:
    """Train SENNA or the language model, and return its embedding table, [id, width]."""
    # BREAK is -1, which now finds a last unit.
    bags = Bags(np.append(bags.ids, bags.ids.max() + 1), np.append(bags.offsets, len(bags.ids) + 1))
    size = min(_BATCH, max(spool.length // _MIN_BATCHES, _TIME))
    with seeded(device, options.seed) as random:
        network = NETWORKS[method](bags, spool.noise, options).to(device)
        tables = [each.weight for each in network.modules() if isinstance(each, nn.Embedding)]
        layers = [each for each in network.parameters() if all(each is not t for t in tables)]
        optimisers: list[torch.optim.Optimizer] = [
            torch.optim.SparseAdam(tables),
            torch.optim.Adam(layers),
        ]
        for start, done in spool.schedule(options.epochs, size, options.seed):
            units = spool.chunk(start, size) % len(bags)
            if len(units) > 1:
                rows = -(-len(units) // _TIME)
                units = np.pad(units, (0, -len(units) % rows), constant_values=len(bags) - 1)
                network(units.reshape(rows, -1), random).backward()
                for optimiser in optimisers:
                    optimiser.param_groups[0]["lr"] = options.learning_rate * (1 - done)
                    optimiser.step()
                    optimiser.zero_grad()
            advance(min(size, spool.length - start) / spool.length)
    return network.table.weight.detach().cpu().numpy()[:-1]
