"""A network is embedders and an encoder, under the head that its task needs."""

from seqlabel.nn.networks.base import Network
from seqlabel.nn.networks.labeller import Labeller
from seqlabel.nn.networks.pooled import Classifier, Ranker
from seqlabel.nn.networks.translator import Translator

__all__ = ["Classifier", "Labeller", "Network", "Ranker", "Translator"]
