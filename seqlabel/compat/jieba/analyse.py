"""`jieba.analyse`: the keywords of a text, by TF-IDF or by TextRank."""

import functools
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from seqlabel.compat.jieba import posseg
from seqlabel.compat.jieba.files import read_stop_words
from seqlabel.compat.jieba.idf import Idf, bundled_idf
from seqlabel.compat.jieba.posseg import pair
from seqlabel.compat.jieba.ranking import text_ranks
from seqlabel.compat.jieba.tokenizer import dt
from seqlabel.paths import AnyPath

__all__ = [
    "TFIDF",
    "TextRank",
    "default_textrank",
    "default_tfidf",
    "extract_tags",
    "set_idf_path",
    "set_stop_words",
    "textrank",
    "tfidf",
]

_ENGLISH = """all an and are as at be by can for from has have if in is it not of on one or that the
    then this to we which with you"""


class _Extractor:
    STOP_WORDS = frozenset(_ENGLISH.split())

    def __init__(self) -> None:
        self.stop_words = set(self.STOP_WORDS)
        self.postokenizer = posseg.dt

    def set_stop_words(self, stop_words_path: AnyPath) -> None:
        """Add the words of a file, one on each line."""
        self.stop_words |= read_stop_words(stop_words_path)

    def _is_candidate(self, word: str) -> bool:
        is_stopped = word in self.stop_words or word.lower() in self.stop_words
        return len(word.strip()) > 1 and not is_stopped


class TFIDF(_Extractor):
    def __init__(self, idf_path: AnyPath | None = None) -> None:
        super().__init__()
        self.tokenizer = dt
        if idf_path:
            self.set_idf_path(idf_path)

    @functools.cached_property
    def _bundled(self) -> Idf:
        return bundled_idf()

    @functools.cached_property
    def idf_freq(self) -> dict[str, float]:
        return self._bundled.weights

    @functools.cached_property
    def median_idf(self) -> float:
        return self._bundled.median

    def set_idf_path(self, idf_path: AnyPath) -> None:
        """Replace the table by a file with a word and its IDF on each line."""
        self.idf_freq, self.median_idf = Idf.read(idf_path)

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The keywords, best first.

        Args:
            topK: how many; None or 0 for all.
            withWeight: give each as `(keyword, weight)`.
            allowPOS: the tags that a keyword may have; without, any.
            withFlag: with `allowPOS`, a keyword is a `pair` of word and tag.
        """
        terms: Iterable[str | pair]
        if allowPOS:
            flags = frozenset(allowPOS)
            tagged = (each for each in self.postokenizer.cut(sentence) if each.flag in flags)
            terms = tagged if withFlag else (each.word for each in tagged)
        else:
            terms = self.tokenizer.cut(sentence)
        counts = Counter(term for term in terms if self._is_candidate(_word_of(term)))
        total = counts.total()
        weights = {
            term: count * (self.idf_freq.get(_word_of(term), self.median_idf) / total)
            for term, count in counts.items()
        }
        return _best(weights, topK, withWeight)


class TextRank(_Extractor):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer
        self.span = 5  # the tokens of a window within which words are neighbours

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        """The keywords, best first. The arguments are those of `TFIDF.extract_tags`, except that
        an empty `allowPOS` allows nothing."""
        flags = frozenset(allowPOS)
        terms: dict[int, str | pair] = {
            place: each if withFlag else each.word
            for place, each in enumerate(self.tokenizer.cut(sentence))
            if each.flag in flags and self._is_candidate(each.word)
        }
        neighbours = (
            (term, terms[later])
            for place, term in terms.items()
            for later in range(place + 1, place + self.span)
            if later in terms
        )
        return _best(text_ranks(neighbours), topK, withWeight)

    extract_tags = textrank


def _word_of(term: str | pair) -> str:
    return term if isinstance(term, str) else term.word


def _best(weights: Mapping[str | pair, float], count: int | None, with_weights: bool) -> list[Any]:
    best = sorted(weights, key=weights.__getitem__, reverse=True)[: count or None]
    return [(term, weights[term]) for term in best] if with_weights else best


default_tfidf = TFIDF()
default_textrank = TextRank()

extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: AnyPath) -> None:
    """Add the words of a file, for both `extract_tags` and `textrank`."""
    words = read_stop_words(stop_words_path)
    default_tfidf.stop_words |= words
    default_textrank.stop_words |= words
