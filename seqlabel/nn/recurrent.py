"""LSTM encoders."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

from seqlabel.options import between


@dataclass(frozen=True)
class LstmOptions:
    hidden: int = between(1, 4096, default=128)  # in each direction
    dropout: float = between(0.0, 0.95, default=0.0)  # on the input


class Lstm(nn.Module):
    Options = LstmOptions
    directions: ClassVar[int] = 1

    def __init__(self, options: LstmOptions, input_width: int) -> None:
        super().__init__()
        self.width = self.directions * options.hidden
        self.dropout = nn.Dropout(options.dropout)
        self.lstm = nn.LSTM(
            input_width, options.hidden, batch_first=True, bidirectional=self.directions == 2
        )

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        packed = rnn.pack_padded_sequence(
            self.dropout(vectors), lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        return rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]

    def summarise(self, vectors: Tensor) -> Tensor:
        """The last state of each direction."""
        # [direction, batch, hidden]
        _, (last, _) = self.lstm(self.dropout(vectors))
        return torch.cat(last.unbind(), dim=1)


class BiLstm(Lstm):
    directions = 2
