"""`jieba.analyse.tfidf`: keywords by their counts and their inverse document frequencies."""

import functools
import os
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from seqlabel import bundled
from seqlabel.compat.jieba.analyse.extractor import KeywordExtractor, Term, best_terms
from seqlabel.compat.jieba.analyse.names import with_whole_names
from seqlabel.compat.jieba.idf import Idf, bundled_idf
from seqlabel.compat.jieba.tokenizer import dt
from seqlabel.paths import AnyPath

__all__ = ["DEFAULT_IDF", "TFIDF", "IDFLoader", "KeywordExtractor"]

DEFAULT_IDF = os.fspath(bundled.TABLES / "idf.txt")  # which has a format of its own


class IDFLoader:
    def __init__(self, idf_path: AnyPath | None = None) -> None:
        self.path: AnyPath = ""
        self.idf_freq, self.median_idf = Idf({}, 0.0)
        if idf_path:
            self.set_new_path(idf_path)

    def set_new_path(self, new_idf_path: AnyPath) -> None:
        is_bundled = os.fspath(new_idf_path) == DEFAULT_IDF
        self.idf_freq, self.median_idf = bundled_idf() if is_bundled else Idf.read(new_idf_path)
        self.path = new_idf_path

    def get_idf(self) -> Idf:
        return Idf(self.idf_freq, self.median_idf)


class TFIDF(KeywordExtractor):
    def __init__(self, idf_path: AnyPath | None = None) -> None:
        super().__init__()
        self.tokenizer = dt
        if idf_path:
            self.set_idf_path(idf_path)

    @functools.cached_property
    def idf_loader(self) -> IDFLoader:
        return IDFLoader(DEFAULT_IDF)

    @functools.cached_property
    def idf_freq(self) -> dict[str, float]:
        return self.idf_loader.idf_freq

    @functools.cached_property
    def median_idf(self) -> float:
        return self.idf_loader.median_idf

    def set_idf_path(self, idf_path: AnyPath) -> None:
        """Replace the table by a file with a word and its IDF on each line."""
        self.idf_loader = IDFLoader(idf_path)
        self.idf_freq, self.median_idf = self.idf_loader.get_idf()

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
        terms: Iterable[Term]
        if allowPOS:
            flags = frozenset(allowPOS)
            words = with_whole_names(self.postokenizer, sentence, flags)
            tagged = (each for each in words if each.flag in flags)
            terms = tagged if withFlag else (each.word for each in tagged)
        else:
            terms = self.tokenizer.cut(sentence)
        counts = Counter(term for term in terms if self._is_candidate(_word_of(term)))
        total = counts.total()
        weights = {
            term: count * (self.idf_freq.get(_word_of(term), self.median_idf) / total)
            for term, count in counts.items()
        }
        return best_terms(weights, topK, withWeight)


def _word_of(term: Term) -> str:
    return term if isinstance(term, str) else term.word
