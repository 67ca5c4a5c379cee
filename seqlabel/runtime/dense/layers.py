"""The layers that every network is made of. They run in the kernel, or else in its twin."""

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats, Ints
from seqlabel.runtime.dense import twin


class Linear:
    """A fully connected layer with its activation, whose weights are rounded to 8 or 16 `bits`."""

    def __init__(
        self, weight: Floats, bias: Floats, activation: str = "identity", bits: int = 16
    ) -> None:
        """`weight` is [output, input]."""
        self.width, inputs = weight.shape
        # An input has 7 bits in AVX2's 8-bit product, or it could saturate. In the 16-bit product,
        # inputs and weights share the 31 bits of the sum about equally.
        levels = 127 if bits == 8 else min(int(3 * (2**31 / inputs) ** 0.5), 2**15 - 1)
        # An output's weights are scaled to fill `bits`, unless a sum could then pass 32 bits.
        sizes = np.abs(weight)
        one_sided = (sizes.sum(1) + np.abs(weight.sum(1))) / 2  # the larger sum of one sign
        room = (2**31 - 1) / levels - inputs / 2  # rounding may add a half to each weight
        scales = np.maximum(sizes.max(1) / (2 ** (bits - 1) - 1), one_sided / room) + 1e-30
        rounded = np.rint(weight / scales[:, None]).astype(np.int16, order="C")
        terms = np.array([scales, rounded.sum(1), bias], np.float32)
        number = list(twin.ACTIVATIONS).index(activation)
        self._layer = (kernel.native or twin).DenseLayer(rounded, terms, bits, levels, number)

    def __call__(self, vectors: Floats) -> Floats:
        return self.convolve(vectors, np.array([len(vectors)], np.int64))

    def convolve(self, vectors: Floats, lengths: Ints, dilation: int = 1) -> Floats:
        """Apply the layer to the window round each unit, which is as long as its inputs allow."""
        out = np.empty((len(vectors), self.width), np.float32)
        self._layer.apply(np.ascontiguousarray(vectors), lengths, dilation, out)
        return out

    def recur(self, gates: Floats, lengths: Ints, is_backward: bool, states: Floats) -> None:
        """Fill one direction's `states`, with this layer as the feedback of an RNN or an LSTM."""
        self._layer.recur(gates, lengths, is_backward, states)
