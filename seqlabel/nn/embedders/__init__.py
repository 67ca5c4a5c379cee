"""Turns a feature's bags of ids into vectors."""

from seqlabel.features import Feature
from seqlabel.features.transformer import Transformer
from seqlabel.nn.embedders.base import Embedder
from seqlabel.nn.embedders.contextual import Contextual
from seqlabel.nn.embedders.table import TableEmbedder

__all__ = ["Embedder", "embedder_of"]


def embedder_of(feature: Feature) -> Embedder:
    return Contextual(feature) if isinstance(feature, Transformer) else TableEmbedder(feature)
