"""A further column of a corpus, such as parts of speech as the input of a chunker."""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.features.base import OWN, Bags, TrainingText
from seqlabel.features.symbols import SymbolOptions, Symbols
from seqlabel.options import between
from seqlabel.text.units import Units


@dataclass(frozen=True)
class ColumnOptions(SymbolOptions):
    number: int = between(1, 1000, default=2)
    absent: float = between(0.0, 0.95, default=0.1)


class Column(Symbols):
    """A unit's value in a corpus column. Raw text has none, so some training sequences hide it."""

    Options = ColumnOptions
    unit = OWN

    def symbols(self, text: str) -> list[str]:
        return [text]

    @classmethod
    def fit(
        cls, options: ColumnOptions, text: TrainingText, base: Symbols | None = None
    ) -> tuple[Symbols, Bags]:
        feature, bags = super().fit(options, text, base)
        is_absent = np.diff((np.arange(len(text.units.offsets)) * options.absent).astype(int))
        absent = feature.bags_of([""]).ids
        return feature, Bags.of_one(
            np.where(np.repeat(is_absent, text.units.lengths), absent, bags.ids)
        )

    def distinct_texts(self, units: Units) -> tuple[list[str], Ints]:
        values = (units.columns or {}).get(self.options.number) or [""] * len(units)
        numbers: dict[str, int] = {}
        ranks = np.array([numbers.setdefault(value, len(numbers)) for value in values])
        return list(numbers), ranks
