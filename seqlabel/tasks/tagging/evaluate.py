"""Scores labelled spans, as conlleval does."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

from seqlabel.corpus.labelled import Labelled
from seqlabel.corpus.predictions import Alignment, PredictionFile
from seqlabel.corpus.spans import layers_of
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks import TASKS
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions, SpanPair, placed_spans, segment_of
from seqlabel.tasks.tagging.gold import GoldRows
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.records import spans_of
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment, bio_of, over_units

P = TypeVar("P", bound=TaggingPredictor)


class TaggedSentence(NamedTuple):
    """The spans that a system finds in a sentence, and the bounds of the units that it tags."""

    spans: list[Span]
    starts: Sequence[int]
    ends: Sequence[int]

    @property
    def segments(self) -> list[Segment]:
        return [*map(segment_of, self.spans)]


class TaggingEvaluator(Evaluator[P]):
    accepts: ClassVar[tuple[str, ...]] = ("strict", "column")

    def rows(self, gold: Sequence[Labelled]) -> GoldRows:
        return GoldRows.of(self.predictor.cutter, gold, cut_at_spans=False)

    def predict(self, gold: Sequence[Labelled], weigh: bool = False) -> list[Any]:
        rows = self.rows(gold)
        decoded = rows.by_row(self.predictor.decode(rows.rows, weigh=weigh))
        return [
            TaggedSentence(spans_of(sentence.text, records, self.predictor.labels), *units)
            for sentence, records, units in zip(gold, decoded, rows.units(), strict=True)
        ]

    def tune(self, dev: Sequence[Labelled]) -> dict[str, float]:
        return overall(self.score(dev, ScoreOptions()))

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Labelled]) -> list[Any]:
        """The units are the file's tokens, or where it has none the characters."""
        read = functools.partial(
            TASKS[file.task].examples.read, file.path, file.format, file.encoding
        )
        corpus = read({})
        if file.column and corpus.format == "conllu":  # whose columns mean the same in every file
            corpus = read({"column": file.column})
        found = corpus.sentences
        alignment = Alignment(gold, found, corpus.name)
        spans = alignment.moved(counted(each, each.segments, file.strict) for each in found)
        units = alignment.moved(map(_units_of, found))
        return [
            TaggedSentence(
                placed_spans(sentence.text, own), [u.start for u in bounds], [u.end for u in bounds]
            )
            for sentence, own, bounds in zip(gold, spans, units, strict=True)
        ]

    @classmethod
    def measure(
        cls, gold: Sequence[Labelled], answers: Sequence[Any], options: ScoreOptions
    ) -> dict[str, float]:
        """In strict mode, illegal gold spans do not count. A model's are always legal."""
        pairs, right, total = [], 0, 0
        for sentence, answer in zip(gold, answers, strict=True):
            found, starts, ends = answer.segments, answer.starts, answer.ends
            pairs.append((counted(sentence, sentence.segments, options.strict), found))
            both = (over_units(each, starts, ends) for each in (sentence.segments, found))
            right += sum(map(str.__eq__, *(bio_of(each, len(starts)) for each in both)))
            total += len(starts)
        scores = score_segments(pairs)
        return overall(scores) | {"accuracy": 100 * right / max(total, 1)} | scores

    @classmethod
    def pairs(cls, example: Labelled, answer: Any, options: ScoreOptions) -> list[SpanPair]:
        gold = placed_spans(example.text, counted(example, example.segments, options.strict))
        return [SpanPair(example.text, example.line, gold, answer.spans)]

    @classmethod
    def span_texts(cls, example: Labelled) -> list[str]:
        return [example.text[each.start : each.end] for own in layers_of(example) for each in own]


def counted(sentence: Labelled, segments: Iterable[Segment], strict: bool | None) -> list[Segment]:
    return [each for each in segments if not (strict and each in sentence.illegal)]


def _units_of(sentence: Labelled) -> list[Segment]:
    units = (
        zip(sentence.starts, sentence.tokens, strict=True)
        if sentence.tokens
        else enumerate(sentence.text)
    )
    return [Segment(start, start + len(unit), "") for start, unit in units if unit.strip()]
