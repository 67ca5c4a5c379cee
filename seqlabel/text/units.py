"""Sequences of units, laid end to end so that NumPy can work on all of them at once."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Ints, offsets_of

CODE_POINTS = 0x110000


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def text_of(codes: Ints) -> str:
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def count_codes(parts: Iterable[Ints]) -> Ints:
    """Return how often each code point occurs in some arrays."""
    counts = np.zeros(CODE_POINTS, np.int64)
    for own in map(np.bincount, parts):
        counts[: len(own)] += own
    return counts


@dataclass(frozen=True)
class Units:
    """Characters or tokens, in sequences. No feature or encoder looks from one into the next."""

    raw: Ints  # [character], the code points as written
    normalised: Ints  # [character]
    lengths: Ints  # [sequence], in units
    sizes: Ints | None = None  # [unit], the characters of tokens; None where each is a unit
    predicates: Ints | None = None  # [sequence], the place of each one's predicate, or -1
    columns: Mapping[int, Sequence[str]] | None = None  # [unit], by their number in a corpus

    def __len__(self) -> int:
        return len(self.raw if self.sizes is None else self.sizes)

    @functools.cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.lengths)

    @property
    def unit(self) -> str:
        return "char" if self.sizes is None else "token"

    @functools.cached_property
    def bounds(self) -> Ints:
        """Where each token's characters begin, and then where the last one's end."""
        assert self.sizes is not None
        return offsets_of(self.sizes)

    @functools.cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """Where each token starts and ends. The space that it may begin with is left out."""
        bounds = self.bounds
        return bounds[:-1] + (self.normalised[bounds[:-1]] == ord(" ")), bounds[1:]

    @functools.cached_property
    def hashes(self) -> dict[tuple[int, bool], Ints]:
        """Where features keep the tokens' hashes, since several tables may need the same ones."""
        return {}

    @functools.cached_property
    def distinct(self) -> tuple[list[str], Ints]:
        """The different units as they are written, and the number in that list of each unit."""
        if self.sizes is None:
            codes, ranks = np.unique(self.raw, return_inverse=True)
            return list(text_of(codes)), ranks
        text, (starts, ends) = text_of(self.raw), self.spans
        numbers: dict[str, int] = {}
        pairs = zip(starts.tolist(), ends.tolist(), strict=True)
        found = (numbers.setdefault(text[start:end], len(numbers)) for start, end in pairs)
        ranks = np.fromiter(found, np.int64, len(self))
        return list(numbers), ranks
