"""`jieba.analyse.analyzer`: search mode as an analyzer for Whoosh, whose indexes name it."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from whoosh import analysis
from whoosh.lang.porter import stem

from seqlabel.compat.jieba.tokenizer import dt
from seqlabel.text.language import HAN

_STOP_WORDS = """a an and are as at be by can for from have if in is it may not of on or tbd that
    the this to us we when will with yet you your 了 和 的"""

STOP_WORDS = frozenset(_STOP_WORDS.split())
accepted_chars = re.compile(f"[{HAN}]+")


class ChineseTokenizer(analysis.Tokenizer):  # type: ignore[misc]
    def __call__(self, text: str, **kargs: Any) -> Iterator[Any]:
        """Yield the words of search mode, but no single character other than Han. As in jieba, a
        token's position is its offset, since the words overlap."""
        token = analysis.Token()  # Whoosh's filters expect one object, which is changed in place
        for word, start, end in dt.tokenize(text, mode="search"):
            if (len(word) > 1 and not word.isspace()) or accepted_chars.match(word):
                token.text = token.original = word
                token.pos, token.startchar, token.endchar = start, start, end
                yield token


def ChineseAnalyzer(
    stoplist: Collection[str] = STOP_WORDS,
    minsize: int = 1,
    stemfn: Callable[[str], str] = stem,
    cachesize: int = 50000,
) -> Any:
    """Return an analyzer that cuts text, lowers its case, drops stop words and stems English."""
    words = ChineseTokenizer() | analysis.LowercaseFilter()
    kept = words | analysis.StopFilter(stoplist, minsize)
    return kept | analysis.StemFilter(stemfn, cachesize=cachesize)
