"""Scores a translator by BLEU and chrF."""

from collections.abc import Sequence

from seqlabel.corpus.texts import Translated
from seqlabel.metrics.texts import score_translations
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions
from seqlabel.tasks.translation.predict import TranslationPredictor


class TranslationEvaluator(Evaluator[TranslationPredictor]):
    main_scores = ("bleu",)
    accepts = ("fields",)

    def score(self, gold: Sequence[Translated], options: ScoreOptions) -> dict[str, float]:
        return self._score(gold, beam=None)

    def tune(self, dev: Sequence[Translated]) -> dict[str, float]:
        """Score dev with greedy search, which is several times as quick as beam search."""
        return self._score(dev, beam=1)

    def _score(self, gold: Sequence[Translated], beam: int | None) -> dict[str, float]:
        found = self.predictor.translate((each.text for each in gold), beam)
        return score_translations([each.translation for each in gold], found)
