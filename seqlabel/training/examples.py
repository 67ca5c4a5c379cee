"""Gold data as bags of ids, dealt into batches."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from seqlabel.arrays import Ints, ranges
from seqlabel.features.base import Bags
from seqlabel.nn.batch import Batch, pad
from seqlabel.nn.network import Network
from seqlabel.nn.objectives import restricted
from seqlabel.store.recipe import Training
from seqlabel.tasks.base import TaggedGaps, TaggedUnits

_MIN_UNITS = 32  # of a batch, however small the corpus


class Examples(ABC):
    def __init__(
        self, lengths: Ints, bags: Mapping[str, Bags], options: Training, device: torch.device
    ) -> None:
        self._lengths = lengths
        self._bags = bags
        self._options = options
        self._device = device

    def deal(self, random: np.random.Generator) -> list[Ints]:
        """An epoch's batches, each as the numbers of examples that are about equally long."""
        options, count = self._options, len(self._lengths)
        order = np.argsort(self._lengths * random.uniform(0.9, 1.1, count), kind="stable")
        if 0 < options.epoch_examples < count:
            order = order[np.sort(random.choice(count, options.epoch_examples, replace=False))]
        totals = np.cumsum(self._lengths[order])
        # A small corpus gets smaller batches, so that an epoch still has enough updates.
        units = min(options.batch_units, max(int(totals[-1]) // options.min_batches, _MIN_UNITS))
        batches = np.split(order, np.flatnonzero(np.diff((totals - 1) // units)) + 1)
        return [batches[index] for index in random.permutation(len(batches))]

    @abstractmethod
    def loss(self, network: Network, chosen: Ints) -> tuple[Tensor, int]:
        """The sum over a batch, and the number of tags in it."""

    def _inputs(self, units: Ints, lengths: Ints) -> Batch:
        bags = {name: bags.take(units) for name, bags in self._bags.items()}
        return Batch.of(bags, lengths, self._device)


def examples_of(
    gold: TaggedUnits | TaggedGaps,
    bags: Mapping[str, Bags],
    options: Training,
    device: torch.device,
) -> Examples:
    if isinstance(gold, TaggedGaps):
        return _Windows(gold, bags, options, device)
    return _Sequences(gold, bags, options, device)


class _Sequences(Examples):
    def __init__(
        self, gold: TaggedUnits, bags: Mapping[str, Bags], options: Training, device: torch.device
    ) -> None:
        self._gold = gold
        self._starts = _starts_of_pieces(gold, options.max_length)
        super().__init__(np.diff(self._starts, append=len(gold.gold)), bags, options, device)

    def loss(self, network: Network, chosen: Ints) -> tuple[Tensor, int]:
        lengths = self._lengths[chosen]
        units = ranges(self._starts[chosen], lengths)
        inputs = self._inputs(units, lengths)
        gold = pad(self._gold.gold[units], lengths, True, self._device)
        allowed = pad(self._gold.allowed[units], lengths, True, self._device)
        scores = restricted(network(inputs), allowed)
        return network.objective(scores, gold, inputs.lengths), len(units)


class _Windows(Examples):
    """A window is put together only when its batch is."""

    def __init__(
        self, gold: TaggedGaps, bags: Mapping[str, Bags], options: Training, device: torch.device
    ) -> None:
        self._gold = gold
        lengths = np.full(len(gold.labelled), gold.windows.options.size)
        super().__init__(lengths, bags, options, device)

    def loss(self, network: Network, chosen: Ints) -> tuple[Tensor, int]:
        gaps = self._gold.labelled[chosen]
        inputs = self._inputs(self._gold.windows.units_at(gaps).ravel(), self._lengths[chosen])
        tags = torch.from_numpy(self._gold.tags[gaps]).to(self._device, torch.int64)
        scores = network.classify(inputs, self._gold.windows.options.focus)
        gold = tags[:, None, None] == torch.arange(scores.shape[-1], device=self._device)
        return network.objective(scores, gold, torch.ones_like(tags)), len(gaps)


def _starts_of_pieces(gold: TaggedUnits, max_length: int) -> Ints:
    """Cut each long sequence into about equal pieces, between spans. Nothing is left out."""
    units = gold.text.units
    counts = -(-units.lengths // max_length)
    ranks = ranges(np.zeros_like(counts), counts)
    wanted = np.repeat(units.offsets[:-1], counts)
    wanted += ranks * np.repeat(units.lengths, counts) // np.repeat(counts, counts)
    possible = np.flatnonzero(gold.text.starts)
    return np.unique(possible[np.searchsorted(possible, wanted, side="right") - 1])
