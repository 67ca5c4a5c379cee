"""What is settled about a character: whether a token begins at it.

A text has one mark per character, in a bytearray. Protected runs and user words set some of
them, and the decoder keeps to those. The kernel shares the values.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seqlabel.arrays import Bools, Ints

FREE = 0  # the model decides
JOIN = 1  # continues the token before it
CUT = 2  # begins a token
SPACE = 3  # separates tokens and belongs to none; the mark after it is SPACE or CUT
UNSURE = 4  # only on the way out of `kernel.mark`


def view(marks: bytearray) -> "Ints":
    import numpy as np  # which `runtime.precompiled` does without

    return np.frombuffer(marks, np.uint8)


def join(marks: bytearray, start: int, end: int) -> None:
    """Forbid every cut inside `[start, end)`."""
    marks[start + 1 : end] = bytes([JOIN]) * (end - start - 1)


def isolate(marks: bytearray, start: int, end: int) -> None:
    """Make `[start, end)` a token of its own."""
    marks[start] = CUT
    join(marks, start, end)
    if end < len(marks) and marks[end] != SPACE:
        marks[end] = CUT


def sequences(marks: bytearray) -> "tuple[Bools, Ints]":
    """Return which characters are units, and the lengths of the runs between white space."""
    import numpy as np

    is_unit = view(marks) != SPACE
    edges = np.flatnonzero(np.diff(is_unit, prepend=False, append=False))
    return is_unit, edges[1::2] - edges[::2]
