"""Sequences padded to one length, as tensors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seqlabel.arrays import Ints, ranges
from seqlabel.features.base import Bags


@dataclass(frozen=True)
class Batch:
    bags: Mapping[str, tuple[Tensor, Tensor]]  # ids, and their units' places in [batch * time]
    lengths: Tensor  # [batch]
    time: int

    @classmethod
    def of(cls, bags: Mapping[str, Bags], lengths: Ints, device: torch.device) -> "Batch":
        def tensor(values: Ints) -> Tensor:
            return torch.from_numpy(values).to(device, torch.int64)

        time = int(lengths.max())
        places = _places(lengths, time)
        pairs = {}
        for name, each in bags.items():
            owners = places if each.is_single else np.repeat(places, np.diff(each.offsets))
            pairs[name] = tensor(each.ids), tensor(owners)
        return cls(pairs, tensor(lengths), time)

    @classmethod
    def of_sequences(
        cls, bags: Mapping[str, Bags], offsets: Ints, chosen: Ints, device: torch.device
    ) -> "Batch":
        """Batch the sequences numbered `chosen`, out of all that begin at `offsets`."""
        lengths = offsets[chosen + 1] - offsets[chosen]
        units = ranges(offsets[chosen], lengths)
        return cls.of({name: each.take(units) for name, each in bags.items()}, lengths, device)


def group_by_length(lengths: Ints) -> list[Ints]:
    """Group sequences whose lengths are within a factor of two, so padding at most doubles work."""
    octaves = np.log2(lengths).astype(int)
    return [np.flatnonzero(octaves == octave) for octave in np.unique(octaves)]


def pad(
    values: NDArray[Any], lengths: Ints, fill: int, device: torch.device, time: int | None = None
) -> Tensor:
    """Pad [unit, ...] to [batch, time, ...]. The default `time` is the longest length."""
    time = time or int(lengths.max())
    if len(values) < len(lengths) * time:
        # To take rows is several times as quick as to assign them.
        rows = np.full(len(lengths) * time, len(values))
        rows[_places(lengths, time)] = np.arange(len(values))
        padding = np.full((1, *values.shape[1:]), fill, values.dtype)
        values = np.concatenate([values, padding]).take(rows, axis=0)
    return torch.from_numpy(values.reshape(-1, time, *values.shape[1:])).to(device)


def mask_of(lengths: Tensor, time: int) -> Tensor:
    """Return a mask [batch, time] that is false at padding."""
    return torch.arange(time, device=lengths.device) < lengths[:, None]


def mirrored(lengths: Tensor, time: int) -> Tensor:
    """Return the places [batch, time] that reverse each sequence within its padding."""
    times = torch.arange(time, device=lengths.device)
    return torch.where(mask_of(lengths, time), lengths[:, None] - 1 - times, times)


def _places(lengths: Ints, time: int) -> Ints:
    return ranges(np.arange(len(lengths)) * time, lengths)
