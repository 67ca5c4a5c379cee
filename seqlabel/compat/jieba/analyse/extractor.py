"""What the two ways of finding keywords share."""

from collections.abc import Mapping
from typing import Any, ClassVar

from seqlabel.compat.jieba import posseg
from seqlabel.compat.jieba.files import read_stop_words
from seqlabel.paths import AnyPath

Term = str | posseg.pair

_ENGLISH = """all an and are as at be by can for from has have if in is it not of on one or that the
    then this to we which with you"""


class KeywordExtractor:
    STOP_WORDS: ClassVar[set[str]] = set(_ENGLISH.split())  # that each new extractor starts with

    def __init__(self) -> None:
        self.stop_words = set(self.STOP_WORDS)
        self.postokenizer = posseg.dt

    def set_stop_words(self, stop_words_path: AnyPath) -> None:
        """Add the words of a file, one on each line."""
        self.stop_words |= read_stop_words(stop_words_path)

    def _is_candidate(self, word: str) -> bool:
        is_stopped = word in self.stop_words or word.lower() in self.stop_words
        return len(word.strip()) > 1 and not is_stopped and any(map(str.isalnum, word))


def best_terms(weights: Mapping[Term, float], count: int | None, with_weights: bool) -> list[Any]:
    best = sorted(weights, key=weights.__getitem__, reverse=True)[: count or None]
    return [(term, weights[term]) for term in best] if with_weights else best
