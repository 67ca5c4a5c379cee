"""Sequences padded to one length, as tensors."""

from collections.abc import Mapping
from dataclasses import dataclass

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

        places = _places(lengths)
        pairs = {
            name: (tensor(each.ids), tensor(np.repeat(places, np.diff(each.offsets))))
            for name, each in bags.items()
        }
        return cls(pairs, tensor(lengths), int(lengths.max()))


def pad(values: NDArray[np.generic], lengths: Ints, fill: int, device: torch.device) -> Tensor:
    """[unit, ...] to [batch, time, ...]."""
    padded = np.full((len(lengths), lengths.max(), *values.shape[1:]), fill, values.dtype)
    padded.reshape(-1, *values.shape[1:])[_places(lengths)] = values
    return torch.from_numpy(padded).to(device)


def mask_of(lengths: Tensor, time: int) -> Tensor:
    """[batch, time], false at padding."""
    return torch.arange(time, device=lengths.device) < lengths[:, None]


def _places(lengths: Ints) -> Ints:
    return ranges(np.arange(len(lengths)) * lengths.max(), lengths)
