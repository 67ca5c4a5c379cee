"""The tensor network of Pei et al. (2014). With a = [the window's vectors; the previous tag's],

    hidden(k) = g(a' P(k) Q(k) a + (W a + b)(k)),   P(k) and Q(k) of rank r.

P'a, Qa and Wa are each a share of the window plus a share of the tag. So only the product of the
window's two shares is quadratic in it, and that is worked out once for all previous tags. The rest
is one linear layer for each tag, whose weights are worked out once for a batch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from seqlabel.nn.encoders.base import ACTIVATIONS, Encoder, dropout, windows_of
from seqlabel.runtime.dense.tensor import TensorOptions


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
        return self._layer(windows_of(vectors, self.options.size))

    def summarise(self, vectors: Tensor, focus: int) -> Tensor:
        """Read each window whole: it is as long as the network's."""
        return self._layer(dropout(vectors, self.options.dropout, self.training).flatten(1))

    def _layer(self, windows: Tensor) -> Tensor:
        """Turn windows [..., window] into states [..., previous tag, hidden]."""
        rank, hidden = self.options.rank, self.width
        # [rank, hidden, window]
        p, q, w = torch.split(self.of_window.weight.view(2 * rank + 1, hidden, -1), [rank, rank, 1])
        # [rank, hidden, previous tag]
        of_tags = self.of_tag(self.tag_vectors).T.view(2 * rank + 1, hidden, -1)
        tag_p, tag_q, tag_w = torch.split(of_tags, [rank, rank, 1])

        def apply(weights: Tensor, bias: Tensor | None = None) -> Tensor:
            flat = functional.linear(windows, weights.flatten(0, 1), bias)
            return torch.unflatten(flat, -1, weights.shape[:2])

        crossed = torch.einsum("rhw,rht->thw", torch.cat([p, q]), torch.cat([tag_q, tag_p]))
        constant = ((tag_p * tag_q).sum(0) + tag_w[0]).T + self.bias
        quadratic = (apply(p) * apply(q)).sum(-2, keepdim=True)
        return ACTIVATIONS[self.options.activation](
            quadratic + apply(crossed + w, constant.ravel())
        )
