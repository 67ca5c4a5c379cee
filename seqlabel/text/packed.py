"""Spans as arrays, which go between processes for a fraction of what it costs to pickle objects."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.text.span import Span, spans_of


class Columns(NamedTuple):
    """The fields of some spans, but for their text."""

    starts: Ints
    ends: Ints
    labels: list[str]
    scores: Floats  # NaN where there is none

    @classmethod
    def of(cls, spans: Sequence[Span]) -> "Columns":
        return cls(
            np.array([span.start for span in spans], np.int64),
            np.array([span.end for span in spans], np.int64),
            [span.label for span in spans],
            np.array([span.score for span in spans], np.float64),
        )

    @classmethod
    def joined(cls, parts: Iterable["Columns"]) -> "Columns":
        starts, ends, labels, scores = zip(cls.of([]), *parts, strict=True)
        every_label = list(itertools.chain.from_iterable(labels))
        return cls(
            np.concatenate(starts), np.concatenate(ends), every_label, np.concatenate(scores)
        )

    def lists(self) -> tuple[list[int], list[int], list[str], list[float | None]]:
        scores = self.scores.tolist()
        for index in np.isnan(self.scores).nonzero()[0].tolist():
            scores[index] = None
        return self.starts.tolist(), self.ends.tolist(), self.labels, scores


class Packed:
    """The spans of several texts. `parts` has the columns of each, in any number of pieces."""

    def __init__(self, texts: list[str], parts: Sequence[Sequence[Columns]]) -> None:
        self._texts = texts
        self._counts = [sum(len(part.labels) for part in own) for own in parts]
        self._columns = Columns.joined(itertools.chain.from_iterable(parts))

    def __iter__(self) -> Iterator[list[Span]]:
        # A text at a time: to make all the objects at once is slower, as they outgrow the cache.
        bounds = itertools.pairwise(itertools.accumulate(self._counts, initial=0))
        for text, (first, last) in zip(self._texts, bounds, strict=True):
            own = Columns._make(column[first:last] for column in self._columns)
            starts, ends, labels, scores = own.lists()
            pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
            yield spans_of(starts, ends, pieces, labels, scores)
