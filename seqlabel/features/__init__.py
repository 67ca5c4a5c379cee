"""Turns units into bags of ids. An embedder is one of these features and a table of vectors."""

from seqlabel.features.base import Feature
from seqlabel.features.lexicon import Lexicon
from seqlabel.features.ngram import Bigram, Character
from seqlabel.features.token import Shape, Suffix, Token
from seqlabel.features.usage import Usage

__all__ = ["FEATURES", "Feature"]

FEATURES: dict[str, type[Feature]] = {
    "char": Character,
    "bigram": Bigram,
    "lexicon": Lexicon,
    "token": Token,
    "suffix": Suffix,
    "shape": Shape,
    "usage": Usage,
}
