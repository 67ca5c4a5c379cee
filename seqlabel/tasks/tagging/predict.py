"""What the tasks of labelled spans share. Each unit gets a tag, and the tags spell the spans."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seqlabel.arrays import Bools
from seqlabel.chain.segments import Found, best_segments
from seqlabel.errors import Inconsistent
from seqlabel.options import between, check_distinct, one_of
from seqlabel.runtime.tagger import NetworkTagger
from seqlabel.runtime.window import window_tagger
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.cutting import Cutter
from seqlabel.tasks.rows import Row, batches, units_of
from seqlabel.text import marks
from seqlabel.text.span import Span, spans_of
from seqlabel.text.tags import Segment, Tagset, bio_of

MAX_LABELS = 500

# A longer row is decoded a stretch at a time. Each goes on from the last span before its margin.
STRETCH, MARGIN = 1 << 12, 1 << 8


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
    overridable = ("user_words", "preferred_words", "split_lines", "tokenised")
    is_cut_by_segmenter = True
    needs_sentences: ClassVar[bool] = False  # even by character

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        unit = self.options.unit
        if unit == "auto" or not self.options.labels:
            raise Inconsistent("its recipe lacks a unit or labels")
        self.tagset = self.tagset_of(self.options)
        self.cutter = self.cutter_of(data.recipe, data.segmenter, overrides)
        network = self._in_torch(data, overrides.device)
        allowed = self.tagset.allowed_transitions
        self.tagger = NetworkTagger(network) if network else window_tagger(data, allowed, unit)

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

    @classmethod
    def allowed_tags(cls, tagset: Tagset, rows: Sequence[Row]) -> Bools | None:
        """[unit, tag], or None if all are. No span begins or ends within a protected run."""
        settled = b"".join([row.marks for row in rows])
        if marks.JOIN not in settled:
            return None
        joined = np.flatnonzero(np.frombuffer(settled, np.uint8) == marks.JOIN)
        allowed = np.ones((len(settled), len(tagset)), bool)
        allowed[joined] = ~tagset.opens
        allowed[joined - 1] &= ~tagset.closes
        return allowed

    def split(self, text: str) -> list[str]:
        return [span.text for span in self.spans(text)]

    def spans(self, text: str) -> list[Span]:
        return self.spans_in(text, self.cutter.rows(text))

    def spans_in(self, text: str, rows: Iterable[Row]) -> list[Span]:
        return self.spans_from(text, self.decode(rows))

    def tag(
        self, tokens: Sequence[str], predicate: int | None, columns: Mapping[int, Sequence[str]]
    ) -> list[str]:
        given = Row.of_given([token or " " for token in tokens])
        given.columns = columns
        row = self.cutter.given(given)
        start = None if predicate is None else given.starts[predicate]
        return self.tags_of(given.over(self._segments_for(row, start)), len(tokens))

    def tags_of(self, segments: Sequence[Segment], length: int) -> list[str]:
        return bio_of(segments, length)

    def _segments_for(self, row: Row, predicate: int | None) -> list[Segment]:
        """In characters, as is the predicate."""
        return [each for pair in self.decode([row]) for each in self.placed(*pair)]

    def decode(self, rows: Iterable[Row]) -> Iterator[tuple[Row, list[Found]]]:
        """Each row with its segments. Many go through the network at once."""
        for batch in batches(rows):
            if 0 < len(batch[0].units) <= STRETCH:
                yield from zip(batch, self._decode(batch), strict=True)
            else:
                yield batch[0], list(self._decode_in_stretches(batch[0]))

    def _decode(self, rows: Sequence[Row]) -> list[list[Found]]:
        tagger = self.tagger
        units = units_of(rows, tagger.data.normaliser)
        scores = tagger.scores(units)
        if (allowed := self.allowed_tags(self.tagset, rows)) is not None:
            scores = np.where(allowed[:, None] if scores.ndim == 3 else allowed, scores, -np.inf)
        return best_segments(
            scores, tagger.transitions, units.lengths, self.tagset.kinds, tagger.has_probabilities
        )

    def _decode_in_stretches(self, row: Row) -> Iterator[Found]:
        done = 0
        while done < len(row):
            limit = STRETCH - MARGIN if done + STRETCH < len(row) else STRETCH
            kept = [s for s in self._decode([row.part(done, done + STRETCH)])[0] if s[0] < limit]
            yield from ((done + first, done + stop, tag, p) for first, stop, tag, p in kept)
            done += max(limit, kept[-1][1] if kept else 0)

    def spans_from(self, text: str, decoded: Iterable[tuple[Row, Iterable[Found]]]) -> list[Span]:
        labels = self.tagset.labels
        fields = [
            (
                start := row.starts[first],
                end := row.starts[stop - 1] + len(row.units[stop - 1]),
                text[start:end],
                labels[tag],
                probability,
            )
            for row, found in decoded
            for first, stop, tag, probability in found
        ]
        return spans_of(*zip(*fields, strict=True)) if fields else []

    def placed(self, row: Row, found: Iterable[Found]) -> list[Segment]:
        labels = self.tagset.labels
        return [Segment(*row.offsets(first, stop), labels[tag]) for first, stop, tag, _ in found]
