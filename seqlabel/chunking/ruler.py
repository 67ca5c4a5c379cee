"""Tells what fits in a passage, in few calls of the user's `length` and never on a long text."""

import bisect
from collections.abc import Callable, Sequence

_REMEMBERED = 256  # lengths


class Ruler:
    """A longer text is taken to be no shorter by `length`. Where that fails, a passage may be
    less full than it could be, but it still fits: only what has been measured is said to."""

    def __init__(self, text: str, size: int, overlap: int, length: Callable[[str], float]) -> None:
        self.text, self.size, self.overlap = text, size, overlap
        self._length = length
        self._known: dict[tuple[int, int], float] = {}
        self._reach = size  # the characters that a full passage is expected to have

    def measure(self, start: int, end: int) -> float:
        if self._length is len:
            return end - start
        if (length := self._known.get((start, end))) is None:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            length = self._known[start, end] = self._length(self.text[start:end])
            if 4 * length >= self.size:
                self._reach = int((end - start) * self.size / length)
        return length

    def horizon(self, start: int, end: int) -> int:
        """Return `end`, or an earlier offset that is well past what fits after `start`."""
        width = 16 << (self._reach // 8).bit_length()  # a round one, so that its length is known
        while start + width < end and self.measure(start, start + width) <= self.size:
            width *= 2
        return min(start + width, end)

    def fits(self, start: int, end: int) -> bool:
        if self._length is len:
            return end - start <= self.size
        return self.horizon(start, end) == end and self.measure(start, end) <= self.size

    def is_half_full(self, start: int, end: int) -> bool:
        return 2 * self.measure(start, end) >= self.size

    def first_too_far(self, start: int, ends: Sequence[int], low: int, high: int) -> int:
        """Return the index of the first of `ends[low:high]` that does not fit, or else `high`."""
        tries = 0
        while low < high:
            # The guess is kept ever further from the bounds, so at worst this is a bisection.
            guess = bisect.bisect_right(ends, start + self._reach, low, high) - 1
            margin, tries = min((1 << tries) // 4, (high - low - 1) // 2), tries + 1
            index = min(max(guess, low + margin), high - 1 - margin)
            if self.fits(start, ends[index]):
                low = index + 1
            else:
                high = index
        return low

    def first_to_repeat(
        self, starts: Sequence[int], low: int, high: int, end: int, needed: int
    ) -> int:
        """Return the index of the first of `starts[low:high]` at which the passage that follows
        `end` may begin, if it has to reach the offset `needed`; or else `high`."""

        def may_begin(start: int) -> bool:
            return self.measure(start, end) <= self.overlap and self.fits(start, needed)

        return bisect.bisect_left(starts, True, low, high, key=may_begin)
