"""Several texts as one string, so that they can share a call."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from seqlabel.arrays import offsets_of
from seqlabel.text.records import Records, records_of

_SEPARATOR = "\x1f"  # white space, but no line end, and in nobody's word list


def joined(texts: Sequence[str]) -> tuple[str, Records]:
    """Return the texts end to end with white space between them, and the bounds of each."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    starts = offsets_of(lengths + len(_SEPARATOR))[:-1]
    return _SEPARATOR.join(texts), records_of(starts, starts + lengths)


def text_batches(texts: Iterable[str], size: int) -> Iterator[list[str]]:
    """Yield consecutive texts that join to at most `size` characters, or a longer one by itself."""
    batch: list[str] = []
    total = 0
    for text in texts:
        total += len(text) + 1
        if total > size and batch:
            yield batch
            batch, total = [], len(text) + 1
        batch.append(text)
    if batch:
        yield batch
