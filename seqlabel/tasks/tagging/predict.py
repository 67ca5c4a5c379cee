"""What the tasks of labelled spans share. Each unit gets a tag, and the tags spell the spans."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from seqlabel.arrays import Bools
from seqlabel.errors import Inconsistent
from seqlabel.options import between, check_distinct, one_of
from seqlabel.runtime.batching import decode_in_batches
from seqlabel.runtime.decoder import Decoder
from seqlabel.store.model_data import NAME_LISTS, ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.base.scorers import scorer_for
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.cutting import Cutter
from seqlabel.text.excerpt import EXCERPT, Excerpt, excerpts, has_lines
from seqlabel.text.records import Records
from seqlabel.text.rows import Rows
from seqlabel.text.tags import Segment, Tagset, bio_of, over_units

if TYPE_CHECKING:
    from seqlabel.tasks.tagging.names import NameDecoder

MAX_LABELS = 500


@dataclass(frozen=True)
class TaggingOptions:
    unit: str = one_of(("auto", "char", "token"), default="auto")
    column: int = between(0, 1000, default=0)  # of a corpus's tags
    labels: tuple[str, ...] = ()  # training adds those of its corpora

    def __post_init__(self) -> None:
        check_distinct(self.labels, MAX_LABELS)


@dataclass(frozen=True)
class SpanOptions(TaggingOptions):
    scheme: str = one_of(("BIOES", "BIO"), default="BIOES")


class TaggingPredictor(SpanPredictor):
    Options: ClassVar[type] = SpanOptions
    overridable: ClassVar[tuple[str, ...]] = (
        "user_words",
        "preferred_words",
        "split_lines",
        "tokenised",
        "join_lines",
    )
    is_cut_by_segmenter = True
    needs_sentences: ClassVar[bool] = False  # even by character

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        unit = self.options.unit
        if unit == "auto" or not self.options.labels:
            raise Inconsistent("its recipe lacks a unit or labels")
        self.tagset = self.tagset_of(self.options)
        self.labels = self.tagset.labels
        self.cutter = self.cutter_of(data.recipe, data.segmenter, overrides)
        # A name or a role runs on over a wrapped line. A word does so only if the user says so.
        joins_lines = (
            not self.tagset.covers if overrides.join_lines is None else overrides.join_lines
        )
        self.joins_lines = joins_lines and not overrides.tokenised
        self.scorer = scorer_for(data, self.tagset.allowed_transitions, unit, overrides.device)
        self._decoder = self.new_decoder(overrides)

    @classmethod
    def tagset_of(cls, options: Any) -> Tagset:
        return Tagset(options.labels, options.scheme)

    @classmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools:
        return cls.tagset_of(cls.options_of(recipe)).allowed_transitions

    @classmethod
    def cutter_of(
        cls, recipe: Recipe, segmenter: ModelData | None, overrides: PredictOptions
    ) -> Cutter:
        unit = cls.options_of(recipe).unit
        by_line = unit == "char" and not cls.needs_sentences
        return Cutter(unit, recipe.segmenter, segmenter, overrides, by_line)

    def new_decoder(self, overrides: PredictOptions) -> Decoder:
        """Return the decoder, which also rules out what the task itself forbids."""
        return Decoder(self.scorer, self.tagset, spaces_end_rows=False)

    def find(self, text: str, bounds: Records | None, weigh: bool) -> Iterable[Records]:
        rows = self.with_whole_names(text, self.cutter.row_bounds(text, bounds))
        if len(text) <= EXCERPT and not has_lines(text):  # there is nothing to cut out or to join
            return self.find_in(self.cutter.rows(Excerpt(text, rows, False)), weigh)
        return (
            each.restore(part)
            for each in excerpts(text, rows, self.joins_lines)
            for part in self.find_in(self.rows(each), weigh)
        )

    def with_whole_names(self, text: str, bounds: Records) -> Records:
        """Return the bounds of rows, joined where one would end within a name that is forced."""
        return bounds

    def rows(self, excerpt: Excerpt) -> Rows:
        """Return the rows that the network reads of an excerpt."""
        return self.cutter.rows(excerpt)

    def find_in(self, rows: Rows, weigh: bool) -> Iterable[Records]:
        """Return the task's answer for some rows, in parts."""
        return decode_in_batches(self._decoder, rows, weigh)

    def decode(self, rows: Rows, weigh: bool = False) -> Records:
        """Return the spans that the network's best tags spell in some rows."""
        return b"".join(decode_in_batches(self._decoder, rows, weigh))

    def tag(
        self, tokens: Sequence[str], predicate: int | None, columns: Mapping[int, Sequence[str]]
    ) -> list[str]:
        row, places = self.cutter.row_of_tokens(tokens, columns)
        starts, ends = zip(*places, strict=True)
        found = self.decode_given(row, None if predicate is None else starts[predicate])
        return self.tags_of(over_units(self.segments(found), starts, ends), len(tokens))

    def decode_given(self, row: Rows, predicate: int | None) -> Records:
        """Return the spans of the row of `tag`. `predicate` is an offset into its text."""
        return self.decode(row)

    def tags_of(self, segments: Sequence[Segment], length: int) -> list[str]:
        return bio_of(segments, length)


class EntityPredictor(TaggingPredictor):
    overridable = (*TaggingPredictor.overridable, *NAME_LISTS)

    _names: "NameDecoder | None" = None

    @classmethod
    def cutter_of(
        cls, recipe: Recipe, segmenter: ModelData | None, overrides: PredictOptions
    ) -> Cutter:
        """A segmenter that cuts the model's tokens must cut at the ends of each forced name."""
        if overrides.entities and segmenter and cls.options_of(recipe).unit == "token":
            words = (*(overrides.user_words or ()), *overrides.entities)
            overrides = dataclasses.replace(overrides, user_words=words)
        return super().cutter_of(recipe, segmenter, overrides)

    def new_decoder(self, overrides: PredictOptions) -> Decoder:
        plain = super().new_decoder(overrides)
        if not (overrides.entities or overrides.preferred_entities):
            return plain
        from seqlabel.tasks.tagging.names import NameDecoder

        lists = overrides.entities or (), overrides.preferred_entities or ()
        self._names = NameDecoder(plain, *lists)
        self.labels = self._names.labels
        return self._names

    def with_whole_names(self, text: str, bounds: Records) -> Records:
        return self._names.with_whole_names(text, bounds) if self._names else bounds

    def rows(self, excerpt: Excerpt) -> Rows:
        if excerpt.is_joined and self.scorer.has_probabilities:
            from seqlabel.tasks.tagging.wraps import parted_rows

            parted = parted_rows(excerpt, lambda each: self.decode(self.cutter.rows(each), True))
            excerpt = excerpt.with_rows(self.with_whole_names(excerpt.text, parted))
        return self.cutter.rows(excerpt)
