"""`jieba.posseg`: a tokenizer's words, with the tags that a model chooses, spelt as in jieba."""

import functools
import itertools
from collections import ChainMap
from collections.abc import Iterator
from typing import Any

from seqlabel.compat.jieba import tokenizer as tokenizers
from seqlabel.errors import OptionError
from seqlabel.loading import load_of
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.text.script import simplified
from seqlabel.text.upos import UNIVERSAL

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair", "set_pos_model"]

_MODEL = "zh-pos-open"
_OTHER = "x"  # punctuation, symbols and white space

# jieba's tags are Peking University's, as in `zh-pos`, but have no capitals and differ in these.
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

    _tagger: Model | None = None  # the default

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

    def set_pos_model(self, name_or_path: AnyPath) -> None:
        """Tag with another model, such as `zh-pos`, which is for research use only."""
        self._tagger = _tagger_of(name_or_path)

    def given_tag(self, word: str) -> str | None:
        """Return the tag that the user gave a word, when adding it or in a main dictionary."""
        added, main = self.tokenizer.user_word_tag_tab, self.tokenizer.dictionary
        for tags in (added, self.tokenizer.stock.tags if main else None):
            if tags and (tag := tags.get(word) or tags.get(simplified(word))):
                return tag
        return None

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        """The tokens of the tokenizer's `cut`. A tag that the user gave a word always holds."""
        tagger = self._tagger or _default_tagger()
        has_tags = self.tokenizer.user_word_tag_tab or self.tokenizer.dictionary
        for _, group in itertools.groupby(self.tokenizer.cut(sentence, HMM=HMM), _ends_line):
            tokens = list(group)
            tags = iter(tagger.tag([each for each in tokens if not each.isspace()]))
            for token in tokens:
                flag = _OTHER if token.isspace() else _flag(token, next(tags))
                yield pair(token, (self.given_tag(token) or flag) if has_tags else flag)

    def lcut(self, *args: Any, **kwargs: Any) -> list[pair]:
        """`cut`, as a list."""
        return list(self.cut(*args, **kwargs))


def _tagger_of(name_or_path: AnyPath) -> Model:
    model = load_of("pos", name_or_path)
    if own_tagset := model.predictor.options.xpos:
        return model.with_options(tagset=own_tagset)
    if set(model.predictor.options.labels) <= set(UNIVERSAL.split()):
        raise OptionError(f"{name_or_path} gives universal tags; expected tags like jieba's.")
    return model


_default_tagger = functools.cache(functools.partial(_tagger_of, _MODEL))


def _ends_line(token: str) -> bool:
    return token in ("\n", "\r\n", "\r")


def _flag(word: str, tag: str) -> str:
    """Return jieba's flag. As in jieba, the form of a Latin word or of a symbol decides."""
    if word.isascii() and any(map(str.isalnum, word)):
        return "eng" if any(map(str.isalpha, word)) else "m"
    if not any(map(str.isalnum, word)):
        return _OTHER
    if tag in ("u", "y") and word in _PARTICLES:
        return _PARTICLES[word]
    return _RENAMED.get(tag, tag.lower())


dt = POSTokenizer(tokenizers.dt)
initialize = dt.tokenizer.initialize
set_pos_model = dt.set_pos_model


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    return dt.cut(sentence, HMM)


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    return dt.lcut(sentence, HMM)
