"""Turns units into bags of ids. An embedder is one of these features and a table of vectors."""

from seqlabel.features.base import Feature
from seqlabel.features.lexicon import Lexicon
from seqlabel.features.ngram import Bigram, Character

__all__ = ["FEATURES", "Feature"]

FEATURES: dict[str, type[Feature]] = {
    "char": Character,
    "bigram": Bigram,
    "lexicon": Lexicon,
}
