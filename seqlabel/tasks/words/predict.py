"""Chinese word segmentation. The units are characters, and white space divides rows."""

import dataclasses
from collections.abc import Iterable

from seqlabel.arrays import Bools, Ints
from seqlabel.errors import OptionError
from seqlabel.features import lexicon
from seqlabel.runtime.batching import decode_in_batches
from seqlabel.runtime.decoder import Decoder
from seqlabel.runtime.scorer import Scorer, scorer_for, with_data
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.words import grains
from seqlabel.text.entry import Entry
from seqlabel.text.excerpt import Excerpt, has_lines
from seqlabel.text.forced import ForcedWords
from seqlabel.text.protect import protect
from seqlabel.text.records import Records, records_of, view
from seqlabel.text.rows import Rows
from seqlabel.text.tags import Tagset

LABEL = "WORD"
TAGSET = Tagset([LABEL], "SBIE")


class WordPredictor(SpanPredictor):
    Options = grains.WordOptions
    overridable = ("user_words", "preferred_words", "join_lines")
    command = "words"
    joiner = ""
    labels = TAGSET.labels

    def __init__(
        self, data: ModelData, overrides: PredictOptions, scorer: Scorer | None = None
    ) -> None:
        """Given the `scorer` of the same model with other words, only the words take any time."""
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
        self._forced = ForcedWords(forced) if forced else None
        self._joins_lines = bool(overrides.join_lines)
        self.scorer = (
            with_data(scorer, data)
            if scorer
            else scorer_for(data, TAGSET.allowed_transitions, "char", overrides.device)
        )
        self._decoder = Decoder(self.scorer, TAGSET, spaces_end_rows=True)

    @classmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools:
        return grains.allowed_transitions(cls.options_of(recipe).count)

    def find(self, text: str, bounds: Records | None, weigh: bool) -> Iterable[Records]:
        if self._joins_lines and has_lines(text):
            excerpt = Excerpt(text, records_of(0, len(text)), join_lines=True)
            return map(excerpt.restore, self.find_in(excerpt, weigh))
        marks = protect(text)
        if self._forced:
            self._forced.force(text, marks)
        return decode_in_batches(self._decoder, Rows(text, marks), weigh)

    def find_in(self, excerpt: Excerpt, weigh: bool) -> Iterable[Records]:
        """Return the words within the rows of an excerpt, as offsets into its own text."""
        marks = excerpt.marks
        if self._forced:
            self._forced.force(excerpt.text, marks := marks.copy())
        return decode_in_batches(self._decoder, Rows(excerpt.text, marks, excerpt.bounds), weigh)

    def starts(self, text: str) -> Ints:
        """Return the offset of each word."""
        return view(self.records(text))["start"]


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
