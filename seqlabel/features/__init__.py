"""Turns units into bags of ids. An embedder is one of these features and a table of vectors."""

from seqlabel.features.base import Feature as Feature
from seqlabel.features.symbols import SymbolOptions, Symbols
from seqlabel.lazy import LazyTable

__all__ = ["SymbolOptions", "Symbols"]

FEATURES: LazyTable[type[Feature]] = LazyTable(
    __name__,
    {
        "char": ".ngram.Character",
        "bigram": ".ngram.Bigram",
        "ngram": ".ngram.Ngram",
        "radical": ".radical.Radical",
        "lexicon": ".lexicon.Lexicon",
        "word": ".words.Word",
        "place": ".place.Place",
        "affix": ".words.Affix",
        "trigram": ".words.Trigram",
        "subword": ".subword.Subword",
        "token": ".token.Token",
        "prefix": ".token.Prefix",
        "suffix": ".token.Suffix",
        "shape": ".token.Shape",
        "usage": ".usage.Usage",
        "column": ".column.Column",
        "predicate": ".predicate.Predicate",
        "distance": ".predicate.Distance",
        "transformer": ".transformer.Transformer",
        "layout": ".layout.Layout",
    },
)
