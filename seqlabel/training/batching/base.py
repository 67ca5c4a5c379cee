"""Deals examples into batches."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from seqlabel.arrays import Ints
from seqlabel.features.base import Bags
from seqlabel.nn.batch import Batch
from seqlabel.store.recipe import Training

_MIN_UNITS = 32  # of a batch, however small the corpus


class Batcher(ABC):
    def __init__(
        self, lengths: Ints, bags: Mapping[str, Bags], options: Training, device: torch.device
    ) -> None:
        self._lengths = lengths
        self._bags = bags
        self._options = options
        self._device = device

    def deal(self, random: np.random.Generator) -> list[Ints]:
        """Return an epoch's batches, each as the indices of examples of similar length."""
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
    def loss(self, network: Any, chosen: Ints) -> tuple[Tensor, int]:
        """Return a batch's summed loss, and the number of predictions that it covers."""

    def _inputs(self, units: Ints, lengths: Ints) -> Batch:
        bags = {name: bags.take(units) for name, bags in self._bags.items()}
        return Batch.of(bags, lengths, self._device)
