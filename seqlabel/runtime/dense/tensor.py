"""The tensor network, which has a state for each previous tag. `nn.encoders.tensor` derives it."""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.options import between, one_of
from seqlabel.runtime.dense.base import Encoder, Weights
from seqlabel.runtime.dense.layers import Linear
from seqlabel.runtime.dense.twin import ACTIVATIONS, windows_of

_BLOCK = 128  # windows whose products are held at a time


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

    def __init__(self, options: TensorOptions, weights: Weights, width: int, tags: int) -> None:
        self._options, self.width = options, options.hidden
        rank, window = options.rank, options.size * width

        def shares(name: str, inputs: int) -> Floats:
            """Return P', Q and W, one after another: [2 * rank + 1, hidden, input]."""
            stored = weights.take(f"encoder.{name}.weight", (2 * rank + 1) * self.width, inputs)
            return stored.reshape(-1, self.width, inputs)

        of_window, of_tag = shares("of_window", window), shares("of_tag", options.tag_width)
        tag_vectors = weights.take("encoder.tag_vectors", tags + 1, options.tag_width)
        tag_p, tag_q, tag_w = np.split(np.einsum("rhv,tv->rth", of_tag, tag_vectors), [rank, -1])
        factors = np.concatenate([tag_q, tag_p, np.ones_like(tag_w)])
        crossed = np.einsum("rhw,rth->thw", of_window, factors)
        constant = (tag_p * tag_q).sum(0) + tag_w[0] + weights.take("encoder.bias", self.width)
        self._factors = Linear(of_window[:-1].reshape(-1, window), np.zeros(2 * rank * self.width))
        self._by_tag = Linear(crossed.reshape(-1, window), constant.ravel())

    def __call__(self, vectors: Floats, lengths: Ints) -> Floats:
        return self._layer(windows_of(vectors, lengths, self._options.size))

    def summarise(self, vectors: Floats, size: int, focus: int) -> Floats:
        """Read each window whole: it is as long as the network's."""
        return self._layer(vectors.reshape(len(vectors) // size, -1))

    def _layer(self, windows: Floats) -> Floats:
        """Return the states [window, previous tag, hidden]."""
        states = self._by_tag(windows).reshape(len(windows), -1, self.width)
        for start in range(0, len(windows), _BLOCK):
            block = slice(start, start + _BLOCK)
            factors = self._factors(windows[block]).reshape(-1, 2, self._options.rank, self.width)
            quadratic = (factors[:, 0] * factors[:, 1]).sum(1, keepdims=True)
            states[block] = ACTIVATIONS[self._options.activation](states[block] + quadratic)
        return states
