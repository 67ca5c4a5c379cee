"""Scores labelled spans, as conlleval does."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, TypeVar

from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks.base.evaluate import Comparison, Evaluator, ScoreOptions, placed_spans
from seqlabel.tasks.tagging.gold import GoldRows
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.records import spans_of
from seqlabel.text.tags import Segment, bio_of, over_units

P = TypeVar("P", bound=TaggingPredictor)


class TaggingEvaluator(Evaluator[P]):
    accepts: ClassVar[tuple[str, ...]] = ("strict", "column")

    def rows(self, gold: Sequence[Labelled]) -> GoldRows:
        return GoldRows.of(self.predictor.cutter, gold, cut_at_spans=False)

    def found(self, gold: GoldRows) -> list[list[Segment]]:
        """Return the spans that the model finds in each row."""
        return list(map(self.predictor.segments, gold.by_row(self.predictor.decode(gold.rows))))

    def score(self, gold: Sequence[Labelled], options: ScoreOptions) -> dict[str, float]:
        """In strict mode, illegal gold spans do not count. The model's are always legal."""
        pairs, right, total, rows = [], 0, 0, self.rows(gold)
        for sentence, found, (starts, ends) in zip(
            gold, self.found(rows), rows.units(), strict=True
        ):
            pairs.append((counted(sentence, sentence.segments, bool(options.strict)), found))
            both = (over_units(each, starts, ends) for each in (sentence.segments, found))
            right += sum(map(str.__eq__, *(bio_of(each, len(starts)) for each in both)))
            total += len(starts)
        scores = score_segments(pairs)
        return overall(scores) | {"accuracy": 100 * right / max(total, 1)} | scores

    def tune(self, dev: Sequence[Labelled]) -> dict[str, float]:
        return overall(self.score(dev, ScoreOptions()))

    def compare(self, gold: Sequence[Labelled]) -> Iterator[Comparison]:
        rows = self.rows(gold)
        decoded = rows.by_row(self.predictor.decode(rows.rows, weigh=True))
        for sentence, records in zip(gold, decoded, strict=True):
            text = sentence.text
            found = spans_of(text, records, self.predictor.labels)
            yield Comparison(text, sentence.line, placed_spans(text, sentence.segments), found)


def counted(sentence: Labelled, segments: Iterable[Segment], strict: bool) -> list[Segment]:
    return [each for each in segments if not (strict and each in sentence.illegal)]
