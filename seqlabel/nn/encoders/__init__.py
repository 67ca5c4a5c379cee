"""An encoder gives each unit a vector that knows its context."""

from seqlabel.nn.encoders.base import Encoder
from seqlabel.nn.encoders.convolution import Convolution
from seqlabel.nn.encoders.recurrent import BiLstm, Lstm, Rnn
from seqlabel.nn.encoders.tensor import TensorNetwork
from seqlabel.nn.encoders.window import Window

__all__ = ["ENCODERS", "Encoder"]

ENCODERS: dict[str, type[Encoder]] = {
    "window": Window,
    "conv": Convolution,
    "rnn": Rnn,
    "lstm": Lstm,
    "bilstm": BiLstm,
    "tensor": TensorNetwork,
}
