"""Scores parts of speech, over all words and over those out of vocabulary."""

from collections.abc import Sequence
from typing import Any

from seqlabel.corpus.labelled import Labelled
from seqlabel.metrics.spans import overall, score_segments
from seqlabel.tasks.base.evaluate import ScoreOptions
from seqlabel.tasks.pos.predict import PosPredictor
from seqlabel.tasks.tagging.evaluate import TaggedSentence, TaggingEvaluator
from seqlabel.text.span import Span


class PosEvaluator(TaggingEvaluator[PosPredictor]):
    main_scores = ("accuracy", "f1")
    accepts = ("vocabulary", "strict", "column")

    def predict(self, gold: Sequence[Labelled], weigh: bool = False) -> list[Any]:
        """A model of two tagsets answers in the gold's."""
        labels = [word.label for each in gold[:100] for word in each.segments]
        return TaggingEvaluator(self.predictor.fitting(labels)).predict(gold, weigh)

    @classmethod
    def measure(
        cls, gold: Sequence[Labelled], answers: Sequence[TaggedSentence], options: ScoreOptions
    ) -> dict[str, float]:
        """A system that is not given the gold words must find them too, and has no accuracy."""
        pairs = [(each.segments, own.segments) for each, own in zip(gold, answers, strict=True)]
        scores = score_segments(pairs)
        if any([*each.starts] != [*own.starts] for each, own in zip(gold, answers, strict=True)):
            return scores
        unseen = [
            word in found
            for sentence, found in zip(gold, ({*own} for _, own in pairs), strict=True)
            for token, word in zip(sentence.tokens, sentence.segments, strict=True)
            if options.vocabulary is not None and token not in options.vocabulary
        ]
        of_unseen = {"oov_accuracy": 100 * sum(unseen) / len(unseen)} if unseen else {}
        return {"accuracy": scores["recall"]} | of_unseen | overall(scores) | scores

    @classmethod
    def spell(cls, spans: Sequence[Span]) -> str:
        return " ".join(f"{span.text}/{span.label}" for span in spans)
