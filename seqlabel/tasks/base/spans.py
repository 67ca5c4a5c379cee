"""What the tasks that find spans in a text have in common.

A task says only how to `find` the records of a text's spans. Every way of asking for them, as
strings, `Span`s, a table or tags, goes through that one method.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from seqlabel.arrays import Bools, offsets_of
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import Predictor
from seqlabel.text.batch import joined, text_batches
from seqlabel.text.records import Records, spans_of, strings_of, view
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment, bio_of, over_units

if TYPE_CHECKING:
    from seqlabel.runtime.table import SpanTable

BATCH = 1 << 14  # the characters of short texts that share a call


class SpanPredictor(Predictor):
    command: ClassVar[str] = "tag"
    joiner: ClassVar[str] = " "  # between given tokens

    labels: tuple[str, ...]  # the names that the records' labels index

    @classmethod
    @abstractmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools: ...

    @classmethod
    def outputs(cls, recipe: Recipe, pieces: bytes) -> Bools:
        return cls.allowed_transitions(recipe)

    @abstractmethod
    def find(self, text: str, bounds: Records | None, weigh: bool) -> Iterable[Records]:
        """Return the spans of a text in order, in parts that are worked out as they are needed.

        Args:
            bounds: where `text` is a batch, those of its texts, as `text.batch.joined` gives them.
            weigh: whether the spans need their probabilities.
        """

    def records(self, text: str, bounds: Records | None = None, weigh: bool = False) -> Records:
        """Return all that `find` does, in one piece."""
        return b"".join(self.find(text, bounds, weigh))

    def split(self, text: str) -> list[str]:
        strings: list[str] = []
        for part in self.find(text, None, False):
            strings += strings_of(text, part)
        return strings

    def spans(self, text: str) -> list[Span]:
        return spans_of(text, self.records(text, None, True), self.labels)

    def table(self, texts: Sequence[str], weigh: bool) -> "SpanTable":
        from seqlabel.runtime.table import SpanTable

        parts, done = [_columns(b"", b"", 0)], 0
        for batch in text_batches(texts, BATCH):
            text, bounds = joined(batch)
            parts.append(_columns(self.records(text, bounds, weigh), bounds, done))
            done += len(batch)
        row, start, end, label, score = map(np.concatenate, zip(*parts, strict=True))
        return SpanTable(row, start, end, label, score, self.labels, texts)

    def tag(
        self, tokens: Sequence[str], predicate: int | None, columns: Mapping[int, Sequence[str]]
    ) -> list[str]:
        """See `Model.tag`. A token belongs to the first span that touches it."""
        sizes = np.fromiter(map(len, tokens), np.int64, len(tokens))
        starts = offsets_of(sizes + len(self.joiner))[:-1]
        segments = self.segments(self.records(self.joiner.join(tokens)))
        return bio_of(over_units(segments, starts.tolist(), (starts + sizes).tolist()), len(tokens))

    def segments(self, records: Records) -> list[Segment]:
        """Return the offsets and the label of each record."""
        fields = view(records).tolist()
        return [Segment(start, end, self.labels[label]) for start, end, label, _, _ in fields]

    def split_lazily(self, text: str) -> Iterator[list[str]]:
        """Yield the texts of the spans, in lists that are not empty."""
        return (strings_of(text, part) for part in self.find(text, None, False) if part)

    def spans_lazily(self, text: str) -> Iterator[list[Span]]:
        """Yield the spans, in lists that are not empty."""
        return (spans_of(text, part, self.labels) for part in self.find(text, None, True) if part)


def _columns(records: Records, bounds: Records, first_row: int) -> tuple[NDArray[Any], ...]:
    """Return the columns of a `SpanTable` for a batch, while its records are in the cache."""
    spans, origins = view(records), view(bounds)["start"]
    counts = np.diff(np.searchsorted(spans["start"], origins), append=len(spans))
    rows = np.arange(first_row, first_row + len(origins), dtype=np.int32).repeat(counts)
    offsets = origins.repeat(counts)
    starts, ends = spans["start"] - offsets, spans["end"] - offsets
    return rows, starts, ends, spans["label"].copy(), spans["score"].copy()
