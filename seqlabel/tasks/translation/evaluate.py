"""Scores a translator by BLEU and chrF."""

from collections.abc import Sequence

from seqlabel.corpus.fields import Naming
from seqlabel.corpus.predictions import PredictionFile, check_same_rows
from seqlabel.corpus.texts import Translated, read_translated
from seqlabel.metrics.bootstrap import Counts
from seqlabel.metrics.texts import bleu_counts, score_translations
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions, SpanPair
from seqlabel.tasks.translation.predict import TranslationPredictor


class TranslationEvaluator(Evaluator[TranslationPredictor]):
    main_scores = ("bleu",)
    accepts = ("fields",)
    has_spans = False

    def predict(self, gold: Sequence[Translated], weigh: bool = False) -> list[str]:
        return self.predictor.translate(each.text for each in gold)

    def tune(self, dev: Sequence[Translated]) -> dict[str, float]:
        """Score dev with greedy search, which is several times as quick as beam search."""
        found = self.predictor.translate((each.text for each in dev), 1)
        return self.measure(dev, found, ScoreOptions())

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Translated]) -> list[str]:
        """The file is a table like the gold, or has a translation a line."""
        if (lines := file.bare_answers(gold)) is not None:
            return lines
        corpus = read_translated(file.path, Naming(usual=file.fields), file.format, file.encoding)
        check_same_rows(gold, corpus.sentences, corpus.name)
        return [each.translation for each in corpus.sentences]

    @classmethod
    def measure(
        cls, gold: Sequence[Translated], answers: Sequence[str], options: ScoreOptions
    ) -> dict[str, float]:
        return score_translations([each.translation for each in gold], answers)

    @classmethod
    def pairs(cls, example: Translated, answer: str, options: ScoreOptions) -> list[SpanPair]:
        return [SpanPair.of_whole(example.text, example.line, example.translation, answer)]

    @classmethod
    def counts(
        cls, gold: Sequence[Translated], answers: Sequence[str], options: ScoreOptions
    ) -> Counts:
        return Counts.of("bleu", bleu_counts([each.translation for each in gold], answers))
