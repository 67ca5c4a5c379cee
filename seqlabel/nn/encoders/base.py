"""The base class of encoders, and the operations that several share."""

from collections.abc import Callable
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel.options import NoOptions

# `runtime.dense.twin` has the same ones in NumPy.
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "tanh": torch.tanh,
    "hardtanh": functional.hardtanh,
    "sigmoid": torch.sigmoid,
    "gelu": lambda values: functional.gelu(values, approximate="tanh"),
    "identity": lambda values: values,
}


class Encoder(nn.Module):
    """The base of encoders. A subclass sets `width`, and defines `forward(vectors, lengths)`.

    `vectors` are [batch, time, input width], and zero at padding. The result is [batch, time,
    width], or for edge scores [batch, time, tags + 1, width]: a vector for each previous tag, and
    last for the start. Neither the padding nor the rest of the batch may change a sequence's.
    """

    Options: ClassVar[type] = NoOptions
    width: int

    def __init__(self, options: Any, input_width: int, tags: int) -> None:
        super().__init__()
        self.options = options

    def summarise(self, vectors: Tensor, focus: int) -> Tensor:
        """Return one state for each unpadded window: by default, that of unit `focus`."""
        lengths = torch.full((len(vectors),), vectors.shape[1], device=vectors.device)
        return self(vectors, lengths)[:, focus]  # type: ignore[no-any-return]

    def last(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Return the state that has read the whole of each sequence, [batch, width]."""
        return states[torch.arange(len(states), device=states.device), lengths - 1]


def windows_of(vectors: Tensor, size: int) -> Tensor:
    """Return the window round each unit, [batch, time, size * width], with zeros past the ends.
    An even window has one more unit before than after."""
    padded = functional.pad(vectors, (0, 0, size // 2, (size - 1) // 2))
    return torch.cat([padded[:, start : start + vectors.shape[1]] for start in range(size)], dim=2)


def over_windows(layer: nn.Linear, vectors: Tensor, dilation: int = 1) -> Tensor:
    """Compute `layer(windows_of(vectors))`, [batch, time, output], as a convolution."""
    size = layer.in_features // vectors.shape[2]
    # [batch, width, 1, time]: channels last, so the convolution needs no copy of the windows.
    image = vectors.unsqueeze(1).permute(0, 3, 1, 2)
    # [output, width, 1, size]
    filters = layer.weight.view(layer.out_features, 1, size, -1).permute(0, 3, 1, 2)
    padding = (0, size // 2 * dilation)
    image = functional.conv2d(image, filters, layer.bias, padding=padding, dilation=(1, dilation))
    # To index or slice would cost the gradient a copy, so only an even window's result is cut.
    outputs = image.permute(0, 2, 3, 1).flatten(1, 2)
    return outputs if size % 2 else outputs[:, : vectors.shape[1]]


def dropout(vectors: Tensor, share: float, is_training: bool) -> Tensor:
    """Apply dropout. On the CPU, torch's own takes several times as long to draw its mask."""
    if not (is_training and share):
        return vectors
    bits = torch.empty(-(-vectors.numel() // 4), dtype=torch.int64, device=vectors.device)
    noise = bits.random_(-(2**63), None).view(torch.int16)[: vectors.numel()].view(vectors.shape)
    is_kept = noise.ge_(int(share * 2**16) - 2**15)
    return vectors * is_kept.float().div_(1 - share).to(vectors.dtype)
