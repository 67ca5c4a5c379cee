"""What the tasks of whole texts share. A text is one sequence, of characters or of tokens."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seqlabel.arrays import Floats
from seqlabel.errors import Inconsistent, InputError
from seqlabel.options import one_of
from seqlabel.runtime.pooled import PooledNetwork
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.predict import PredictOptions, Predictor
from seqlabel.tasks.cutting import Cutter
from seqlabel.tasks.rows import Row, batches, units_of

STRETCH = 1 << 15  # the most units that are pooled at a time


@dataclass(frozen=True)
class TextOptions:
    unit: str = one_of(("auto", "char", "token"), default="auto")
    fields: tuple[str, ...] = ()  # the columns of a corpus, where its header does not tell


class WholeTextPredictor(Predictor):
    Options: ClassVar[type] = TextOptions
    is_cut_by_segmenter = True

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        if self.options.unit == "auto":
            raise Inconsistent("its recipe lacks a unit")


class PooledPredictor(WholeTextPredictor):
    """The base of classifiers and rankers, whose network pools a text into one vector."""

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        super().__init__(data, overrides)
        self._normaliser = data.normaliser
        self._cutter = cutter_of(data.recipe, data.segmenter)
        self._network: Any
        outputs = self.outputs(data.recipe, b"")
        if overrides.device is None and data.runs_without_torch:
            self._network = PooledNetwork(data, outputs)
        else:
            from seqlabel.nn.text_runners import PooledTorch

            self._network = PooledTorch(
                self.network_class(), data, outputs, overrides.device or "cpu"
            )

    def vectors(self, texts: Iterable[str]) -> Floats:
        """Return the network's outputs, as [text, width]."""
        found = map(self._of_batch, batches(self._rows(texts)))
        return np.concatenate([np.empty((0, self._network.width)), *found])

    def _of_batch(self, rows: Sequence[Row]) -> Floats:
        """Return a batch's vectors. A long text comes alone, and gets the mean of its parts."""
        length = len(rows[0])
        if length <= STRETCH:
            return self._network(units_of(rows, self._normaliser))  # type: ignore[no-any-return]
        count = -(-length // STRETCH)
        bounds = itertools.pairwise(length * at // count for at in range(count + 1))
        return np.mean([self._of_batch([rows[0].part(*each)]) for each in bounds], axis=0)  # type: ignore[no-any-return]

    def _rows(self, texts: Iterable[str]) -> Iterator[Row]:
        for index, text in enumerate(texts):
            if not (row := self._cutter.row(text)):
                raise InputError(f"the text at index {index} is empty. Leave such texts out.")
            yield row


def cutter_of(recipe: Recipe, segmenter: ModelData | None) -> Cutter:
    return Cutter(recipe.task.options["unit"], recipe.segmenter, segmenter, PredictOptions(), True)
