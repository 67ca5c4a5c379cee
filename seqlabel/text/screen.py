"""A linear model that settles the plain gaps, so that a network need see only the doubtful ones.

It adds up a few weights, which it finds by hashing the word on either side of a gap, their shapes,
and the gap's place in its paragraph or line. The hashes are part of the model format, and
kernel/screen.c works them out too.
"""

from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Floats, Ints, offsets_of
from seqlabel.errors import Inconsistent
from seqlabel.text import layout
from seqlabel.text.markup import sketch_of

_BITS = (13, 13, 13, 16, 16)  # of the hashes of each field
_STARTS = offsets_of(1 << np.array(_BITS))
_SCALE = 8  # steps of a weight to a unit of log-odds
WORD = 8  # characters that are hashed at most
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ROUNDS = 12
_PENALTY = 2.0  # on the square of a weight


@dataclass(frozen=True)
class Screen:
    weights: Ints  # int8, those of each field in turn

    def __post_init__(self) -> None:
        if self.weights.dtype != np.int8 or self.weights.shape != (_STARTS[-1],):
            raise Inconsistent("its screen does not have a weight for each hash")

    @classmethod
    def fit(cls, keys: Ints, targets: Floats, base: "Screen | None" = None) -> "Screen":
        """Fit a logistic regression to each gap's probability of an end, by Newton steps on a field
        at a time. A penalty draws the weights towards those of `base`, or else towards 0."""
        start = base.weights / _SCALE if base else np.zeros(_STARTS[-1])
        weights = start.copy()
        odds = sum(weights[field] for field in keys)
        for _ in range(_ROUNDS):
            for field, first, last in zip(keys, _STARTS, _STARTS[1:], strict=False):
                chances = 1 / (1 + np.exp(-odds))
                slope = (
                    np.bincount(field, targets - chances, last)
                    - _PENALTY * (weights - start)[:last]
                )
                curvature = np.bincount(field, chances * (1 - chances), last) + _PENALTY
                step = np.clip(slope / curvature, -1.5, 1.5)
                weights[first:last] += step[first:]
                odds += step[field]
        return cls(np.rint(weights * _SCALE).clip(-127, 127).astype(np.int8))

    def odds(self, keys: Ints) -> Floats:
        """Return the log-odds of an end at each gap."""
        return self.weights[keys].sum(axis=0, dtype=np.int32) / _SCALE  # type: ignore[no-any-return]


def keys_of(codes: Ints, bounds: Ints, gaps: Ints) -> Ints:
    """[field, gap]: the places of the weights of gaps. The text is laid out as `Windows` has it."""
    sketch = sketch_of(codes)
    kinds = np.frombuffer(sketch + bytes(WORD), np.uint8).copy()
    kinds[bounds[1:] - 1] = 0
    is_space = _is_among(kinds, b" rn")
    words = np.append(np.flatnonzero(is_space[:-1] & ~is_space[1:]) + 1, 0)
    nexts = np.where(is_space[gaps], words[np.searchsorted(words[:-1], gaps)], gaps)
    line_ends = np.flatnonzero(_is_among(kinds, b"rn"))
    is_line = np.searchsorted(line_ends, nexts) > np.searchsorted(line_ends, gaps)
    spacing = (nexts > gaps).astype(np.uint64) + is_line

    narrow = np.append(np.minimum(codes, 0xFF).astype(np.uint8), np.zeros(WORD, np.uint8))
    before, length = _word(narrow[gaps[:, None] - 1 - np.arange(WORD)], b"!")
    after, _ = _word(narrow[nexts[:, None] + np.arange(WORD)], b"A")
    first, last = kinds[gaps - length], kinds[gaps - 1]
    inner = kinds[gaps - 2]
    opens_line = _is_among(kinds[gaps - length - 1], b"rn\0")

    owners = np.searchsorted(bounds, gaps, side="right") - 1
    offsets = gaps - bounds[owners]
    place = np.minimum(offsets // 16, 5)
    paragraph, owner = b"", -1
    for index in np.flatnonzero(is_line).tolist():
        if owners[index] != owner:
            owner = owners[index]
            paragraph = sketch[bounds[owner] : bounds[owner + 1] - 1]
        place[index] = _place_of_line_end(paragraph, int(offsets[index]))

    fields = [
        _packed(first, last, kinds[nexts], kinds[nexts + 1]),
        _packed(first, inner, last, 2 * length + opens_line),
        _packed(place >> 8, place & 0xFF, last, kinds[nexts]),
        before,
        after,
    ]
    return np.array(
        [
            start + ((field * _MIXER + spacing) * _MIXER >> np.uint64(64 - bits)).astype(np.int64)
            for field, bits, start in zip(fields, _BITS, _STARTS, strict=False)
        ]
    )


def _place_of_line_end(sketch: bytes, gap: int) -> int:
    line, following = layout.line_to(sketch, gap), layout.next_line(sketch, gap)
    assert following
    return (16 * line.marker + following.marker) << 8 | min((gap - line.start) // 16, 5)


def _word(characters: Ints, least: bytes) -> tuple[Ints, Ints]:
    """Keep the first byte of each row, and those after it until one is below `least`. Return them
    as a number, and their count."""
    is_kept = characters >= ord(least)
    is_kept[:, 0] = True
    is_kept = np.logical_and.accumulate(is_kept, axis=1)
    return (characters * is_kept).view("<u8")[:, 0], is_kept.sum(axis=1)


def _is_among(kinds: Ints, members: bytes) -> Bools:
    return np.isin(np.arange(256), list(members))[kinds]


def _packed(*parts: Ints) -> Ints:
    """Return numbers with each part as one of their bytes."""
    shifted = [each.astype(np.uint64) << np.uint64(8 * at) for at, each in enumerate(parts)]
    return np.bitwise_or.reduce(shifted)  # type: ignore[no-any-return]
