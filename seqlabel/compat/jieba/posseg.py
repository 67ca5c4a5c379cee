"""`jieba.posseg`: a tokenizer's words, with the tags of `zh-pos` as jieba spells them."""

import itertools
from collections import ChainMap
from collections.abc import Iterator
from typing import Any

from seqlabel.compat.jieba import tokenizer as tokenizers
from seqlabel.model import shared
from seqlabel.text.script import simplified

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]

_MODEL = "zh-pos"
_OTHER = "x"  # punctuation, symbols and white space

# Both tag sets are Peking University's, but jieba's has no capitals and differs in these.
_RENAMED = {"w": _OTHER, "nx": "eng", "na": "n", "vvn": "vn"}
_PARTICLES = {"的": "uj", "了": "ul", "着": "uz", "著": "uz", "过": "ug", "過": "ug"}
_PARTICLES |= {"地": "uv", "得": "ud"}


class pair:
    """A word and its tag. It unpacks as a tuple does, and prints as `word/flag`."""

    def __init__(self, word: str, flag: str) -> None:
        self.word = word
        self.flag = flag

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pair) and (self.word, self.flag) == (other.word, other.flag)

    def __lt__(self, other: "pair") -> bool:
        return self.word < other.word

    def __hash__(self) -> int:
        return hash(self.word)

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def encode(self, arg: str) -> bytes:
        return str(self).encode(arg)


class POSTokenizer:
    """What it lacks, such as `add_word`, is its tokenizer's."""

    def __init__(self, tokenizer: tokenizers.Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or tokenizers.Tokenizer()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name == "tokenizer" or name.startswith("_"):  # pickle asks before there is one
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    @property
    def word_tag_tab(self) -> ChainMap[str, str]:
        """The tags that the dictionaries give. A tag that is set here holds, as a user's does."""
        return ChainMap(self.tokenizer.user_word_tag_tab, self.tokenizer.stock.tags)

    def makesure_userdict_loaded(self) -> None:
        """jieba copies the user's tags in this call. Here they are never out of date."""

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        """The tokens of the tokenizer's `cut`. A tag that the user gave a word, in a main
        dictionary too, always holds."""
        main = self.tokenizer.stock.tags if self.tokenizer.dictionary else {}
        own_tags = [tags for tags in (main, self.tokenizer.user_word_tag_tab) if tags]
        for _, group in itertools.groupby(self.tokenizer.cut(sentence, HMM=HMM), _ends_line):
            tokens = list(group)
            tags = iter(shared(_MODEL).tag([each for each in tokens if not each.isspace()]))
            for token in tokens:
                flag = _OTHER if token.isspace() else _flag(token, next(tags))
                for own in own_tags:
                    flag = own.get(token) or own.get(simplified(token), flag)
                yield pair(token, flag)

    def lcut(self, *args: Any, **kwargs: Any) -> list[pair]:
        """`cut`, as a list."""
        return list(self.cut(*args, **kwargs))


def _ends_line(token: str) -> bool:
    return token in ("\n", "\r\n", "\r")


def _flag(word: str, tag: str) -> str:
    """The model has seen little but Han, so as in jieba the form of any other word decides."""
    if word.isascii() and any(map(str.isalnum, word)):
        return "eng" if any(map(str.isalpha, word)) else "m"
    if not any(map(str.isalnum, word)):
        return _OTHER
    if tag in ("u", "y") and word in _PARTICLES:
        return _PARTICLES[word]
    return _RENAMED.get(tag, tag.lower())


dt = POSTokenizer(tokenizers.dt)
initialize = dt.tokenizer.initialize


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    return dt.cut(sentence, HMM)


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    return dt.lcut(sentence, HMM)
