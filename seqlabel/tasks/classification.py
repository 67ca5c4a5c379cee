"""One label for a whole text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.corpus.check_texts import check_classified
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.texts import Classified, read_classified
from seqlabel.errors import InputError, excerpt, suggest
from seqlabel.metrics.texts import score_labels
from seqlabel.options import between, check_distinct
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.gold import ClassifiedTexts
from seqlabel.tasks.whole import PooledText, TextOptions

MAX_LABELS = 2000

_TEMPERATURES = np.geomspace(0.2, 5, 41).round(2).tolist()


@dataclass(frozen=True, slots=True)
class Prediction:
    """The likeliest label of a text, with its probability; and those of all, the highest first."""

    label: str
    score: float
    probabilities: dict[str, float]


@dataclass(frozen=True)
class ClassificationOptions(TextOptions):
    labels: tuple[str, ...] = ()  # if none are given, those of the training data
    temperature: float = between(0.01, 100.0, default=1.0)  # divides the scores; set on dev

    def __post_init__(self) -> None:
        check_distinct(self.labels, MAX_LABELS)


class Classification(PooledText):
    Options = ClassificationOptions
    main_scores = ("accuracy",)
    examples_are = "texts"
    call = "classify"

    check = staticmethod(check_classified)

    @classmethod
    def outputs(cls, recipe: Recipe, pieces: bytes) -> int:
        if not (labels := cls.options_of(recipe).labels):
            raise ValueError("its recipe lacks labels")
        return len(labels)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Classified]:
        return read_classified(
            path, Naming.of(options), format, encoding, options.get("labels", ())
        )

    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Classified], base: Recipe | None
    ) -> dict[str, Any]:
        own = cls.options_of(recipe).labels or sorted({each.label for each in sentences})
        labels = list(dict.fromkeys([*(base.task.options["labels"] if base else ()), *own]))
        if not 2 <= len(labels) <= MAX_LABELS:
            raise InputError(
                f"the number of labels in the training data, such as {excerpt(labels[-1])}, is "
                f"{len(labels):,}; expected 2 to {MAX_LABELS:,}. If that is the wrong column, name "
                "those of the label and the text as task.fields."
            )
        return super().settings_for(recipe, sentences, base) | {"task.labels": labels}

    @classmethod
    def check_fits(cls, corpus: Corpus[Classified], recipe: Recipe) -> None:
        known = set(cls.options_of(recipe).labels)
        for row in corpus.sentences:
            if row.label not in known:
                raise InputError(
                    f"{corpus.name}, line {row.line}: unknown label {excerpt(row.label)}. "
                    + suggest(row.label, known)
                )

    @classmethod
    def held_out(cls, sentences: Sequence[Any], share: float) -> tuple[list[Any], list[Any]]:
        """The last texts of each label, as a file may be sorted by label."""
        by_label = defaultdict(list)
        for each in sentences:
            by_label[each.label].append(each)
        hold = super().held_out
        dev = {each for own in by_label.values() for each in hold(own, share)[1]}
        return [each for each in sentences if each not in dev], sorted(dev, key=lambda e: e.line)

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Classified],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> ClassifiedTexts:
        numbers = {label: number for number, label in enumerate(cls.options_of(recipe).labels)}
        text = cls._training_text(recipe, (each.text for each in sentences), base, segmenter)
        return ClassifiedTexts(
            text, np.array([numbers[each.label] for each in sentences], np.int64)
        )

    def classify(self, texts: Iterable[str]) -> list[Prediction]:
        logs = _log_softmax(self._vectors(texts) / self.options.temperature)
        order = np.argsort(-logs, kind="stable")
        shares = np.exp(np.take_along_axis(logs, order, 1))
        labels = np.array(self.options.labels, object)[order]
        return [
            Prediction(own[0], probabilities[0], dict(zip(own, probabilities, strict=True)))
            for own, probabilities in zip(labels.tolist(), shares.tolist(), strict=True)
        ]

    def score(self, gold: Sequence[Classified]) -> dict[str, Any]:
        return self._score(gold, self._vectors(each.text for each in gold))

    def tune(self, dev: Sequence[Classified], vocabulary: Set[str]) -> dict[str, float]:
        """Smoothing leaves a network too unsure, and long training too sure. The temperature
        under which dev is likeliest mends both (Guo et al., 2017)."""
        scores = self._vectors(each.text for each in dev)
        numbers = {label: number for number, label in enumerate(self.options.labels)}
        gold = range(len(dev)), [numbers[each.label] for each in dev]
        best = max(_TEMPERATURES, key=lambda each: _log_softmax(scores / each)[gold].sum())
        found = self._score(dev, scores)
        return {"accuracy": found["accuracy"], "macro_f1": found["macro_f1"], "temperature": best}

    def _score(self, gold: Sequence[Classified], scores: Floats) -> dict[str, Any]:
        found = [self.options.labels[number] for number in scores.argmax(1).tolist()]
        return score_labels([each.label for each in gold], found)


def _log_softmax(scores: Floats) -> Floats:
    logs: Floats = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return logs
