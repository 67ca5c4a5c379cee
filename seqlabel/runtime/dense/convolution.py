"""A stack of dilated convolutions with residual connections."""

from dataclasses import dataclass

from seqlabel.arrays import Floats, Ints
from seqlabel.options import between, one_of
from seqlabel.runtime.dense.base import Encoder, Precision, Weights
from seqlabel.runtime.dense.twin import ACTIVATIONS


@dataclass(frozen=True)
class ConvolutionOptions(Precision):
    size: int = between(1, 255, default=3)
    hidden: int = between(1, 4096, default=128)
    layers: int = between(1, 12, default=3)
    dilated: bool = True  # each layer's window has steps twice as long as the one before
    activation: str = one_of(ACTIVATIONS, default="relu")
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input of each layer


class Convolution(Encoder):
    Options = ConvolutionOptions

    def __init__(
        self, options: ConvolutionOptions, weights: Weights, width: int, tags: int
    ) -> None:
        self.width, self._is_dilated = options.hidden, options.dilated
        self._layers = [
            weights.linear(
                f"encoder.layers.{depth}",
                options.size * each,
                self.width,
                options.activation,
                options.bits,
            )
            for depth, each in enumerate([width] + [self.width] * (options.layers - 1))
        ]

    def __call__(self, vectors: Floats, lengths: Ints) -> Floats:
        states = self._layers[0].convolve(vectors, lengths)
        for depth, layer in enumerate(self._layers[1:], 1):
            states += layer.convolve(states, lengths, 2**depth if self._is_dilated else 1)
        return states
