"""Where a character stands in its word: alone, first, inside or last."""

import numpy as np

from seqlabel.features.base import Bags, Fixed
from seqlabel.text.marks import CUT, JOIN
from seqlabel.text.tags import WORD_TAGS
from seqlabel.text.units import Units


class Place(Fixed):
    """A character's BIES tag in its word. It reads tokens, but gives a bag for each character."""

    unit = "token"
    size = 1 + len(WORD_TAGS)

    def encode(self, units: Units) -> Bags:
        marks = np.full(len(units.raw), JOIN)
        marks[units.bounds[:-1]] = CUT
        return Bags.of_one(1 + WORD_TAGS.gold_tags(marks).argmax(axis=1))
