"""Reads texts with a label each, and numbers the labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.corpus.fields import Naming
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.texts import Classified, check_classified, read_classified
from seqlabel.corpus.writing import json_of
from seqlabel.errors import InputError, excerpt, suggest
from seqlabel.paths import AnyPath
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import DistillSpec
from seqlabel.tasks.base.gold import ClassifiedTexts
from seqlabel.tasks.base.voting import whole_line
from seqlabel.tasks.classification.predict import MAX_LABELS, ClassificationPredictor
from seqlabel.tasks.whole.examples import WholeTextExamples


def _voted_labels(teachers: Sequence[ClassificationPredictor], texts: list[str]) -> Iterator[str]:
    """Yield each text with the label that has the teachers' highest mean probability."""
    for text, *predictions in zip(texts, *(each.classify(texts) for each in teachers), strict=True):
        sums: Counter[str] = sum((Counter(each.probabilities) for each in predictions), Counter())
        yield json_of({"label": sums.most_common(1)[0][0], "text": text})


class ClassificationExamples(WholeTextExamples):
    noun = "texts"
    distill = DistillSpec("jsonl", whole_line, _voted_labels)

    check = staticmethod(check_classified)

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
        own = ClassificationPredictor.options_of(recipe).labels or sorted(
            {each.label for each in sentences}
        )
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
        known = set(ClassificationPredictor.options_of(recipe).labels)
        for row in corpus.sentences:
            if row.label not in known:
                raise InputError(
                    f"{corpus.name}, line {row.line}: unknown label {excerpt(row.label)}. "
                    + suggest(row.label, known)
                )

    @classmethod
    def held_out(cls, sentences: Sequence[Any], share: float) -> tuple[list[Any], list[Any]]:
        """Hold out the last texts of each label, as a file may be sorted by label."""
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
        numbers = {
            label: number
            for number, label in enumerate(ClassificationPredictor.options_of(recipe).labels)
        }
        text = cls.training_text(recipe, (each.text for each in sentences), base, segmenter)
        return ClassifiedTexts(
            text, np.array([numbers[each.label] for each in sentences], np.int64)
        )
