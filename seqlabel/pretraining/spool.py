"""Keeps a text on disk as the numbers of its units, so that it is read and cut only once."""

import collections
import contextlib
import itertools
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

import numpy as np

from seqlabel.arrays import Floats, Ints
from seqlabel.errors import InputError
from seqlabel.mapped import writing_temporary

BREAK = -1  # between sequences

_RARE = -2
_BUFFER = 1 << 18  # units


class Spool:
    """A numbered text in a temporary file. Memory holds only the vocabulary and one chunk.

    Attributes:
        names: the units that are frequent enough, the commonest first. Chunks number them so.
        counts: how often each occurs.
    """

    def __init__(
        self,
        file: IO[bytes],
        sequences: Iterable[Sequence[str]],
        min_count: int,
        advance: Callable[[float], None],
    ) -> None:
        self._file, self._lock = file, threading.Lock()
        numbers: dict[str, int] = collections.defaultdict(itertools.count().__next__)
        numbers[""]  # 0 is the break
        counts = np.zeros(1, np.int64)
        for buffer in _numbered(sequences, numbers):
            counts = np.bincount(buffer, minlength=len(numbers)) + np.pad(
                counts, (0, len(numbers) - len(counts))
            )
            file.write(buffer.data)
            advance(len(buffer))
        file.flush()

        self.length = int(counts.sum())
        order = 1 + np.argsort(-counts[1:], kind="stable")
        kept = order[counts[order] >= min_count]
        if len(kept) < 2:
            raise InputError(
                f"the text has {len(order):,} different units, and {len(kept)} of them occur "
                f"{min_count} times or more; expected at least 2. Add text, or lower min_count."
            )
        every = list(numbers)
        self.names = [every[number] for number in kept.tolist()]
        self.counts: Ints = counts[kept]
        self._ranks = np.full(len(every), _RARE, np.int32)
        self._ranks[0], self._ranks[kept] = BREAK, np.arange(len(kept))

    def chunk(self, start: int, size: int) -> Ints:
        """Return a stretch of the text, without its rare units."""
        with self._lock:
            self._file.seek(4 * start)
            units: Ints = self._ranks[np.frombuffer(self._file.read(4 * size), np.int32)]
        return np.compress(units != _RARE, units)

    def schedule(self, epochs: int, size: int, seed: int) -> Iterator[tuple[int, float]]:
        """Yield the start of each chunk, shuffled in each epoch, and the share of the work done."""
        starts = np.arange(0, self.length, size)
        for epoch in range(epochs):
            for index, start in enumerate(np.random.default_rng([seed, epoch]).permutation(starts)):
                yield int(start), (epoch + index / len(starts)) / epochs

    @property
    def noise(self) -> Floats:
        """The distribution that negative examples are drawn from."""
        weights = self.counts**0.75
        return weights / weights.sum()  # type: ignore[no-any-return]


@contextlib.contextmanager
def spooled(
    sequences: Iterable[Sequence[str]], min_count: int, advance: Callable[[float], None]
) -> Iterator[Spool]:
    with contextlib.ExitStack() as stack:
        with writing_temporary("the text", "four bytes a unit", stack.close):
            spool = Spool(
                stack.enter_context(tempfile.TemporaryFile()), sequences, min_count, advance
            )
        yield spool


def _numbered(sequences: Iterable[Sequence[str]], numbers: dict[str, int]) -> Iterator[Ints]:
    buffer: list[int] = []
    for units in sequences:
        buffer += map(numbers.__getitem__, units)
        buffer.append(0)
        if len(buffer) >= _BUFFER:
            yield np.array(buffer, np.int32)
            buffer.clear()
    yield np.array(buffer, np.int32)
