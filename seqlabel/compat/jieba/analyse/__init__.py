"""`jieba.analyse`: the keywords of a text, by TF-IDF or by TextRank, and an analyzer for Whoosh.

As in jieba, the functions `tfidf` and `textrank` hide the modules of those names, which only
`from ... import` reaches.
"""

import importlib.util

from seqlabel.compat.jieba.analyse.textrank import TextRank
from seqlabel.compat.jieba.analyse.tfidf import TFIDF
from seqlabel.compat.jieba.files import read_stop_words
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

default_tfidf = TFIDF()
default_textrank = TextRank()

extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


if importlib.util.find_spec("whoosh"):
    from seqlabel.compat.jieba.analyse.analyzer import ChineseAnalyzer as ChineseAnalyzer

    __all__ += ["ChineseAnalyzer"]


def set_stop_words(stop_words_path: AnyPath) -> None:
    """Add the words of a file, for both `extract_tags` and `textrank`."""
    words = read_stop_words(stop_words_path)
    default_tfidf.stop_words |= words
    default_textrank.stop_words |= words
