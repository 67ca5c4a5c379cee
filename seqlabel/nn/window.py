"""The window network of Collobert et al. (2011): one hidden layer over the units round each one."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn import functional

from seqlabel.options import between


@dataclass(frozen=True)
class WindowOptions:
    size: int = between(1, 255, default=5)  # an even window has one more unit before than after
    hidden: int = between(1, 4096, default=64)
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input


class Window(nn.Module):
    Options = WindowOptions

    def __init__(self, options: WindowOptions, input_width: int) -> None:
        super().__init__()
        self.size = options.size
        self.width = options.hidden
        self.dropout = nn.Dropout(options.dropout)
        self.layer = nn.Linear(options.size * input_width, options.hidden)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """`vectors` are zero at padding, which is what a window sees past a sequence's ends."""
        # [batch, width, 1, time]: channels last, so the convolution needs no copy of the windows.
        image = self.dropout(vectors)[:, None].permute(0, 3, 1, 2)
        # [hidden, width, 1, size]
        filters = self.layer.weight.view(self.width, 1, self.size, -1).permute(0, 3, 1, 2)
        hidden = functional.conv2d(image, filters, self.layer.bias, padding=(0, self.size // 2))
        # [batch, time, hidden]
        return hidden.permute(0, 2, 3, 1)[:, 0, : vectors.shape[1]].relu()

    def summarise(self, vectors: Tensor) -> Tensor:
        """[batch, hidden], for sequences that are each one window long."""
        return self.layer(self.dropout(vectors).flatten(1)).relu()  # type: ignore[no-any-return]
