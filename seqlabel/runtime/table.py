"""The spans of many texts, as columns."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.errors import MissingExtraError
from seqlabel.text.records import RECORD, Records, records_of, spans_of, strings_of
from seqlabel.text.span import Span

if TYPE_CHECKING:
    import pandas
    import pyarrow


@dataclass(frozen=True, eq=False)
class SpanTable:
    """The result of `Model.table`: NumPy arrays with an entry for each span.

    Attributes:
        row: the index in `texts` of the span's text. The rows are in ascending order.
        start: the offset of the span's first character in that text.
        end: the offset just past its last character.
        label: an index into `labels`, the names of all the model's labels.
        score: the span's probability, or NaN where there is none.
    """

    row: Ints
    start: Ints
    end: Ints
    label: Ints
    score: Floats
    labels: tuple[str, ...]
    texts: Sequence[str] = field(repr=False)

    def __len__(self) -> int:
        return len(self.row)

    def spans(self) -> Iterator[list[Span]]:
        """Yield the spans of each text, as `Model.spans` returns them."""
        return (spans_of(text, records, self.labels) for text, records in self._by_text())

    def strings(self) -> Iterator[list[str]]:
        """Yield the spans of each text as strings, as `Model.split` returns them."""
        return itertools.starmap(strings_of, self._by_text())

    def to_pandas(self) -> "pandas.DataFrame":
        """Return a data frame with the columns row, start, end, text, label and score."""
        try:
            import pandas
        except ImportError as error:
            raise MissingExtraError.of("pandas", "tables") from error
        labels = pandas.Categorical.from_codes(self.label, list(self.labels))
        columns = self._columns(label=labels)  # pandas' own type of strings refuses a surrogate
        return pandas.DataFrame(columns | {"text": pandas.Series(columns["text"], dtype=object)})

    def to_arrow(self) -> "pyarrow.Table":
        """Return an Arrow table with the columns of `to_pandas`. A missing score is null.
        A lone surrogate, which Arrow cannot hold, is written with a backslash."""
        try:
            import pyarrow
        except ImportError as error:
            raise MissingExtraError.of("pyarrow", "tables") from error
        columns = self._columns(
            label=pyarrow.DictionaryArray.from_arrays(self.label, self.labels),
            score=pyarrow.array(self.score, mask=np.isnan(self.score)),
        )
        encoded = [text.encode(errors="backslashreplace") for text in columns["text"]]
        return pyarrow.table(columns | {"text": pyarrow.array(encoded, pyarrow.string())})

    def _columns(self, **replaced: Any) -> dict[str, Any]:
        text = list(itertools.chain.from_iterable(self.strings()))
        places = {"row": self.row, "start": self.start, "end": self.end}
        return places | {"text": text, "label": self.label, "score": self.score} | replaced

    def _by_text(self) -> Iterator[tuple[str, Records]]:
        records = records_of(self.start, self.end, self.label, scores=self.score)
        cuts = np.searchsorted(self.row, np.arange(len(self.texts) + 1)) * RECORD.itemsize
        pairs = zip(self.texts, itertools.pairwise(cuts.tolist()), strict=True)
        return ((text, records[first:stop]) for text, (first, stop) in pairs)
