"""Looks up vectors by name, and finds the nearest to a vector."""

import functools
from collections.abc import Sequence

import numpy as np

from seqlabel.arrays import Floats, unit_length
from seqlabel.errors import OptionError


class VectorIndex:
    def __init__(self, names: Sequence[str], matrix: Floats) -> None:
        self.names, self.matrix = names, matrix

    @functools.cached_property
    def directions(self) -> Floats:
        """The vectors, scaled to length 1."""
        return unit_length(self.matrix)

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        rows = list(enumerate(self.names))[::-1]
        return {name.lower(): row for row, name in rows} | {name: row for row, name in rows}

    def row_of(self, name: str) -> int | None:
        """Return the first row of a name as it is written, or else in any letter case."""
        return self._rows.get(name, self._rows.get(name.lower()))

    def nearest(self, vector: Floats, given: list[str], count: int) -> list[tuple[str, float]]:
        """Return the names with the highest cosines, leaving out the `given` ones."""
        if count < 1:
            raise OptionError(f"count is {count}; expected 1 or more.")
        cosines = self.directions @ unit_length(vector)
        left_out = set(map(self.row_of, given))
        rows = np.argsort(-cosines, kind="stable")[: count + len(given)].tolist()
        kept = [row for row in rows if row not in left_out][:count]
        return [(self.names[row], float(cosines[row])) for row in kept]
