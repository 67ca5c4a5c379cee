"""Decodes frames: V begins at the predicate alone, and a core role occurs at most once."""

import re
from collections import Counter

import numpy as np

from seqlabel.arrays import Bools, Floats
from seqlabel.runtime.decoder import Decoder, masked
from seqlabel.runtime.scorer import Scorer
from seqlabel.text.records import Records, records_of, view
from seqlabel.text.rows import NO_PREDICATE, Layout, Rows
from seqlabel.text.tags import OUTSIDE, PREDICATE, Tagset
from seqlabel.text.units import Units

# A continuation or a reference, such as C-ARG1 or R-ARG0, has a label of its own and may recur.
_CORE = re.compile("(?:A|ARG)[0-5A]", re.IGNORECASE)


class FrameDecoder(Decoder):
    def __init__(self, scorer: Scorer, tagset: Tagset) -> None:
        super().__init__(_PredicateScorer(scorer, tagset), tagset, spaces_end_rows=False)
        self._is_core = np.array([bool(_CORE.fullmatch(label)) for label in tagset.labels])
        opens_core = tagset.opens & self._is_core[tagset.label_numbers]
        self._groups = np.where(opens_core, tagset.label_numbers + 1, 0)

    def decode_scores(self, scores: Floats, rows: Rows, layout: Layout, weigh: bool) -> Records:
        """Find each row's best path with no limit, and search again where it repeats a role."""
        found = super().decode_scores(scores, rows, layout, weigh)
        spans = view(found)
        core = spans[["row", "label"]][self._is_core[spans["label"]]].tolist()
        if len(set(core)) == len(core):
            return found
        again = sorted({row for (row, _), count in Counter(core).items() if count > 1})
        redone = [self._with_roles_once(scores, layout, row, weigh) for row in again]
        spans = view(b"".join([spans[~np.isin(spans["row"], again)].tobytes(), *redone]))
        return spans[np.argsort(spans["row"], kind="stable")].tobytes()

    def _with_roles_once(self, scores: Floats, layout: Layout, row: int, weigh: bool) -> Records:
        from seqlabel.chain import Chain
        from seqlabel.chain.once import viterbi_once
        from seqlabel.chain.segments import best_segments

        index = np.searchsorted(layout.numbers, row)
        own = slice(start := layout.lengths[:index].sum(), start + layout.lengths[index])
        allowed = self.tagset.allowed_tags(layout.marks[own])
        chain = Chain(masked(scores[own], allowed), self.scorer.transitions)
        path = viterbi_once(chain, self._groups)
        firsts, stops, tags, probabilities = best_segments(chain, self.tagset.kinds, weigh, path)
        starts, ends = layout.starts[own][firsts], layout.ends[own][stops - 1]
        return records_of(starts, ends, self.tagset.label_numbers[tags], row, probabilities)


def allowed_by_predicates(tagset: Tagset, units: Units) -> Bools:
    """Return [unit, tag]. V begins at a row's predicate, and nowhere else. In a row that has no
    predicate, V is the only label."""
    predicates = units.predicates
    if predicates is None:
        predicates = np.full(len(units.lengths), NO_PREDICATE)
    is_given, is_outside = predicates != NO_PREDICATE, tagset.kinds == OUTSIDE
    is_predicate = (tagset.label_numbers == tagset.labels.index(PREDICATE)) & ~is_outside
    opens = is_predicate & tagset.opens
    allowed = np.repeat(
        np.where(is_given[:, None], ~opens, is_predicate | is_outside), units.lengths, 0
    )
    allowed[(units.offsets[:-1] + predicates)[is_given]] = opens
    return allowed


class _PredicateScorer:
    """Gives minus infinity to the tags that `allowed_by_predicates` rules out."""

    def __init__(self, scorer: Scorer, tagset: Tagset) -> None:
        self._scorer, self._tagset = scorer, tagset
        self.data, self.transitions = scorer.data, scorer.transitions
        self.has_probabilities = scorer.has_probabilities

    def scores(self, units: Units) -> Floats:
        return masked(self._scorer.scores(units), allowed_by_predicates(self._tagset, units))
