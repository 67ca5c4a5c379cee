"""The window network: feed-forward layers over the units round each."""

from dataclasses import dataclass

from seqlabel.arrays import Floats, Ints
from seqlabel.options import between, one_of
from seqlabel.runtime.dense.base import Encoder, Weights
from seqlabel.runtime.dense.twin import ACTIVATIONS, windows_of


@dataclass(frozen=True)
class WindowEncoderOptions:
    size: int = between(1, 255, default=5)  # an even window has one more unit before than after
    hidden: int = between(1, 4096, default=64)
    layers: int = between(0, 12, default=1)
    activation: str = one_of(ACTIVATIONS, default="relu")
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input


class Window(Encoder):
    Options = WindowEncoderOptions

    def __init__(
        self, options: WindowEncoderOptions, weights: Weights, width: int, tags: int
    ) -> None:
        self._size, self.width = options.size, options.size * width
        self._layers = []
        for depth in range(options.layers):
            name = f"encoder.deeper.{depth - 1}" if depth else "encoder.layer"
            self._layers.append(
                weights.linear(name, self.width, options.hidden, options.activation)
            )
            self.width = options.hidden

    def __call__(self, vectors: Floats, lengths: Ints) -> Floats:
        if not self._layers:
            return windows_of(vectors, lengths, self._size)
        states = self._layers[0].convolve(vectors, lengths)
        for layer in self._layers[1:]:
            states = layer(states)
        return states

    def summarise(self, vectors: Floats, size: int, focus: int) -> Floats:
        """Read each window whole: it is as long as the network's."""
        states = vectors.reshape(len(vectors) // size, -1)
        for layer in self._layers:
            states = layer(states)
        return states
