"""Semantic roles. A sentence is tagged once to find its predicates, and then once for each."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from seqlabel.arrays import Floats, Ints, offsets_of
from seqlabel.errors import Inconsistent, OptionError, excerpt
from seqlabel.store.model_data import ModelData
from seqlabel.tasks.base.predict import PredictOptions
from seqlabel.tasks.roles.decoder import FrameDecoder
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.excerpt import Excerpt
from seqlabel.text.marks import JOIN
from seqlabel.text.records import Records, records_of, spans_of, view
from seqlabel.text.rows import Rows
from seqlabel.text.span import Frame, Span
from seqlabel.text.tags import PREDICATE

REACH = 200  # the units on each side of a predicate among which its arguments are sought


class RolePredictor(TaggingPredictor):
    """Its spans are those of each frame in turn: the predicate, and then its arguments."""

    needs_sentences = True
    network_path = ".roles.RoleLabeller"

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        if PREDICATE not in self.labels:
            raise Inconsistent("it has no label for predicates")

    def new_decoder(self, overrides: PredictOptions) -> FrameDecoder:
        return FrameDecoder(self.scorer, self.tagset)

    def find_in(self, rows: Rows, weigh: bool) -> Iterable[Records]:
        predicates = view(self.decode(rows, weigh))
        return (self.frames_at(rows, predicates["start"], predicates["score"] if weigh else None),)

    def frames(self, text: str, predicates: Sequence[int | str] | None) -> list[Frame]:
        if predicates is None:
            return frames_of(self.spans(text))
        whole = Excerpt(text, self.cutter.row_bounds(text, None), self.joins_lines)
        rows = self.cutter.rows(whole)
        layout = rows.layout()
        units = view(whole.restore(records_of(layout.starts, layout.ends)))
        places = units["start"].copy(), units["end"].copy()
        chosen = {unit for each in predicates for unit in _units_of(each, text, *places)}
        offsets = layout.starts[sorted(chosen)]
        found = self.frames_at(rows, offsets, np.ones(len(offsets)))
        return frames_of(spans_of(text, whole.restore(found), self.labels))

    def frames_at(self, rows: Rows, predicates: Ints, probabilities: Floats | None) -> Records:
        """Return the frames of the predicates at some offsets, with a row for each. Given how
        probable it is that each is a predicate, the spans have probabilities too."""
        if not len(predicates):
            return b""
        found = view(self.decode(predicate_rows(rows, predicates), probabilities is not None))
        found = found[np.lexsort([found["label"] != self.labels.index(PREDICATE), found["row"]])]
        if probabilities is not None:
            found["score"][found["label"] == self.labels.index(PREDICATE)] *= probabilities
        return found.tobytes()

    def decode_given(self, row: Rows, predicate: int | None) -> Records:
        if predicate is not None and row.text.strip():
            row = predicate_rows(row, np.array([predicate]))
        return self.decode(row)


def frames_of(spans: Sequence[Span]) -> list[Frame]:
    """Group the spans of a `RolePredictor` into frames."""
    heads = [index for index, span in enumerate(spans) if span.label == PREDICATE]
    pairs = zip(heads, [*heads[1:], len(spans)], strict=False)
    return [Frame(spans[head], tuple(spans[head + 1 : stop])) for head, stop in pairs]


def predicate_rows(rows: Rows, offsets: Ints) -> Rows:
    """Return a row for the predicate at each offset: the part of its sentence within reach. A
    predicate within a protected run is taken to begin where the run does."""
    starts, ends, marks, lengths, _ = rows.layout()
    heads = np.flatnonzero(marks != JOIN)
    units = heads[np.maximum(np.searchsorted(starts[heads], offsets, "right") - 1, 0)]
    edges = offsets_of(lengths)
    sentences = np.searchsorted(edges, units, "right")
    firsts = np.maximum(units - REACH, edges[sentences - 1])
    lasts = np.minimum(units + REACH, edges[sentences] - 1)
    return rows.within(records_of(starts[firsts], ends[lasts]), starts[units])


def _units_of(predicate: int | str, text: str, starts: Ints, ends: Ints) -> list[int]:
    """Return the unit at an offset, or the first of each run of units that spells a word."""
    found = []
    if not isinstance(predicate, str):
        if 0 <= predicate < len(text) and not text[predicate].isspace():
            found = [int(np.searchsorted(starts, predicate, "right")) - 1]
    elif predicate.strip():
        matches = re.finditer(f"(?={re.escape(predicate)})", text)
        offsets = np.array([match.start() for match in matches], np.int64)
        is_word = np.isin(offsets, starts) & np.isin(offsets + len(predicate), ends)
        found = np.searchsorted(starts, offsets[is_word]).tolist()
    if not found:
        shown = excerpt(predicate) if isinstance(predicate, str) else predicate
        raise OptionError(
            f"the predicate {shown} is no word of the text, as the model cuts it. Expected a word, "
            "or the offset of one of its characters."
        )
    return found
