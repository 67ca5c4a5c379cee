"""Spells traditional Chinese in simplified characters, so that a user's word matches in both."""

import functools

import numpy as np

from seqlabel import bundled
from seqlabel.arrays import Ints
from seqlabel.text.units import CODE_POINTS, code_points, text_of

FIRST_HAN = 0x3400

_SHORT = 32  # characters; for fewer, `str.translate` is quicker than NumPy


def simplified(text: str) -> str:
    """Replace each traditional character by its simplified form. Offsets do not move."""
    if len(text) < _SHORT:
        return text.translate(_forms())
    return text_of(simplifying_table()[code_points(text)])


@functools.cache
def _forms() -> dict[int, int]:
    return {ord(pair[0]): ord(pair[1]) for pair in bundled.table("simplified.txt")}


@functools.cache
def simplifying_table() -> Ints:
    """Return the simplified form of each code point."""
    table = np.arange(CODE_POINTS, dtype=np.uint32)
    table[list(_forms())] = list(_forms().values())
    return table
