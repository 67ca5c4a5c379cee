"""Scores a classifier, and calibrates its probabilities on dev."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.corpus.texts import Classified
from seqlabel.metrics.texts import score_labels
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions
from seqlabel.tasks.classification.predict import ClassificationPredictor, log_softmax

_TEMPERATURES = np.geomspace(0.2, 5, 41).round(2).tolist()


class ClassificationEvaluator(Evaluator[ClassificationPredictor]):
    main_scores = ("accuracy",)
    accepts = ("fields",)

    def score(self, gold: Sequence[Classified], options: ScoreOptions) -> dict[str, Any]:
        return self._score(gold, self.predictor.vectors(each.text for each in gold))

    def tune(self, dev: Sequence[Classified]) -> dict[str, float]:
        """Smoothing leaves a network too unsure, and long training too sure. The temperature
        under which dev is likeliest mends both (Guo et al., 2017)."""
        scores = self.predictor.vectors(each.text for each in dev)
        numbers = {label: number for number, label in enumerate(self.predictor.options.labels)}
        # A starting model may not know every label.
        rows = [row for row, each in enumerate(dev) if each.label in numbers]
        gold = rows, [numbers[dev[row].label] for row in rows]
        best = max(_TEMPERATURES, key=lambda each: log_softmax(scores / each)[gold].sum())
        found = self._score(dev, scores)
        return {"accuracy": found["accuracy"], "macro_f1": found["macro_f1"], "temperature": best}

    def _score(self, gold: Sequence[Classified], scores: Floats) -> dict[str, Any]:
        found = [self.predictor.options.labels[number] for number in scores.argmax(1).tolist()]
        return score_labels([each.label for each in gold], found)
