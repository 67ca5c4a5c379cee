"""Batches of sequences whose units or gaps have tags."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from seqlabel import mapped
from seqlabel.arrays import Ints, ranges
from seqlabel.features.base import Bags
from seqlabel.features.layout import window_bags
from seqlabel.nn.batch import Batch, pad
from seqlabel.nn.networks.labeller import Labeller
from seqlabel.nn.objectives import restricted
from seqlabel.store.recipe import Training
from seqlabel.tasks.base.gold import TaggedGaps, TaggedUnits
from seqlabel.training.batching.base import Batcher


class SequenceBatcher(Batcher):
    def __init__(
        self, gold: TaggedUnits, bags: Mapping[str, Bags], options: Training, device: torch.device
    ) -> None:
        self._gold = gold
        self._starts = _starts_of_pieces(gold, options.max_length)
        super().__init__(np.diff(self._starts, append=len(gold.gold)), bags, options, device)

    def loss(self, network: Labeller, chosen: Ints) -> tuple[Tensor, int]:
        lengths = self._lengths[chosen]
        units = ranges(self._starts[chosen], lengths)
        inputs = self._inputs(units, lengths)
        gold = pad(mapped.read(self._gold.gold, units), lengths, True, self._device)
        allowed = pad(mapped.read(self._gold.allowed, units), lengths, True, self._device)
        scores = restricted(network(inputs), allowed)
        return network.objective(scores, gold, inputs.lengths), len(units)


class WindowBatcher(Batcher):
    """Batches of windows round candidate boundaries, each built only when it is needed."""

    def __init__(
        self, gold: TaggedGaps, bags: Mapping[str, Bags], options: Training, device: torch.device
    ) -> None:
        self._gold = gold
        lengths = np.full(len(gold.tags), gold.windows.options.size)
        super().__init__(lengths, bags, options, device)

    def loss(self, network: Labeller, chosen: Ints) -> tuple[Tensor, int]:
        bags = window_bags(self._bags, self._gold.windows, chosen)
        inputs = Batch.of(bags, self._lengths[chosen], self._device)
        tags = torch.from_numpy(self._gold.tags[chosen]).to(self._device, torch.int64)
        scores = network.classify(inputs, self._gold.windows.options.focus)
        gold = tags[:, None, None] == torch.arange(scores.shape[-1], device=self._device)
        return network.objective(scores, gold, torch.ones_like(tags)), len(chosen)


def _starts_of_pieces(gold: TaggedUnits, max_length: int) -> Ints:
    """Cut each long sequence into about equal pieces, between spans. Nothing is left out."""
    units = gold.text.units
    counts = -(-units.lengths // max_length)
    ranks = ranges(np.zeros_like(counts), counts)
    wanted = np.repeat(units.offsets[:-1], counts)
    wanted += ranks * np.repeat(units.lengths, counts) // np.repeat(counts, counts)
    pieces = []
    for group in mapped.groups_of(units.lengths):
        start, end = units.offsets[group.start], units.offsets[group.stop]
        possible = start + np.flatnonzero(mapped.read(gold.text.starts, slice(start, end)))
        own = wanted[slice(*wanted.searchsorted([start, end]))]
        pieces.append(np.unique(possible[np.searchsorted(possible, own, side="right") - 1]))
    return np.concatenate(pieces)
