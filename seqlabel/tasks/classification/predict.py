"""Predicts one label for a whole text, with the probability of every label."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.errors import Inconsistent
from seqlabel.options import between, check_distinct
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.classification import Prediction
from seqlabel.tasks.whole.predict import PooledPredictor, TextOptions

MAX_LABELS = 2000


@dataclass(frozen=True)
class ClassificationOptions(TextOptions):
    labels: tuple[str, ...] = ()  # if none are given, those of the training data
    temperature: float = between(0.01, 100.0, default=1.0)  # divides the scores; set on dev

    def __post_init__(self) -> None:
        check_distinct(self.labels, MAX_LABELS)


class ClassificationPredictor(PooledPredictor):
    Options = ClassificationOptions
    call = command = "classify"
    network_path = ".pooled.Classifier"

    @classmethod
    def outputs(cls, recipe: Recipe, pieces: bytes) -> int:
        if not (labels := cls.options_of(recipe).labels):
            raise Inconsistent("its recipe lacks labels")
        return len(labels)

    def classify(self, texts: Iterable[str]) -> list[Prediction]:
        logs = log_softmax(self.vectors(texts) / self.options.temperature)
        order = np.argsort(-logs, kind="stable")
        shares = np.exp(np.take_along_axis(logs, order, 1))
        labels = np.array(self.options.labels, object)[order]
        return [
            Prediction(own[0], probabilities[0], dict(zip(own, probabilities, strict=True)))
            for own, probabilities in zip(labels.tolist(), shares.tolist(), strict=True)
        ]


def log_softmax(scores: Floats) -> Floats:
    logs: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return logs
