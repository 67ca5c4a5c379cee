"""What the corpora of whole texts share: how their texts are cut into units."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from seqlabel.features.base import TrainingText
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.examples import SEGMENTERS, Examples, cutting_for, sample_of
from seqlabel.tasks.whole.predict import cutter_of, units_of
from seqlabel.text.normalise import Normaliser


class WholeTextExamples(Examples):
    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Any], base: Recipe | None
    ) -> dict[str, Any]:
        texts = (each.text for each in sample_of(sentences, 1000))
        return cutting_for(recipe, base, texts, "char", lambda: SEGMENTERS[0])

    @classmethod
    def training_text(
        cls,
        recipe: Recipe,
        texts: Iterable[str],
        base: ModelData | None,
        segmenter: ModelData | None,
    ) -> TrainingText:
        cutter = cutter_of(recipe, segmenter)
        normaliser = base.normaliser if base else Normaliser.keeping_letters(cutter.unit == "char")
        units = units_of(cutter, list(texts), normaliser)
        every = np.ones(len(units), bool)  # no label says where a word begins
        return TrainingText(units, every, every & (cutter.unit == "token"), every, normaliser)
