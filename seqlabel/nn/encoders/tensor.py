"""The tensor network of Pei et al. (2014). With a = [the window's vectors; the previous tag's],

    hidden(k) = g(a' P(k) Q(k) a + (W a + b)(k)),   P(k) and Q(k) of rank r.

P'a, Qa and Wa are linear in a, so each is a share of the window, worked out once for a unit, plus a
share of the tag, worked out once for a batch.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from seqlabel.nn.encoders.base import ACTIVATIONS, Encoder, dropout, over_windows
from seqlabel.options import between, one_of


@dataclass(frozen=True)
class TensorOptions:
    size: int = between(1, 255, default=5)
    hidden: int = between(1, 4096, default=50)
    rank: int = between(1, 256, default=10)
    tag_width: int = between(1, 4096, default=25)
    activation: str = one_of(ACTIVATIONS, default="tanh")
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input


class TensorNetwork(Encoder):
    Options = TensorOptions

    def __init__(self, options: TensorOptions, input_width: int, tags: int) -> None:
        super().__init__(options, input_width, tags)
        self.width = options.hidden
        shares = (2 * options.rank + 1) * options.hidden  # P'a, Qa and Wa
        self.of_window = nn.Linear(options.size * input_width, shares, bias=False)
        self.of_tag = nn.Linear(options.tag_width, shares, bias=False)
        self.tag_vectors = nn.Parameter(0.1 * torch.randn(tags + 1, options.tag_width))
        self.bias = nn.Parameter(torch.zeros(options.hidden))

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        vectors = dropout(vectors, self.options.dropout, self.training)
        hidden = self._combine(over_windows(self.of_window, vectors).flatten(0, 1))
        return torch.unflatten(hidden, 0, vectors.shape[:2])

    def summarise(self, vectors: Tensor, focus: int) -> Tensor:
        """The windows are as long as the network's, and it reads them whole."""
        windows = dropout(vectors, self.options.dropout, self.training).flatten(1)
        return self._combine(self.of_window(windows))

    def _combine(self, of_windows: Tensor) -> Tensor:
        """[unit, previous tag, hidden]"""
        sizes = [self.options.rank, self.options.rank, 1]
        of_tags = self.of_tag(self.tag_vectors)
        # [unit or tag, rank, hidden]
        (p, q, w), (tag_p, tag_q, tag_w) = (
            shares.unflatten(1, (-1, self.width)).split(sizes, dim=1)
            for shares in (of_windows, of_tags)
        )
        sums = (p * q).sum(1, keepdim=True) + w + ((tag_p * tag_q).sum(1) + tag_w[:, 0] + self.bias)
        sums = sums + torch.einsum(
            "urh,trh->uth", torch.cat([p, q], 1), torch.cat([tag_q, tag_p], 1)
        )
        return ACTIVATIONS[self.options.activation](sums)
