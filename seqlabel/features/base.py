"""The interface of a feature, and the bags of ids that it makes."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from seqlabel import mapped
from seqlabel.arrays import Arrays, Bools, Floats, Ints, offsets_of, ranges
from seqlabel.options import between, one_of
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import Units

UNKNOWN = 0  # the id of whatever training has not seen, and of what dropout hides
OWN = "own"  # the unit of a feature that reads whatever units the task has


class Bags:
    """A bag of ids for each unit: unit `t` has `ids[offsets[t] : offsets[t + 1]]`."""

    def __init__(self, ids: Ints, offsets: Ints | None = None) -> None:
        """Without `offsets`, each bag holds exactly one id."""
        self.ids, self.is_single = ids, offsets is None
        if offsets is not None:
            self.offsets = offsets

    @functools.cached_property
    def offsets(self) -> Ints:
        return np.arange(len(self.ids) + 1)

    def __len__(self) -> int:
        return len(self.ids) if self.is_single else len(self.offsets) - 1

    @classmethod
    def of_one(cls, ids: Ints) -> "Bags":
        return cls(ids.astype(np.int32))

    @classmethod
    def stacked(cls, parts: Iterable["Bags"]) -> "Bags":
        """Join the bags of consecutive parts of a text, on disk if they are many."""

        def arrays() -> Iterator[tuple[Ints, Ints]]:
            yield np.zeros(0, np.int32), np.zeros(1, np.int64)
            total = 0
            for part in parts:
                yield part.ids, total + part.offsets[1:]
                total += len(part.ids)

        return cls(*mapped.stacked(arrays()))

    @classmethod
    def of_pairs(cls, owners: Ints, ids: Ints, units: int) -> "Bags":
        """Put each id in the bag of the unit that owns it."""
        order = np.argsort(owners, kind="stable")
        return cls(ids[order].astype(np.int32), offsets_of(np.bincount(owners, minlength=units)))

    def take(self, units: Ints) -> "Bags":
        if self.is_single:
            return self.of_one(mapped.read(self.ids, units))
        starts, ends = mapped.read(self.offsets, np.array([units, units + 1]))
        sizes = ends - starts
        return Bags(mapped.read(self.ids, ranges(starts, sizes)), offsets_of(sizes))

    def means(self, table: Floats) -> Floats:
        """Return the mean of each bag's rows of `table`, or zeros for an empty bag."""
        sizes = np.diff(self.offsets)
        sums = np.zeros((len(self), table.shape[1]), table.dtype)
        sums[sizes > 0] = np.add.reduceat(table[self.ids], self.offsets[:-1][sizes > 0])
        sums /= np.maximum(sizes, 1)[:, None]
        return sums


@dataclass(frozen=True)
class TrainingText:
    """The training units and their labels, from which a feature learns its vocabulary."""

    units: Units
    starts: Bools  # [unit], true where a gold word begins, or may
    is_sure: Bools  # [unit], false where the labels do not say if one does
    is_seen: Bools  # [unit], true where training looks at it, and not in a copy
    normaliser: Normaliser
    labels: Ints | None = None  # [unit], the number of its span's label, where spans have any
    grains: Mapping[str, Bools] | None = None  # the units of each standard, the default first

    def parts(self) -> Iterator["TrainingText"]:
        """Yield a text of characters in parts of whole sequences. A feature that is fitted part by
        part needs no memory in proportion to the corpus."""
        units = self.units
        for group in mapped.groups_of(units.lengths):
            own = functools.partial(
                mapped.read, index=slice(units.offsets[group.start], units.offsets[group.stop])
            )
            yield TrainingText(
                Units(own(units.raw), own(units.normalised), units.lengths[group]),
                *(own(self.starts), own(self.is_sure), own(self.is_seen)),
                self.normaliser,
                None if self.labels is None else own(self.labels),
                {name: own(is_own) for name, is_own in (self.grains or {}).items()},
            )


@dataclass(frozen=True)
class EmbedderOptions:
    width: int = between(1, 4096, default=32)
    dropout: float = between(0.0, 0.95, default=0.0)  # the share of ids replaced by UNKNOWN
    rate: float = between(1e-6, 1e6, default=1.0)  # a factor of the learning rate
    pooling: str = one_of(("sum", "mean", "slots", "lstm"), default="sum")
    slots: int = between(1, 64, default=4)  # the last one takes the sum of all further ids
    vectors: str = ""  # a file to start from
    max_vectors: int = between(0, 10**9, default=0)
    frozen: bool = False


class Feature(ABC):
    """Turns each unit into a bag of ids, which an embedder then turns into a vector."""

    Options: ClassVar[type[EmbedderOptions]] = EmbedderOptions
    unit: ClassVar[str] = "char"  # or "token", or OWN
    is_table: ClassVar[bool] = True  # whether an id has one vector, whatever stands round it

    options: EmbedderOptions
    size: int  # ids lie below it

    @property
    def width(self) -> int:
        """The width of a unit's vector."""
        return self.options.width * (self.options.slots if self.options.pooling == "slots" else 1)

    @staticmethod
    def files(options: Any) -> list[str]:
        """Return the user's text files that `fit` reads."""
        return []

    def names(self) -> list[str] | None:
        """Return the string of each id from 1 on, or None if the feature keeps no strings."""
        return None

    def adopt(self, names: Sequence[str], normaliser: Normaliser) -> tuple["Feature", Ints]:
        """Return a copy that also knows `names`, and their ids: UNKNOWN for any that cannot fit."""
        raise NotImplementedError

    @classmethod
    @abstractmethod
    def fit(cls, options: Any, text: TrainingText, base: Any = None) -> tuple["Feature", Bags]:
        """Return the fitted feature and the bags to train on. A `base` feature's ids are kept."""

    @abstractmethod
    def encode(self, units: Units) -> Bags: ...

    @abstractmethod
    def arrays(self) -> Arrays:
        """Return the arrays that `restore` needs besides the options."""

    @classmethod
    @abstractmethod
    def restore(cls, options: Any, arrays: Arrays) -> "Feature":
        """Rebuild a stored feature. Raise ValueError for arrays that it cannot have stored."""


class Fixed(Feature):
    """A feature that learns nothing from the training text."""

    def __init__(self, options: EmbedderOptions) -> None:
        self.options = options

    @classmethod
    def fit(cls, options: Any, text: TrainingText, base: Any = None) -> tuple["Feature", Bags]:
        return cls(options), cls(options).encode(text.units)

    def arrays(self) -> Arrays:
        return {}

    @classmethod
    def restore(cls, options: Any, arrays: Arrays) -> "Feature":
        if arrays:
            raise ValueError(f"nothing uses its array {next(iter(arrays))}")
        return cls(options)
