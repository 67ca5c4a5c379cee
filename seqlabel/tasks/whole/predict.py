"""What the tasks of whole texts share. A text is one sequence, of characters or of tokens."""

import itertools
from collections.abc import Iterable, Sequence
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
from seqlabel.text.batch import text_batches
from seqlabel.text.normalise import Normaliser
from seqlabel.text.records import records_of
from seqlabel.text.rows import Rows
from seqlabel.text.units import Units

BATCH = 1 << 12  # the characters of short texts that share a call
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
        found, done = [np.empty((0, self._network.width))], 0
        for batch in text_batches(texts, BATCH):
            for index, text in enumerate(batch, done):
                if not text.strip():
                    raise InputError(f"the text at index {index} is empty. Leave such texts out.")
            found.append(self._pool(self._cutter.rows_of_texts(batch)))
            done += len(batch)
        return np.concatenate(found)

    def _pool(self, rows: Rows) -> Floats:
        """A long text, which is a batch of its own, gets the mean of its stretches."""
        layout = rows.layout()
        length = len(layout.starts)
        if length <= STRETCH:
            return self._network(rows.units(layout, self._normaliser))  # type: ignore[no-any-return]
        count = -(-length // STRETCH)
        cuts = itertools.pairwise(length * at // count for at in range(count + 1))
        stretches = (records_of(layout.starts[a], layout.ends[b - 1]) for a, b in cuts)
        return np.mean([self._pool(rows.within(each)) for each in stretches], axis=0)  # type: ignore[no-any-return]


def units_of(cutter: Cutter, texts: Sequence[str], normaliser: Normaliser) -> Units:
    """Return a row of units for each text. No text is blank."""
    rows = cutter.rows_of_texts(texts)
    return rows.units(rows.layout(), normaliser)


def cutter_of(recipe: Recipe, segmenter: ModelData | None) -> Cutter:
    return Cutter(recipe.task.options["unit"], recipe.segmenter, segmenter, PredictOptions(), True)
