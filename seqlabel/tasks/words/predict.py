"""Chinese word segmentation. The units are characters, and white space divides sequences."""

import collections
import dataclasses
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints
from seqlabel.errors import OptionError
from seqlabel.features import lexicon
from seqlabel.runtime.tagger import NetworkTagger, Tagger
from seqlabel.runtime.window import window_tagger
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.words import grains
from seqlabel.text import scheme
from seqlabel.text.entry import Entry
from seqlabel.text.forced import ForcedWords
from seqlabel.text.marks import CUT, bounds, tokens
from seqlabel.text.packed import Columns
from seqlabel.text.protect import protect
from seqlabel.text.span import Span, spans_of

LABEL = "WORD"

# A long text is decoded a stretch at a time, with enough on both sides for the best paths to meet.
STRETCH, MARGIN = 1 << 15, 1 << 9


class WordPredictor(SpanPredictor):
    Options = grains.WordOptions
    overridable = ("user_words", "preferred_words")
    command = "words"
    joiner = ""

    def __init__(
        self, data: ModelData, overrides: PredictOptions, tagger: Tagger | None = None
    ) -> None:
        """Given the `tagger` of the same model with other words, only the words take any time."""
        super().__init__(data, overrides)
        if self.options.grains:
            data = grains.with_one_grain(data, 0)
        # The network has learnt nothing about words with spaces or symbols, so those are forced.
        forced = {entry.word for entry in overrides.user_words or ()}
        preferred = []
        for entry in overrides.preferred_words or ():
            if not entry.word.isalnum() or len(entry.word) > lexicon.LENGTHS[-1]:
                forced.add(entry.word)
            elif len(entry.word) in lexicon.LENGTHS:
                preferred.append(entry)
        if overrides.preferred_words:
            data = _preferring(data, preferred)
        self.forced = ForcedWords(forced) if forced else None
        if tagger:
            self.tagger = tagger.preferring(data)
        elif network := self._in_torch(data, overrides.device):
            self.tagger = NetworkTagger(network)
        else:
            self.tagger = window_tagger(data, scheme.ALLOWED_TRANSITIONS, "char")

    @classmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools:
        return grains.allowed_transitions(cls.options_of(recipe).count)

    def spans(self, text: str) -> list[Span]:
        return list(itertools.chain.from_iterable(self.spans_lazily(text)))

    def split(self, text: str) -> list[str]:
        if len(text) > STRETCH:
            return list(itertools.chain.from_iterable(self.split_lazily(text)))
        marks = self._marks(text)
        self.tagger.resolve(text, marks)
        return tokens(text, marks)

    def starts(self, text: str) -> Ints:
        """The offset of each word."""
        return bounds(self.resolved_marks(text))[0]

    def resolved_marks(self, text: str) -> bytearray:
        marks = self._marks(text)
        collections.deque(_resolve_in_stretches(text, marks, self.tagger.resolve), maxlen=0)
        return marks

    def split_lazily(self, text: str) -> Iterator[list[str]]:
        marks = self._marks(text)
        for part in _resolve_in_stretches(text, marks, self.tagger.resolve):
            if words := tokens(text[part], marks[part]):
                yield words

    def spans_lazily(self, text: str) -> Iterator[list[Span]]:
        marks = self._marks(text)
        for part, columns in self._weigh(text, marks):
            starts, ends, labels, scores = columns.lists()
            yield spans_of(starts, ends, tokens(text[part], marks[part]), labels, scores)

    def columns_lazily(self, text: str) -> Iterator[Columns]:
        return (columns for _, columns in self._weigh(text, self._marks(text)))

    def _weigh(self, text: str, marks: bytearray) -> Iterator[tuple[slice, Columns]]:
        """Resolve the marks, and yield each finished part of the text that has words, with them."""
        factors = np.full(len(text), np.nan, np.float32)
        is_weighed = self.tagger.has_probabilities
        resolve = self.tagger.resolve_and_weigh if is_weighed else self.tagger.resolve
        for part in _resolve_in_stretches(text, marks, resolve, factors):
            starts, ends = bounds(marks[part])
            if len(starts):
                scores = np.minimum(np.multiply.reduceat(factors[part], starts), 1)
                labels = [LABEL] * len(starts)
                yield part, Columns(starts + part.start, ends + part.start, labels, scores)

    def _marks(self, text: str) -> bytearray:
        marks = protect(text)
        if self.forced:
            self.forced.force(text, marks)
        return marks


def _preferring(data: ModelData, entries: list[Entry]) -> ModelData:
    lexicons = {
        name: feature.preferring(entries, data.normaliser)
        for name, feature in data.features.items()
        if isinstance(feature, lexicon.Lexicon)
    }
    if not lexicons:
        raise OptionError(
            "preferred words need a model with a lexicon embedder, and this one has none. "
            "Give them as user words, which are forced."
        )
    return dataclasses.replace(data, features={**data.features, **lexicons})


def _resolve_in_stretches(
    text: str,
    marks: bytearray,
    resolve: Callable[[str, bytearray], Floats | None],
    factors: Floats | None = None,
) -> Iterator[slice]:
    """Resolve `marks`, and keep in `factors` what `resolve` returns for each character.

    Yields consecutive parts of the text as they are finished. None ends inside a word.
    """
    unresolved = marks.copy()
    finished = 0
    for start in range(0, len(text), STRETCH):
        end = start + STRETCH
        wide = slice(max(start - MARGIN, 0), end + MARGIN)
        core = slice(start - wide.start, end - wide.start)
        wide_marks = unresolved[wide]
        wide_factors = resolve(text[wide], wide_marks)
        marks[start:end] = wide_marks[core]
        if factors is not None and wide_factors is not None:
            factors[start:end] = wide_factors[core]
        last_start = len(text) if end >= len(text) else marks.rfind(CUT, start, end)
        if last_start > finished:
            yield slice(finished, last_start)
            finished = last_start
