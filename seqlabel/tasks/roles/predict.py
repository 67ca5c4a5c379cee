"""Semantic roles. A sentence is tagged once to find its predicates, and then once for each."""

import bisect
import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from seqlabel.arrays import Bools, offsets_of
from seqlabel.errors import Inconsistent, OptionError, excerpt
from seqlabel.store.model_data import ModelData
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.rows import NO_PREDICATE, Row
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.span import Frame, Span
from seqlabel.text.tags import OUTSIDE, PREDICATE, Segment, Tagset

REACH = 200  # the units on each side of a predicate among which its arguments are sought


class RolePredictor(TaggingPredictor):
    needs_sentences = True

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        if PREDICATE not in self.options.labels:
            raise Inconsistent("it has no label for predicates")

    @classmethod
    def allowed_tags(cls, tagset: Tagset, rows: Sequence[Row]) -> Bools:
        """V begins at the predicate, and nowhere else. With no predicate, V is the only label."""
        lengths = np.array([len(row) for row in rows])
        predicates = np.array([row.predicate for row in rows])
        is_given = predicates != NO_PREDICATE
        is_predicate = np.array(tagset.labels) == PREDICATE
        opens = is_predicate & tagset.opens
        by_row = np.where(is_given[:, None], ~opens, is_predicate | (tagset.kinds == OUTSIDE))
        allowed = np.repeat(by_row, lengths, axis=0)
        if (unbroken := super().allowed_tags(tagset, rows)) is not None:
            allowed &= unbroken
        allowed[(offsets_of(lengths)[:-1] + predicates)[is_given]] = opens
        return allowed

    def spans_in(self, text: str, rows: Iterable[Row]) -> list[Span]:
        frames = self.frames_in(text, rows)
        return [span for frame in frames for span in (frame.predicate, *frame.arguments)]

    def frames(self, text: str, predicates: Sequence[int | str] | None) -> list[Frame]:
        rows = self.cutter.rows(text)
        if predicates is None:
            return self.frames_in(text, rows)
        listed = list(filter(None, rows))
        places = sorted({place for each in predicates for place in _places(text, listed, each)})
        return self.frames_at(text, ((listed[row], unit, 1.0) for row, unit in places))

    def frames_in(self, text: str, rows: Iterable[Row]) -> list[Frame]:
        found = self.decode(rows)
        return self.frames_at(text, ((row, s[0], s[3]) for row, own in found for s in own))

    def frames_at(
        self, text: str, predicates: Iterable[tuple[Row, int, float | None]]
    ) -> list[Frame]:
        """A predicate comes with the probability that it is one."""
        first, second = itertools.tee(predicates)
        decoded = self.decode(predicate_window(row, unit) for row, unit, _ in first)
        frames = []
        for (_, _, score), (row, found) in zip(second, decoded, strict=True):
            spans = self.spans_from(text, [(row, found)])
            own = next(span for span in spans if span.label == PREDICATE)
            if own.score is not None and score is not None:
                own = Span(own.start, own.end, own.text, own.label, own.score * score)
            frames.append(Frame(own, tuple(span for span in spans if span.label != PREDICATE)))
        return frames

    def _segments_for(self, row: Row, predicate: int | None) -> list[Segment]:
        if predicate is not None and row:
            row = predicate_window(row, unit_at(row, predicate))
        return super()._segments_for(row, None)


def unit_at(row: Row, offset: int) -> int:
    return max(bisect.bisect_right(row.starts, offset) - 1, 0)


def predicate_window(row: Row, predicate: int) -> Row:
    start = max(predicate - REACH, 0)
    own = row.part(start, predicate + REACH + 1)
    own.predicate = predicate - start
    return own


def _places(text: str, rows: Sequence[Row], predicate: int | str) -> list[tuple[int, int]]:
    """The rows and units of an offset, or of each place where some units spell a word."""
    offsets = []
    if isinstance(predicate, str):
        offset = text.find(predicate) if predicate.strip() else -1
        while offset >= 0:
            offsets.append(offset)
            offset = text.find(predicate, offset + 1)
    elif 0 <= predicate < len(text) and not text[predicate].isspace():
        offsets.append(predicate)
    places = []
    for offset in offsets:
        number = max(bisect.bisect_right(rows, offset, key=lambda row: row.starts[0]) - 1, 0)
        row, unit = rows[number], unit_at(rows[number], offset)
        if isinstance(predicate, str):
            last = unit_at(row, offset + len(predicate) - 1)
            if row.offsets(unit, last + 1) != (offset, offset + len(predicate)):
                continue
        places.append((number, unit))
    if not places:
        shown = excerpt(predicate) if isinstance(predicate, str) else predicate
        raise OptionError(
            f"the predicate {shown} is no word of the text, as the model cuts it. Expected a word, "
            "or the offset of one of its characters."
        )
    return places
