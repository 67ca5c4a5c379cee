"""The layout round a gap between sentences: its line, the markers of lines, and open brackets."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from seqlabel.arrays import Ints
from seqlabel.features.base import OWN, Bags, Fixed
from seqlabel.text.units import Units

if TYPE_CHECKING:
    from seqlabel.text.windows import Windows


class Layout(Fixed):
    """A fact belongs to a gap and not to a unit. So a unit has no id of its own, and each place of
    a window carries one of the facts of the window's gap."""

    unit = OWN
    size = 32  # each fact of `text.layout` is a number below this

    def encode(self, units: Units) -> Bags:
        return _Facts(np.zeros(len(units), np.int32), np.arange(len(units) + 1))


class _Facts(Bags):
    """Bags that stand in for the facts of layout until the units are put in windows."""


def window_bags(bags: Mapping[str, Bags], windows: "Windows", chosen: Ints) -> dict[str, Bags]:
    """Return the bags of some gaps' windows, laid end to end, from those of all the units."""
    units = windows.units_at(chosen).ravel()
    return {
        name: Bags.of_one(windows.facts[chosen].ravel())
        if isinstance(each, _Facts)
        else each.take(units)
        for name, each in bags.items()
    }
