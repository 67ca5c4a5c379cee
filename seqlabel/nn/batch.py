"""Sequences padded to one length, as tensors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seqlabel.arrays import Ints, offsets_of, ranges
from seqlabel.features.base import Bags


@dataclass(frozen=True)
class Batch:
    bags: Mapping[str, tuple[Tensor, Tensor]]  # ids, and offsets [batch * time + 1]
    lengths: Tensor  # [batch]

    @classmethod
    def of(cls, bags: Mapping[str, Bags], lengths: Ints, device: torch.device) -> "Batch":
        """The bags of padding are empty."""
        tensors = {}
        for name, each in bags.items():
            offsets = offsets_of(_padded(np.diff(each.offsets), lengths, 0).ravel())
            ids = each.ids.astype(np.int64)
            tensors[name] = torch.from_numpy(ids).to(device), torch.from_numpy(offsets).to(device)
        return cls(tensors, torch.from_numpy(lengths).to(device))


def pad(values: NDArray[np.generic], lengths: Ints, fill: int, device: torch.device) -> Tensor:
    """[unit, ...] to [batch, time, ...]."""
    return torch.from_numpy(_padded(values, lengths, fill)).to(device)


def mask_of(lengths: Tensor, time: int) -> Tensor:
    """[batch, time], false at padding."""
    return torch.arange(time, device=lengths.device) < lengths[:, None]


def _padded(values: NDArray[np.generic], lengths: Ints, fill: int) -> Ints:
    batch, time = len(lengths), int(lengths.max())
    padded = np.full((batch * time, *values.shape[1:]), fill, values.dtype)
    padded[ranges(np.arange(batch) * time, lengths)] = values
    return padded.reshape(batch, time, *values.shape[1:])  # type: ignore[return-value]
