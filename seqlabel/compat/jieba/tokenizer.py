"""jieba's `Tokenizer`. Its methods keep jieba's names, and so do their parameters."""

import itertools
import logging
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from seqlabel.compat.jieba.dictionary import Dictionary
from seqlabel.compat.jieba.entries import Entries
from seqlabel.compat.jieba.files import Lines, existing, read_dictionary
from seqlabel.compat.jieba.segmenter import Segmenter
from seqlabel.compat.jieba.stock import StockWords
from seqlabel.corpus.wordlist import read_entries
from seqlabel.model import Model, load_of, shared
from seqlabel.paths import AnyPath
from seqlabel.text.entry import Entry
from seqlabel.text.script import simplified

_DEFAULT_MODEL = "zh-words"
_BLOCK = 1 << 15  # characters that are cut at a time, with the rest of their last line
_MAIN_FREQUENCY = 100  # of a word that a main dictionary lists without one

default_logger = logging.getLogger(__package__)


class _Loaded(NamedTuple):
    segmenter: Segmenter
    dictionary: Dictionary


class Tokenizer:
    """A model with words of its own. Threads may share it, and it can be pickled."""

    def __init__(self, dictionary: AnyPath | None = None) -> None:
        self.dictionary = None if dictionary is None else os.path.abspath(dictionary)
        self.lock = threading.RLock()
        self.user_word_tag_tab: dict[str, str] = {}
        self._model: Model | None = None  # the default
        self._listed: Entries | None = None  # the main dictionary, once read, and what was added
        self._splits: dict[str, Sequence[str] | None] = {}  # deleted words; the parts, if given
        self._loaded: _Loaded | None = None
        self.threads = 1

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "lock": None, "_loaded": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=threading.RLock())
        self._splits = {simplified(word): parts for word, parts in self._splits.items()}

    @property
    def initialized(self) -> bool:
        return self._loaded is not None

    def initialize(self, dictionary: AnyPath | None = None) -> None:
        """Load now what the first call would load."""
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)
        self._load()

    def check_initialized(self) -> None:
        self._load()

    def set_dictionary(self, dictionary_path: AnyPath) -> None:
        """Start again from this main dictionary, whose words are preferred."""
        with self.lock:
            self.dictionary = existing(dictionary_path)
            self._listed, self._splits, self._loaded = None, {}, None

    def set_model(self, name_or_path: AnyPath) -> None:
        """Cut with another model of words, such as `zh-words-open`. The user's words stay."""
        model = load_of("words", name_or_path)
        with self.lock:
            self._model, self._loaded = model, None

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        """The words of a text, and its white space.

        Args:
            cut_all: give every dictionary word instead, overlaps included.
            HMM: whether to keep the words that the model finds and the dictionary lacks.
        """
        blocks = _blocks(decoded(sentence))
        if cut_all:
            cuts: Iterable[Iterable[str]] = map(self._load().dictionary.every_word, blocks)
        elif self.threads > 1 and len(sentence) > _BLOCK:
            with ThreadPoolExecutor(self.threads) as pool:
                cuts = pool.map(self._words, blocks, itertools.repeat(HMM))
        else:
            cuts = map(self._words, blocks, itertools.repeat(HMM))
        for words in cuts:
            yield from words

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        """Before each long word, also the short dictionary words within it."""
        for word, _, _ in self.tokenize(decoded(sentence), "search", HMM):
            yield word

    def lcut(self, *args: Any, **kwargs: Any) -> list[str]:
        """`cut`, as a list."""
        return list(self.cut(*args, **kwargs))

    def lcut_for_search(self, *args: Any, **kwargs: Any) -> list[str]:
        """`cut_for_search`, as a list."""
        return list(self.cut_for_search(*args, **kwargs))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """Each word with its start and end. Any other `mode` is that of `cut_for_search`."""
        if not isinstance(unicode_sentence, str):
            found = type(unicode_sentence).__name__
            raise ValueError(f"offsets need text as a str, not {found}")  # the class is jieba's
        dictionary = self._load().dictionary
        start = 0
        for word in self.cut(unicode_sentence, HMM=HMM):
            if mode != "default" and len(word) > 2:
                for inner, offset in dictionary.inner_words(word):
                    yield inner, start + offset, start + offset + len(inner)
            yield word, start, start + len(word)
            start += len(word)

    def load_userdict(self, f: AnyPath | Lines) -> None:
        """Add each `word [frequency] [tag]` of a path, an open file or a list of lines."""
        self._add(read_dictionary(f))

    def add_word(self, word: str | bytes, freq: int | None = None, tag: str | None = None) -> None:
        """Without a frequency the word comes out whole. With one it is preferred; 0 deletes it."""
        frequency = None if freq is None else max(int(freq), 0)
        self._add([Entry(each.word, frequency, tag) for each in read_entries([decoded(word)])])

    def del_word(self, word: str | bytes) -> None:
        """Wherever the model finds the word, give the shorter words that make it up."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str], tune: bool = False) -> int:
        """A frequency for a word that is to stay whole, or 0 for parts that are to stay apart.

        With `tune`, that takes effect.
        """
        if isinstance(segment, str):
            if tune:
                self.add_word(segment)
            return max(self.get_FREQ(segment, 0), Dictionary.WHOLE)
        parts = [part for part in map(decoded, segment) if part]
        if tune:
            with self.lock:
                self.del_word(word := "".join(parts))
                self._splits[simplified(word)] = parts
        return 0

    def get_FREQ(self, k: str, d: Any = None) -> Any:
        """The frequency of the word `k`, or `d` if the dictionary lacks it."""
        frequency = self._load().dictionary.frequency(k)
        return d if frequency is None else frequency

    def _add(self, entries: Sequence[Entry]) -> None:
        with self.lock:
            self._load().segmenter.add(entries)
            for word, frequency, tag in entries:
                if tag:
                    self.user_word_tag_tab[word] = tag
                if frequency == 0:
                    self._splits[simplified(word)] = None
                elif self._splits:
                    self._splits.pop(simplified(word), None)

    def _words(self, text: str, keeps_new_words: bool) -> list[str]:
        segmenter, dictionary = self._load()
        words, splits = segmenter.tokens(text), self._splits
        if keeps_new_words and (not splits or splits.keys().isdisjoint(map(simplified, words))):
            return words
        pieces: list[str] = []
        for word in words:
            if splits and (key := simplified(word)) in splits:
                parts = splits.get(key) or dictionary.pieces(word)
                bounds = itertools.accumulate(map(len, parts), initial=0)
                pieces += (word[start:end] for start, end in itertools.pairwise(bounds))
            elif keeps_new_words or len(word) == 1 or dictionary.frequency(word):
                pieces.append(word)
            else:
                pieces += dictionary.pieces(word)
        return pieces

    def _load(self) -> _Loaded:
        if loaded := self._loaded:
            return loaded
        with self.lock:
            if self._loaded is None:
                model = self._model or shared(_DEFAULT_MODEL)
                if self._listed is None:
                    self._listed = Entries(self._main_entries())
                stock = None if self.dictionary else StockWords(model)
                self._loaded = _Loaded(
                    Segmenter(model, self._listed), Dictionary(self._listed, stock)
                )
                default_logger.debug("Loaded %r for %r.", model, self)
            return self._loaded

    def _main_entries(self) -> Iterator[Entry]:
        for word, frequency, tag in read_dictionary(self.dictionary or ()):
            yield Entry(word, _MAIN_FREQUENCY if frequency is None else frequency, tag)


def decoded(text: str | bytes) -> str:
    """As in jieba, bytes are UTF-8 or else GBK."""
    if isinstance(text, str):
        return text
    if not isinstance(text, bytes | bytearray):
        raise TypeError(f"expected text as a str or bytes, not {type(text).__name__}")
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode("gb18030", "replace")


def _blocks(text: str) -> Iterator[str]:
    """No model looks past the end of a line, so each block can be cut on its own."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end


dt = Tokenizer()
