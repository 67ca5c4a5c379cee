"""Sequences of units, laid end to end so that NumPy can work on all of them at once."""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Ints

CODE_POINTS = 0x110000


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def text_of(codes: Ints) -> str:
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


@dataclass(frozen=True)
class Units:
    """Characters in sequences. No feature or encoder looks from one sequence into the next."""

    raw: Ints  # [unit], the code points as written
    normalised: Ints  # [unit]
    lengths: Ints  # [sequence]

    def __len__(self) -> int:
        return len(self.raw)
