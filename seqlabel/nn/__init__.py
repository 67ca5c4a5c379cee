"""The trainable parts, in torch: embedders, encoders and objectives.

Tensors are [batch, time, ...], padded at the end, and come with the `lengths` of their sequences.
"""

from seqlabel.errors import MissingExtraError

try:
    import torch  # noqa: F401
except ImportError as error:
    raise MissingExtraError.of("torch", "train") from error

from seqlabel.nn.crf import CRF
from seqlabel.nn.encoders import Encoder
from seqlabel.nn.objectives import Objective

__all__ = ["CRF", "Encoder", "Objective"]
