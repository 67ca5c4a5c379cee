"""Scores semantic roles, with the gold predicates and with the model's own."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks.base.evaluate import Comparison, ScoreOptions, placed_spans
from seqlabel.tasks.roles.examples import predicates_of, proposition_rows
from seqlabel.tasks.roles.predict import RolePredictor, predicate_rows
from seqlabel.tasks.tagging.evaluate import TaggingEvaluator, counted
from seqlabel.tasks.tagging.gold import GoldRows
from seqlabel.text.records import spans_of, view
from seqlabel.text.tags import PREDICATE, Segment

Arguments = dict[int, list[Segment]]  # by the offset of their predicate in the joined text

_UNSCORED = (PREDICATE, f"C-{PREDICATE}")


class RoleEvaluator(TaggingEvaluator[RolePredictor]):
    def score(self, gold: Sequence[Labelled], options: ScoreOptions) -> dict[str, float]:
        """Score the arguments of the gold predicates, and then of those that the model finds."""
        rows = self.rows(gold)
        expected = _gold_arguments(rows, gold, bool(options.strict))
        found = view(self.predictor.decode(rows.rows))["start"].tolist()
        scores = self._score(rows, expected, list(expected))
        more = {
            "predicate_f1": score_segments([(_as_segments(expected), _as_segments(found))])["f1"],
            "found_f1": self._score(rows, expected, found)["f1"],
        }
        return overall(scores) | more | scores

    def tune(self, dev: Sequence[Labelled]) -> dict[str, float]:
        rows = self.rows(dev)
        expected = _gold_arguments(rows, dev, strict=False)
        return overall(self._score(rows, expected, list(expected)))

    def _score(
        self, rows: GoldRows, expected: Arguments, predicates: list[int]
    ) -> dict[str, float]:
        """An argument is right only for the right predicate."""
        found = dict(zip(predicates, self.found(_frame_rows(rows, predicates)), strict=True))
        return score_segments(
            (expected.get(key, []), _scored(found.get(key, [])))
            for key in expected.keys() | found.keys()
        )

    def compare(self, gold: Sequence[Labelled]) -> Iterator[Comparison]:
        """Compare the arguments of each gold predicate."""
        rows = self.rows(gold)
        expected = _gold_arguments(rows, gold, strict=False)
        frames = _frame_rows(rows, list(expected))
        decoded = frames.by_row(self.predictor.decode(frames.rows, weigh=True))
        numbers = np.searchsorted(rows.origins, frames.origins).tolist()
        for number, arguments, records in zip(numbers, expected.values(), decoded, strict=True):
            text, line = gold[number].text, gold[number].line
            spans = spans_of(text, records, self.predictor.labels)
            found = [span for span in spans if span.label not in _UNSCORED]
            predicate = next(span for span in spans if span.label == PREDICATE)
            yield Comparison(text, line, placed_spans(text, arguments), found, predicate)


def _gold_arguments(rows: GoldRows, gold: Sequence[Labelled], strict: bool) -> Arguments:
    offsets = iter(predicates_of(proposition_rows(rows, gold)).tolist())
    expected: Arguments = {}
    for sentence in gold:
        for _, arguments in sentence.propositions:
            expected.setdefault(next(offsets), []).extend(
                _scored(counted(sentence, arguments, strict))
            )
    return expected


def _frame_rows(rows: GoldRows, predicates: list[int]) -> GoldRows:
    offsets = np.array(predicates, np.int64)
    origins = rows.origins[np.searchsorted(rows.origins, offsets, "right") - 1]
    return GoldRows(predicate_rows(rows.rows, offsets), origins)


def _scored(segments: Iterable[Segment]) -> list[Segment]:
    return [each for each in segments if each.label not in _UNSCORED]


def _as_segments(predicates: Iterable[int]) -> list[Segment]:
    return [Segment(offset, offset + 1, PREDICATE) for offset in predicates]
