"""jieba's `Tokenizer`. Its methods keep jieba's names, and so do their parameters."""

import io
import itertools
import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

from seqlabel.compat.jieba._compat import strdecode
from seqlabel.compat.jieba.entries import Entries
from seqlabel.compat.jieba.prefixes import Dag, PrefixDictionary, Route, prefix_table
from seqlabel.compat.jieba.segmenter import Segmenter
from seqlabel.compat.jieba.stock import OPEN_MODEL, Stock
from seqlabel.loading import load_of, shared
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.runtime.batching import STRETCH
from seqlabel.text.entry import Entry
from seqlabel.text.records import Records, fill_gaps, pairs_of, records_of_pairs, strings_of
from seqlabel.text.script import simplified

if TYPE_CHECKING:
    from seqlabel.compat.jieba.files import Lines

_BLOCK = 1 << 15  # characters that are cut at a time, with the rest of their last line
_MAIN_FREQUENCY = 100  # of a word that a main dictionary lists without one

default_logger = logging.getLogger(__package__)


class Tokenizer:
    """A model with words of its own. Threads may share it, and it can be pickled."""

    tmp_dir = cache_file = None  # jieba's. No cache is written here
    _prefixes: PrefixDictionary | None = None

    def __init__(self, dictionary: AnyPath | None = None) -> None:
        self.dictionary = None if dictionary is None else os.path.abspath(dictionary)
        self.lock = threading.RLock()
        self.user_word_tag_tab: dict[str, str] = {}
        self._model: Model | None = None  # the default
        self._main: tuple[Entry, ...] | None = None  # the user's main dictionary, once read
        self._added = Entries()
        self._splits: dict[str, Sequence[str] | None] = {}  # deleted words; the parts, if given
        self._loaded: Segmenter | None = None
        self.threads = 1

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "lock": None, "_loaded": None, "_prefixes": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state if "_added" in state else _migrated(state), lock=threading.RLock())
        self._splits = {simplified(word): parts for word, parts in self._splits.items()}

    @property
    def initialized(self) -> bool:
        return self._loaded is not None

    @initialized.setter
    def initialized(self, is_initialized: bool) -> None:
        if not is_initialized:  # which makes jieba read its dictionary again
            self._start_from(None)

    def initialize(self, dictionary: AnyPath | None = None) -> None:
        """Load now what the first call would load."""
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)
        self._load()

    def check_initialized(self) -> None:
        self._load()

    def set_dictionary(self, dictionary_path: AnyPath) -> None:
        """Start again from this main dictionary, whose words are preferred."""
        from seqlabel.compat.jieba.files import existing

        with self.lock:
            self.dictionary = existing(dictionary_path)
            self._start_from(None)

    def set_model(self, name_or_path: AnyPath) -> None:
        """Cut with another model of words, such as `zh-words`. The user's words stay."""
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
        if type(sentence) is str and len(sentence) <= STRETCH and HMM and not cut_all:
            yield from Tokenizer.lcut(self, sentence)
            return
        text = strdecode(sentence)
        if cut_all:
            for _, block in _blocks(text):
                yield from self._load().dictionary.every_word(block)
        else:
            for _, block, tokens in self._cut_blocks(text, self._tokens, HMM):
                yield from strings_of(block, tokens)

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        """Before each long word, also its parts and the short dictionary words within it."""
        if type(sentence) is str and len(sentence) <= STRETCH and HMM:
            yield from Tokenizer.lcut_for_search(self, sentence)
            return
        for _, block, tokens in self._cut_blocks(strdecode(sentence), self._search_tokens, HMM):
            yield from strings_of(block, tokens)

    def lcut(self, *args: Any, **kwargs: Any) -> list[str]:
        """`cut`, as a list."""
        if len(args) == 1 and not kwargs:  # on a title, each step in Python takes a percent or two
            text, shortcut = args[0], (self._loaded or self._load()).shortcut
            if shortcut is not None and (words := shortcut.split_with_spaces(text)):
                return words
            if type(text) is str and len(text) <= STRETCH:
                return strings_of(text, self._tokens(text, True))
        return list(self.cut(*args, **kwargs))

    def lcut_for_search(self, *args: Any, **kwargs: Any) -> list[str]:
        """`cut_for_search`, as a list."""
        if len(args) == 1 and not kwargs:
            text, segmenter = args[0], self._loaded or self._load()
            if (shortcut := segmenter.shortcut) is not None and (
                words := shortcut.split_for_search(text, segmenter.compiled_words)
            ):
                return words
            if type(text) is str and len(text) <= STRETCH:
                return strings_of(text, self._search_tokens(text, True))
        return list(self.cut_for_search(*args, **kwargs))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """Each word with its start and end. Any other `mode` is that of `cut_for_search`."""
        if not isinstance(unicode_sentence, str):
            found = type(unicode_sentence).__name__
            raise ValueError(f"offsets need text as a str, not {found}")  # the class is jieba's
        cut = self._tokens if mode == "default" else self._search_tokens
        for offset, block, tokens in self._cut_blocks(unicode_sentence, cut, HMM):
            for start, end in pairs_of(tokens):
                yield block[start:end], offset + start, offset + end

    def load_userdict(self, f: "AnyPath | Lines") -> None:
        """Add each `word [frequency] [tag]` of a path, an open file or a list of lines."""
        from seqlabel.compat.jieba.files import read_dictionary

        self._add(read_dictionary(f))

    def add_word(self, word: str | bytes, freq: int | None = None, tag: str | None = None) -> None:
        """Add a word. Without a frequency it gets that of `suggest_freq`; 0 deletes it."""
        from seqlabel.corpus.wordlist import read_entries

        frequency = None if freq is None else max(int(freq), 0)
        self._add([Entry(each.word, frequency, tag) for each in read_entries([strdecode(word)])])

    def del_word(self, word: str | bytes) -> None:
        """Wherever the model finds the word, give the shorter words that make it up."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str], tune: bool = False) -> int:
        """A frequency for a word that is to stay whole, or 0 for parts that are to stay apart.

        With `tune`, that takes effect.
        """
        if isinstance(segment, str):
            frequency = self._load().dictionary.suggested_frequency(segment)
            if tune:
                self.add_word(segment, frequency)
            return frequency
        parts = [part for part in map(strdecode, segment) if part]
        if tune:
            with self.lock:
                self.del_word(word := "".join(parts))
                self._splits[simplified(word)] = parts
        return 0

    def get_FREQ(self, k: str, d: Any = None) -> Any:
        """The frequency of the word `k`, or `d` if the dictionary lacks it."""
        frequency = self._load().dictionary.frequency(k)
        return d if frequency is None else frequency

    @property
    def stock(self) -> Stock:
        """The main dictionary, without the added words."""
        return self._load().dictionary.stock

    @property
    def FREQ(self) -> PrefixDictionary:
        """The frequencies of all words and their prefixes. A change to it reaches the cuts."""
        with self.lock:
            if self._prefixes is None:
                self._prefixes = PrefixDictionary(self.stock.entries(), self._set_frequency)
                self._note(self._added.by_word.values())
            return self._prefixes

    @FREQ.setter
    def FREQ(self, frequencies: Mapping[str, int]) -> None:
        if frequencies is not self._prefixes:
            self._start_from(tuple(Entry(*each) for each in frequencies.items() if all(each)))

    @property
    def total(self) -> int:
        """The sum of the frequencies, for `calc`."""
        return self.FREQ.total

    @total.setter
    def total(self, total: int) -> None:
        self.FREQ.total = total

    def get_DAG(self, sentence: str) -> dict[int, list[int]]:
        """For each offset, the offset of the last character of each word that begins there."""
        return self.FREQ.dag(sentence)

    def calc(self, sentence: str, DAG: Dag, route: Route) -> None:
        """Fill `route` with the best path's log-probability and first word from each offset."""
        self.FREQ.fill_route(sentence, DAG, route)

    def get_dict_file(self) -> BinaryIO:
        """Open the main dictionary. jieba's is written out from what the model knows of it."""
        if self.dictionary:
            return open(self.dictionary, "rb")
        lines = (f"{word} {count} {tag or 'x'}\n" for word, count, tag in self.stock.entries())
        return io.BytesIO("".join(sorted(lines)).encode())

    @staticmethod
    def gen_pfdict(f: BinaryIO) -> tuple[dict[str, int], int]:
        """Read and close a dictionary, and return what `FREQ` and `total` would be for it."""
        with f:
            return prefix_table(_read_main(f))

    def _start_from(self, main: tuple[Entry, ...] | None) -> None:
        with self.lock:
            self._main, self._added, self._splits = main, Entries(), {}
            self._loaded = self._prefixes = None

    def _set_frequency(self, word: str, frequency: int) -> None:
        """Follow a change to `FREQ`. Removing an added word only undoes its addition."""
        with self.lock:
            self._load().add([Entry(word, frequency)])
            self._splits.pop(simplified(word), None)
            if not frequency and self.stock.frequency(word):
                self._splits[simplified(word)] = None

    def _note(self, entries: Iterable[Entry]) -> None:
        if self._prefixes is not None:
            for word, _, _ in entries:
                self._prefixes.note(word, self.get_FREQ(word))

    def _add(self, entries: Sequence[Entry]) -> None:
        with self.lock:
            self._load().add(entries)
            self._note(entries)
            for word, frequency, tag in entries:
                if tag:
                    self.user_word_tag_tab[word] = tag
                if frequency == 0:
                    self._splits[simplified(word)] = None
                elif self._splits:
                    self._splits.pop(simplified(word), None)

    def _cut_blocks(
        self, text: str, cut: Callable[[str, bool], Records], keeps_new_words: bool
    ) -> Iterator[tuple[int, str, Records]]:
        """Yield the offset, the text and the tokens of each block of a text."""

        def cut_block(block: tuple[int, str]) -> tuple[int, str, Records]:
            return *block, cut(block[1], keeps_new_words)

        if self.threads == 1 or len(text) <= _BLOCK:
            return map(cut_block, _blocks(text))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(self.threads) as pool:
            return pool.map(cut_block, _blocks(text))

    def _tokens(self, text: str, keeps_new_words: bool) -> Records:
        """Return the words, and as in jieba each CRLF and each other character of white space."""
        tokens = fill_gaps(text, self._load().records(text))
        if keeps_new_words and not self._splits:
            return tokens
        words = strings_of(simplified(text), tokens)
        if keeps_new_words and self._splits.keys().isdisjoint(words):
            return tokens
        pieces = (piece for word in words for piece in self._pieces(word, keeps_new_words))
        return records_of_pairs(
            itertools.pairwise(itertools.accumulate(map(len, pieces), initial=0))
        )

    def _search_tokens(self, text: str, keeps_new_words: bool) -> Records:
        return self._load().dictionary.with_inner_words(text, self._tokens(text, keeps_new_words))

    def _pieces(self, word: str, keeps_new_words: bool) -> Sequence[str]:
        dictionary = self._load().dictionary
        if word in self._splits:
            return self._splits.get(word) or dictionary.pieces(word)
        is_kept = keeps_new_words or len(word) == 1 or dictionary.frequency(word)
        return [word] if is_kept else dictionary.pieces(word)

    def _load(self) -> Segmenter:
        if loaded := self._loaded:
            return loaded
        with self.lock:
            if self._loaded is None:
                model = self._model or shared(OPEN_MODEL)
                if self.dictionary and self._main is None:
                    self._main = _read_main(self.dictionary)
                self._loaded = Segmenter(model, self._main, self._added)
                default_logger.debug("Loaded %r for %r.", model, self)
            return self._loaded


def _read_main(source: "str | Lines") -> tuple[Entry, ...]:
    from seqlabel.compat.jieba.files import read_dictionary

    return tuple(
        Entry(word, _MAIN_FREQUENCY if frequency is None else frequency, tag)
        for word, frequency, tag in read_dictionary(source)
    )


def _migrated(state: dict[str, Any]) -> dict[str, Any]:
    """Convert the pickled state of a tokenizer that had one list for its main and added words.
    Its default model was `zh-words`, on whose cuts a vocabulary in the same pickle may rest."""
    state = {**state, "_model": state["_model"] or shared("zh-words"), "_main": None}
    listed, state["threads"] = state.pop("_listed"), state.pop("_threads")
    entries = list(listed.by_word.values()) if listed else []
    if listed and state["dictionary"]:
        state["_main"] = tuple(entry for entry in entries if entry.frequency)
        entries = [entry for entry in entries if not entry.frequency]
    return {**state, "_added": Entries(entries)}


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Yield blocks of whole lines with their offsets. No model looks past the end of a line."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        yield start, text[start:end]
        start = end


dt = Tokenizer()
