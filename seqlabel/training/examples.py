"""Gold sequences as bags of ids, dealt into batches."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from seqlabel.arrays import Ints, offsets_of, ranges
from seqlabel.features.base import Bags
from seqlabel.nn.batch import Batch, pad
from seqlabel.store.recipe import Training
from seqlabel.tasks.base import Labelled

_MIN_UNITS = 32  # of a batch, however small the corpus


@dataclass(frozen=True)
class GoldBatch:
    inputs: Batch
    tags: Tensor  # [batch, time]
    allowed: Tensor  # [batch, time, tag]
    units: int


class Examples:
    def __init__(self, gold: Labelled, bags: Mapping[str, Bags], options: Training) -> None:
        self._gold = gold
        self._bags = bags
        self._starts = _starts_of_pieces(gold, options.max_length)
        self._lengths = np.diff(self._starts, append=len(gold.raw))
        # A small corpus gets smaller batches, so that an epoch still has enough updates.
        self._units = min(
            options.batch_units, max(len(gold.raw) // options.min_batches, _MIN_UNITS)
        )

    def deal(self, random: np.random.Generator) -> list[Ints]:
        """An epoch's batches, each as the numbers of pieces that are about equally long."""
        jittered = self._lengths * random.uniform(0.9, 1.1, len(self._lengths))
        order = np.argsort(jittered, kind="stable")
        batch_numbers = (np.cumsum(self._lengths[order]) - 1) // self._units
        batches = np.split(order, np.flatnonzero(np.diff(batch_numbers)) + 1)
        return [batches[index] for index in random.permutation(len(batches))]

    def batch(self, pieces: Ints, device: torch.device) -> GoldBatch:
        lengths = self._lengths[pieces]
        units = ranges(self._starts[pieces], lengths)
        return GoldBatch(
            Batch.of(
                {name: bags.take(units) for name, bags in self._bags.items()}, lengths, device
            ),
            pad(self._gold.tags[units].astype(np.int64), lengths, 0, device),
            pad(self._gold.allowed[units], lengths, True, device),
            len(units),
        )


def _starts_of_pieces(gold: Labelled, max_length: int) -> Ints:
    """Cut each long sequence into about equal pieces, between spans. Nothing is left out."""
    counts = -(-gold.lengths // max_length)
    ranks = ranges(np.zeros_like(counts), counts)
    wanted = np.repeat(offsets_of(gold.lengths)[:-1], counts)
    wanted += ranks * np.repeat(gold.lengths, counts) // np.repeat(counts, counts)
    possible = np.flatnonzero(gold.starts)
    return np.unique(possible[np.searchsorted(possible, wanted, side="right") - 1])
