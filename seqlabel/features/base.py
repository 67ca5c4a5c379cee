"""What every feature offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seqlabel.arrays import Arrays, Bools, Floats, Ints, offsets_of, ranges
from seqlabel.options import between
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import Units

UNKNOWN = 0  # the id of whatever training has not seen, and of what dropout hides


@dataclass(frozen=True)
class Bags:
    """A bag of ids for each unit: unit `t` has `ids[offsets[t] : offsets[t + 1]]`."""

    ids: Ints
    offsets: Ints

    @classmethod
    def of_one(cls, ids: Ints) -> "Bags":
        return cls(ids.astype(np.int32), np.arange(len(ids) + 1))

    @classmethod
    def of_pairs(cls, owners: Ints, ids: Ints, units: int) -> "Bags":
        """Put each id in the bag of the unit that owns it."""
        order = np.argsort(owners, kind="stable")
        return cls(ids[order].astype(np.int32), offsets_of(np.bincount(owners, minlength=units)))

    def take(self, units: Ints) -> "Bags":
        starts = self.offsets[units]
        sizes = self.offsets[units + 1] - starts
        return Bags(self.ids[ranges(starts, sizes)], offsets_of(sizes))

    def sums(self, table: Floats) -> Floats:
        """[unit, width]: the sum of the rows of each bag's ids."""
        sums = np.zeros((len(self.offsets) - 1, table.shape[1]), table.dtype)
        is_filled = np.diff(self.offsets) > 0
        sums[is_filled] = np.add.reduceat(table[self.ids], self.offsets[:-1][is_filled])
        return sums


@dataclass(frozen=True)
class TrainingText:
    """What a feature may learn its vocabulary from."""

    units: Units
    starts: Bools  # [unit], true where a gold word begins, or may
    is_sure: Bools  # [unit], false where the labels do not say if one does
    is_seen: Bools  # [unit], true where training looks at it
    normaliser: Normaliser


@dataclass(frozen=True)
class EmbedderOptions:
    width: int = between(1, 4096, default=32)
    dropout: float = between(0.0, 0.95, default=0.0)  # the share of ids replaced by UNKNOWN


class Feature(ABC):
    Options: ClassVar[type[EmbedderOptions]] = EmbedderOptions
    unit: ClassVar[str] = "char"  # or "token"

    options: EmbedderOptions
    size: int  # ids lie below it

    @classmethod
    @abstractmethod
    def fit(cls, options: Any, text: TrainingText, base: Any = None) -> tuple["Feature", Bags]:
        """The feature, and the bags to train on. The ids of a `base` feature keep their sense."""

    @abstractmethod
    def encode(self, units: Units) -> Bags: ...

    @abstractmethod
    def arrays(self) -> Arrays:
        """All that `restore` needs besides the options."""

    @classmethod
    @abstractmethod
    def restore(cls, options: Any, arrays: Arrays) -> "Feature":
        """Raises ValueError for arrays that `arrays` cannot have returned."""
