"""The window network of Collobert et al. (2011): feed-forward layers over the units round each."""

from torch import Tensor, nn

from seqlabel.nn.encoders.base import ACTIVATIONS, Encoder, dropout, over_windows, windows_of
from seqlabel.runtime.dense.window import WindowEncoderOptions


class Window(Encoder):
    """With no layers the result is the window itself, and the model is linear."""

    Options = WindowEncoderOptions

    def __init__(self, options: WindowEncoderOptions, input_width: int, tags: int) -> None:
        super().__init__(options, input_width, tags)
        self.width = options.hidden if options.layers else options.size * input_width
        if options.layers:
            self.layer = nn.Linear(options.size * input_width, self.width)
        self.deeper = nn.ModuleList(
            nn.Linear(self.width, self.width) for _ in range(options.layers - 1)
        )

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        vectors = dropout(vectors, self.options.dropout, self.training)
        if self.options.layers:
            return self.finish(over_windows(self.layer, vectors))
        return windows_of(vectors, self.options.size)

    def summarise(self, vectors: Tensor, focus: int) -> Tensor:
        """Read each window whole: it is as long as the network's."""
        windows = dropout(vectors, self.options.dropout, self.training).flatten(1)
        return self.finish(self.layer(windows)) if self.options.layers else windows

    def finish(self, first: Tensor) -> Tensor:
        """Apply all that follows the first layer's sums."""
        activation = ACTIVATIONS[self.options.activation]
        hidden = activation(first)
        for layer in self.deeper:
            hidden = activation(layer(hidden))
        return hidden
