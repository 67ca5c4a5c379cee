"""Scores a classifier, and calibrates its probabilities on dev."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.predictions import PredictionFile, check_same_rows
from seqlabel.corpus.texts import Classified, label_of, read_classified
from seqlabel.errors import InputError, InputWarning, excerpt, suggest
from seqlabel.metrics.bootstrap import Counts
from seqlabel.metrics.texts import score_labels
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions, SpanPair
from seqlabel.tasks.classification.predict import ClassificationPredictor, log_softmax

_TEMPERATURES = np.geomspace(0.2, 5, 41).round(2).tolist()


class ClassificationEvaluator(Evaluator[ClassificationPredictor]):
    main_scores = ("accuracy",)
    accepts = ("fields",)
    has_spans = False

    def predict(self, gold: Sequence[Classified], weigh: bool = False) -> list[str]:
        return self._labels(self.predictor.vectors(each.text for each in gold))

    def tune(self, dev: Sequence[Classified]) -> dict[str, float]:
        """Smoothing leaves a network too unsure, and long training too sure. The temperature
        under which dev is likeliest mends both (Guo et al., 2017)."""
        scores = self.predictor.vectors(each.text for each in dev)
        numbers = {label: number for number, label in enumerate(self.predictor.options.labels)}
        # A starting model may not know every label.
        rows = [row for row, each in enumerate(dev) if each.label in numbers]
        gold = rows, [numbers[dev[row].label] for row in rows]
        best = max(_TEMPERATURES, key=lambda each: log_softmax(scores / each)[gold].sum())
        found = self.measure(dev, self._labels(scores), ScoreOptions())
        return {"accuracy": found["accuracy"], "macro_f1": found["macro_f1"], "temperature": best}

    def _labels(self, scores: Floats) -> list[str]:
        return [self.predictor.options.labels[number] for number in scores.argmax(1).tolist()]

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Classified]) -> list[str]:
        """The file is a table like the gold, or has a label a line, perhaps with probabilities."""
        known = {each.label for each in gold}
        if (lines := file.bare_answers(gold)) is not None:
            labels = [label_of(line.partition("\t")[0]) for line in lines]
        else:
            corpus = read_classified(
                file.path, Naming(usual=file.fields), file.format, file.encoding, known
            )
            check_same_rows(gold, corpus.sentences, corpus.name)
            labels = [each.label for each in corpus.sentences]
        if strange := [each for each in labels if each not in known]:
            example, remedy = excerpt(strange[0]), suggest(strange[0], known)
            if len(strange) == len(labels):
                raise InputError(
                    f"{file.name}: none of its labels, such as {example}, is in the gold. {remedy}"
                )
            found = f"{len(strange):,} answer(s), such as {example}, are no label of the gold"
            message = f"{file.name}: {found}, and count as wrong. {remedy}"
            warnings.warn(message, InputWarning, stacklevel=2)
        return labels

    @classmethod
    def measure(
        cls, gold: Sequence[Classified], answers: Sequence[str], options: ScoreOptions
    ) -> dict[str, Any]:
        return score_labels([each.label for each in gold], answers)

    @classmethod
    def pairs(cls, example: Classified, answer: str, options: ScoreOptions) -> list[SpanPair]:
        return [SpanPair.of_whole(example.text, example.line, example.label, answer)]

    @classmethod
    def counts(
        cls, gold: Sequence[Classified], answers: Sequence[str], options: ScoreOptions
    ) -> Counts:
        pairs = zip(gold, answers, strict=True)
        return Counts.of("accuracy", ((each.label == label, 1) for each, label in pairs))
