"""Scores semantic roles, with the gold predicates and with the model's own."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks.base.evaluate import Comparison, ScoreOptions, placed_spans
from seqlabel.tasks.roles.predict import RolePredictor, predicate_window, unit_at
from seqlabel.tasks.rows import Row
from seqlabel.tasks.tagging.evaluate import TaggingEvaluator, counted
from seqlabel.text.tags import PREDICATE, Segment

_UNSCORED = (PREDICATE, f"C-{PREDICATE}")


class RoleEvaluator(TaggingEvaluator[RolePredictor]):
    def score(self, gold: Sequence[Labelled], options: ScoreOptions) -> dict[str, float]:
        """With the gold predicates, and then with those that the model finds."""
        rows, strict = self.rows(gold), bool(options.strict)
        given = [_predicates(*pair) for pair in zip(gold, rows, strict=True)]
        found = [[each[0] for each in own] for _, own in self.predictor.decode(rows)]
        scores = self._score(gold, rows, given, strict)
        pairs = zip(map(_as_segments, given), map(_as_segments, found), strict=True)
        more = {
            "predicate_f1": score_segments(pairs)["f1"],
            "found_f1": self._score(gold, rows, found, strict)["f1"],
        }
        return overall(scores) | more | scores

    def tune(self, dev: Sequence[Labelled]) -> dict[str, float]:
        rows = self.rows(dev)
        given = [_predicates(*pair) for pair in zip(dev, rows, strict=True)]
        return overall(self._score(dev, rows, given, False))

    def _score(
        self, gold: Sequence[Labelled], rows: list[Row], predicates: list[list[int]], strict: bool
    ) -> dict[str, float]:
        """An argument is right only for the right predicate."""
        keys = [(number, unit) for number, own in enumerate(predicates) for unit in own]
        decoded = self.predictor.decode(
            predicate_window(rows[number], unit) for number, unit in keys
        )
        found = dict(zip(keys, itertools.starmap(self.predictor.placed, decoded), strict=True))
        expected: dict[tuple[int, int], list[Segment]] = {}
        for number, (sentence, row) in enumerate(zip(gold, rows, strict=True)):
            for predicate, arguments in sentence.propositions:
                key = number, unit_at(row, predicate.start)
                expected.setdefault(key, []).extend(counted(sentence, arguments, strict))
        return score_segments(
            (_scored(expected.get(key, [])), _scored(found.get(key, [])))
            for key in expected.keys() | found.keys()
        )

    def compare(self, gold: Sequence[Labelled]) -> Iterator[Comparison]:
        """Compare the arguments of each gold predicate."""
        for sentence, row in zip(gold, self.rows(gold), strict=True):
            text = sentence.text
            by_unit: dict[int, list[Segment]] = {}
            for predicate, arguments in sentence.propositions:
                by_unit.setdefault(row.over([predicate])[0].start, []).extend(_scored(arguments))
            frames = self.predictor.frames_at(text, ((row, unit, None) for unit in by_unit))
            for segments, frame in zip(by_unit.values(), frames, strict=True):
                expected = placed_spans(text, segments)
                found = [span for span in frame.arguments if span.label not in _UNSCORED]
                yield Comparison(text, sentence.line, expected, found, frame.predicate)


def _scored(segments: Iterable[Segment]) -> list[Segment]:
    return [each for each in segments if each.label not in _UNSCORED]


def _as_segments(predicates: Iterable[int]) -> list[Segment]:
    return [Segment(unit, unit + 1, PREDICATE) for unit in predicates]


def _predicates(sentence: Labelled, row: Row) -> list[int]:
    return sorted({unit_at(row, each.predicate.start) for each in sentence.propositions})
