"""Turns units into bags of ids. An embedder is one of these features and a table of vectors."""

from seqlabel.features.base import Feature as Feature
from seqlabel.features.column import Column
from seqlabel.features.lexicon import Lexicon
from seqlabel.features.ngram import Bigram, Character, Ngram
from seqlabel.features.place import Place
from seqlabel.features.predicate import Distance, Predicate
from seqlabel.features.radical import Radical
from seqlabel.features.subword import Subword
from seqlabel.features.symbols import SymbolOptions, Symbols
from seqlabel.features.token import Prefix, Shape, Suffix, Token
from seqlabel.features.transformer import Transformer
from seqlabel.features.usage import Usage
from seqlabel.features.words import Affix, Trigram, Word

__all__ = ["SymbolOptions", "Symbols"]

FEATURES: dict[str, type[Feature]] = {
    "char": Character,
    "bigram": Bigram,
    "ngram": Ngram,
    "radical": Radical,
    "lexicon": Lexicon,
    "word": Word,
    "place": Place,
    "affix": Affix,
    "trigram": Trigram,
    "subword": Subword,
    "token": Token,
    "prefix": Prefix,
    "suffix": Suffix,
    "shape": Shape,
    "usage": Usage,
    "column": Column,
    "predicate": Predicate,
    "distance": Distance,
    "transformer": Transformer,
}
