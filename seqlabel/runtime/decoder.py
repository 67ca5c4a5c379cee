"""The one constrained decoder: from the scores of rows to the records of their spans.

Marks rule tags out before the best path is found, so no span is ever repaired. The kernel's
decoder and the NumPy one here give the same spans.
"""

import numpy as np

from seqlabel import kernel
from seqlabel.arrays import Floats
from seqlabel.runtime.folded import FoldedScorer
from seqlabel.runtime.scorer import Scorer
from seqlabel.text.records import Records, records_of
from seqlabel.text.rows import Layout, Rows
from seqlabel.text.tags import Tagset


class Decoder:
    def __init__(self, scorer: Scorer, tagset: Tagset, spaces_end_rows: bool) -> None:
        self.scorer, self.tagset, self.spaces_end_rows = scorer, tagset, spaces_end_rows
        self._network = scorer.network if isinstance(scorer, FoldedScorer) else None
        self._compiled = kernel.native and kernel.native.Decoder(
            np.ascontiguousarray(scorer.transitions),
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
        if compiled:
            flat = np.ascontiguousarray(scores.reshape(len(scores), -1), np.float64)
            found = compiled.decode(flat, rows.text, rows.marks, rows.bounds, rows.tokens, weigh)
            if found is not None:
                return found
        return self._decode_in_numpy(scores, layout, weigh)

    def _decode_in_numpy(self, scores: Floats, layout: Layout, weigh: bool) -> Records:
        from seqlabel.chain import Chain
        from seqlabel.chain.segments import best_segments

        allowed = self.tagset.allowed_tags(layout.marks)
        scores = np.where(allowed[:, None] if scores.ndim == 3 else allowed, scores, -np.inf)
        chain = Chain(scores, self.scorer.transitions, layout.lengths)
        firsts, stops, tags, probabilities = best_segments(chain, self.tagset.kinds, weigh)
        return records_of(
            layout.starts[firsts],
            layout.ends[stops - 1],
            self.tagset.label_numbers[tags],
            layout.numbers[np.searchsorted(chain.offsets, firsts, "right") - 1],
            probabilities,
        )
