"""The one constrained decoder: from the scores of rows to the records of their spans.

Marks rule tags out before the best path is found, so no span is ever repaired. The kernel's
decoder and the NumPy one here give the same spans.
"""

from typing import TYPE_CHECKING

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Bools, Floats
from seqlabel.runtime.folded import FoldedScorer
from seqlabel.runtime.scorer import Scorer
from seqlabel.text.marks import JOIN
from seqlabel.text.protect import character_classes, settle
from seqlabel.text.records import Records, records_of
from seqlabel.text.rows import Layout, Rows
from seqlabel.text.tags import Tagset

if TYPE_CHECKING:
    from seqlabel.kernel import interface


class Decoder:
    def __init__(
        self, scorer: Scorer, tagset: Tagset, spaces_end_rows: bool, passes: range = range(1)
    ) -> None:
        """A scorer of words may score the tagset once for each of several grains. The grains
        `passes` are decoded in turn, and each keeps whole the words of the one before."""
        self.scorer, self.tagset, self.spaces_end_rows = scorer, tagset, spaces_end_rows
        self._tags = [[*range(len(tagset) * each, len(tagset) * (each + 1))] for each in passes]
        self._transitions = np.stack(
            [scorer.transitions[np.ix_([*tags, -1], [*tags, -1])] for tags in self._tags]
        )
        self._network = None
        if isinstance(scorer, FoldedScorer):
            self._network = scorer.network_for([tag for tags in self._tags for tag in tags])
        self._compiled = kernel.native and kernel.native.Decoder(
            self._transitions.reshape(-1, len(tagset) + 1),
            np.where(tagset.allowed_by_marks, 0, -np.inf).reshape(-1, len(tagset)),
            tagset.kinds,
            tagset.label_numbers,
            spaces_end_rows,
        )

    def decode(self, rows: Rows, weigh: bool) -> Records:
        """Return the spans of a batch, row by row. If `weigh`, they have probabilities."""
        weigh = bool(weigh and self.scorer.has_probabilities)
        compiled = self._compiled
        if compiled and self._network:  # scores and decodes each row while it is in the cache
            found = compiled.decode(
                self._network, rows.text, rows.marks, rows.bounds, rows.tokens, weigh
            )
            if found is not None:
                return found

        layout = rows.layout(self.spaces_end_rows)
        if not len(layout.starts):
            return b""
        scores = self.scorer.scores(rows.units(layout, self.scorer.data.normaliser))
        return self.decode_scores(scores, rows, layout, weigh)

    def decode_scores(self, scores: Floats, rows: Rows, layout: Layout, weigh: bool) -> Records:
        """Return the spans of the rows, given the scores of the units of their layout."""
        if (compiled := self._compiled) and len(self._tags) == 1:
            own = _of_tags(scores, self._tags[0])
            flat = np.ascontiguousarray(own.reshape(len(own), -1), np.float64)
            found = compiled.decode(flat, rows.text, rows.marks, rows.bounds, rows.tokens, weigh)
            if found is not None:
                return found
        return self._decode_in_numpy(scores, layout, weigh)

    def shortcut(self, technical: bool, longest_row: int) -> "interface.WordSplitter | None":
        """Return what marks and decodes a text in one call of the kernel, if anything can. On a
        title, the usual calls in Python would take as long as the network."""
        if not (
            kernel.native and self._compiled and self._network and self.scorer.has_probabilities
        ):
            return None
        return kernel.native.WordSplitter(
            character_classes(), settle, self._compiled, self._network, technical, longest_row
        )

    def _decode_in_numpy(self, scores: Floats, layout: Layout, weigh: bool) -> Records:
        from seqlabel.chain import Chain
        from seqlabel.chain.segments import best_segments

        marks = layout.marks
        for own_tags, transitions in zip(self._tags, self._transitions, strict=True):
            own = masked(_of_tags(scores, own_tags), self.tagset.allowed_tags(marks))
            chain = Chain(own, transitions, layout.lengths)
            firsts, stops, tags, probabilities = best_segments(chain, self.tagset.kinds, weigh)
            marks = np.full_like(marks, JOIN)
            marks[firsts] = layout.marks[firsts]
        return records_of(
            layout.starts[firsts],
            layout.ends[stops - 1],
            self.tagset.label_numbers[tags],
            layout.numbers[np.searchsorted(chain.offsets, firsts, "right") - 1],
            probabilities,
        )


def masked(scores: Floats, allowed: Bools) -> Floats:
    """Give minus infinity to the tags that `allowed` [unit, tag] rules out."""
    return np.where(allowed[:, None] if scores.ndim == 3 else allowed, scores, -np.inf)


def _of_tags(scores: Floats, tags: list[int]) -> Floats:
    if len(tags) == scores.shape[-1]:
        return scores
    return scores[:, tags] if scores.ndim == 2 else scores[:, [*tags, -1]][:, :, tags]
