"""Sequences of units, laid end to end so that NumPy can work on all of them at once."""

import functools
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Ints, offsets_of

CODE_POINTS = 0x110000


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def text_of(codes: Ints) -> str:
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


@dataclass(frozen=True)
class Units:
    """Characters or tokens, in sequences. No feature or encoder looks from one into the next."""

    raw: Ints  # [character], the code points as written
    normalised: Ints  # [character]
    lengths: Ints  # [sequence], in units
    sizes: Ints | None = None  # [unit], the characters of tokens; None where each is a unit

    def __len__(self) -> int:
        return len(self.raw if self.sizes is None else self.sizes)

    @functools.cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.lengths)

    @functools.cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """Where each token starts and ends. The space that it may begin with is left out."""
        assert self.sizes is not None
        bounds = offsets_of(self.sizes)
        return bounds[:-1] + (self.normalised[bounds[:-1]] == ord(" ")), bounds[1:]
