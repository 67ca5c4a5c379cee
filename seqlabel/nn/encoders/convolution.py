"""A stack of convolutions with residual connections, dilated as by Strubell et al. (2017)."""

from torch import Tensor, nn

from seqlabel.nn.batch import mask_of
from seqlabel.nn.encoders.base import ACTIVATIONS, Encoder, dropout, over_windows
from seqlabel.runtime.dense.convolution import ConvolutionOptions


class Convolution(Encoder):
    Options = ConvolutionOptions

    def __init__(self, options: ConvolutionOptions, input_width: int, tags: int) -> None:
        super().__init__(options, input_width, tags)
        self.width = options.hidden
        widths = [input_width] + [self.width] * (options.layers - 1)
        self.layers = nn.ModuleList(nn.Linear(options.size * each, self.width) for each in widths)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        options, mask = self.options, mask_of(lengths, vectors.shape[1])[..., None]
        for depth, layer in enumerate(self.layers):
            assert isinstance(layer, nn.Linear)
            inputs = dropout(vectors, options.dropout, self.training)
            sums = over_windows(layer, inputs, 2**depth if options.dilated else 1)
            change = ACTIVATIONS[options.activation](sums) * mask
            vectors = vectors + change if depth else change
        return vectors
