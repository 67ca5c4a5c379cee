"""Scores labelled spans, as conlleval does."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, TypeVar

from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks.base.evaluate import Comparison, Evaluator, ScoreOptions, placed_spans
from seqlabel.tasks.rows import Row
from seqlabel.tasks.tagging.examples import gold_row
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.tags import Segment, bio_of

P = TypeVar("P", bound=TaggingPredictor)


class TaggingEvaluator(Evaluator[P]):
    accepts: ClassVar[tuple[str, ...]] = ("strict", "column")

    def rows(self, gold: Sequence[Labelled]) -> list[Row]:
        return [gold_row(self.predictor.cutter, sentence) for sentence in gold]

    def score(self, gold: Sequence[Labelled], options: ScoreOptions) -> dict[str, float]:
        """In strict mode, illegal gold spans do not count. The model's are always legal."""
        pairs, right, total = [], 0, 0
        decoded = self.predictor.decode(self.rows(gold))
        for sentence, (row, found) in zip(gold, decoded, strict=True):
            expected = counted(sentence, sentence.segments, bool(options.strict))
            placed = self.predictor.placed(row, found)
            pairs.append((expected, placed))
            tags = (bio_of(row.over(each), len(row)) for each in (sentence.segments, placed))
            right, total = right + sum(map(str.__eq__, *tags)), total + len(row)
        scores = score_segments(pairs)
        return overall(scores) | {"accuracy": 100 * right / max(total, 1)} | scores

    def tune(self, dev: Sequence[Labelled]) -> dict[str, float]:
        return overall(self.score(dev, ScoreOptions()))

    def compare(self, gold: Sequence[Labelled]) -> Iterator[Comparison]:
        for sentence, decoded in zip(gold, self.predictor.decode(self.rows(gold)), strict=True):
            text = sentence.text
            found = self.predictor.spans_from(text, [decoded])
            yield Comparison(text, sentence.line, placed_spans(text, sentence.segments), found)


def counted(sentence: Labelled, segments: Iterable[Segment], strict: bool) -> list[Segment]:
    return [each for each in segments if not (strict and each in sentence.illegal)]
