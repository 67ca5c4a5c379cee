"""Chinese word segmentation. The units are characters, and white space divides rows."""

import dataclasses
from collections.abc import Iterable

from seqlabel.arrays import Bools, Ints
from seqlabel.errors import OptionError
from seqlabel.features import lexicon
from seqlabel.runtime import batching
from seqlabel.runtime.decoder import Decoder
from seqlabel.runtime.scorer import Scorer, with_data
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.base.scorers import scorer_for
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.words import grains
from seqlabel.text.entry import Entry
from seqlabel.text.excerpt import Excerpt, has_lines
from seqlabel.text.forced import ForcedWords, force_matches
from seqlabel.text.protect import protect
from seqlabel.text.records import Records, pairs_of, record_of, view
from seqlabel.text.rows import Rows
from seqlabel.text.tags import WORD_TAGS
from seqlabel.text.technical import mark_technical

(LABEL,) = WORD_TAGS.labels


class WordPredictor(SpanPredictor):
    Options = grains.WordOptions
    overridable = ("user_words", "preferred_words", "patterns", "grain", "join_lines")
    command = "words"
    joiner = ""
    labels = WORD_TAGS.labels

    def __init__(
        self, data: ModelData, overrides: PredictOptions, scorer: Scorer | None = None
    ) -> None:
        """Given the `scorer` of the same model with other words, only the words take any time."""
        super().__init__(data, overrides := overrides.with_lists_of(data))
        passes = self.options.passes(overrides.grain)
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
        self._forced = ForcedWords(forced) if forced else None
        self._patterns = overrides.patterns or ()
        self._joins_lines = bool(overrides.join_lines)
        self.scorer = (
            with_data(scorer, data)
            if scorer
            else scorer_for(data, self.allowed_transitions(data.recipe), "char", overrides.device)
        )
        self._decoders = [Decoder(self.scorer, WORD_TAGS, True, each) for each in passes]
        self._search = None
        if overrides.grain == grains.SEARCH:
            from seqlabel.tasks.words.search import SearchWords

            self._search = SearchWords(data, self._decoders)
        is_plain = not (self._forced or self._patterns or self._joins_lines or self._search)
        shortcut = self._decoders[0].shortcut(self.options.technical, batching.STRETCH)
        self.shortcut = shortcut if is_plain else None

    @classmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools:
        return grains.allowed_transitions(cls.options_of(recipe).count)

    def split(self, text: str) -> list[str]:
        return (self.shortcut and self.shortcut.split(text)) or super().split(text)

    def records(self, text: str, bounds: Records | None = None, weigh: bool = False) -> Records:
        found = self.shortcut and self.shortcut.records(text, weigh)
        return found or super().records(text, bounds, weigh)

    def find(self, text: str, bounds: Records | None, weigh: bool) -> Iterable[Records]:
        if self._joins_lines and has_lines(text):
            excerpt = Excerpt(text, bounds or record_of(0, len(text)), join_lines=True)
            return map(excerpt.restore, self.find_in(excerpt, weigh))
        return self._decode(Rows(text, self._settle(text, protect(text), bounds)), weigh)

    def find_in(self, excerpt: Excerpt, weigh: bool) -> Iterable[Records]:
        """Return the words within the rows of an excerpt, as offsets into its own text."""
        marks = self._settle(excerpt.text, excerpt.marks.copy(), excerpt.bounds)
        return self._decode(Rows(excerpt.text, marks, excerpt.bounds), weigh)

    def check_no_overlaps(self, purpose: str) -> None:
        """Raise OptionError at the grain `search`, saying what needs one segmentation."""
        if self._search:
            raise OptionError(
                f"the words of the grain {grains.SEARCH!r} overlap, and {purpose} needs each "
                "character in one word. Choose another grain."
            )

    def starts(self, text: str) -> Ints:
        """Return the offset of each word."""
        return view(self.records(text))["start"]

    def _settle(self, text: str, marks: bytearray, bounds: Records | None) -> bytearray:
        """Add the user's patterns and words to the marks, and then the technical tokens."""
        if self._patterns:
            rows = [(0, len(text))] if bounds is None else pairs_of(bounds)
            force_matches(self._patterns, text, rows, marks)
        if self._forced:
            self._forced.force(text, marks)
        if self.options.technical:
            mark_technical(text, marks)
        return marks

    def _decode(self, rows: Rows, weigh: bool) -> Iterable[Records]:
        if self._search:
            return self._search.find(rows, weigh)
        return batching.decode_in_batches(self._decoders[0], rows, weigh)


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
