"""Arrays with an entry for each unit of a corpus, which are mapped from disk when they are large.

They are ordinary NumPy arrays, so any code can read them. To keep memory bounded, make them with
`stacked`, and read them a part at a time with `read` or `parts_of`.
"""

import contextlib
import math
import mmap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from seqlabel.arrays import Ints, offsets_of
from seqlabel.errors import OutputError

PART = 1 << 18  # the units that are worked on at a time
IN_MEMORY = 1 << 25  # bytes; a larger array goes to disk


def stacked(parts: Iterable[Sequence[NDArray[Any]]]) -> list[NDArray[Any]]:
    """Concatenate the first arrays of all the parts, then the second ones, and so on."""
    import tempfile  # slow to import, and prediction never needs it

    files: list[IO[bytes]] = []
    with contextlib.ExitStack() as stack:
        for part in parts:
            files = files or [
                stack.enter_context(tempfile.SpooledTemporaryFile(IN_MEMORY)) for _ in part
            ]
            for file, array in zip(files, part, strict=True):
                with writing_temporary("the examples", "50 bytes a character", file.close):
                    file.write(array.tobytes())
                    file.flush()
        return list(map(_array_in, files, part))


def read(array: NDArray[Any], index: slice | Ints) -> NDArray[Any]:
    """Return `array[index]`, and let the system take back the pages that this has mapped."""
    values = array[index] if isinstance(index, slice) else array.take(index, axis=0)
    if isinstance(array.base, mmap.mmap):
        values = values.copy()
        release(array)
    return values


def release(array: NDArray[Any]) -> None:
    """Unmap the pages of an array from `stacked`. They are mapped again when they are read."""
    if isinstance(array.base, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        array.base.madvise(mmap.MADV_DONTNEED)


def parts_of(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Yield consecutive parts of an array: at least one."""
    return (read(array, slice(start, start + PART)) for start in range(0, len(array) or 1, PART))


def groups_of(lengths: Ints) -> list[slice]:
    """Return consecutive groups of sequences, each with about a part's units: at least one."""
    firsts = np.flatnonzero(np.diff(offsets_of(lengths)[:-1] // PART)) + 1
    return list(map(slice, [0, *firsts], [*firsts, len(lengths)]))


@contextlib.contextmanager
def writing_temporary(what: str, room: str, close: Callable[[], None]) -> Iterator[None]:
    """Report a failure to write `what` to a temporary file, with the `room` that it needs."""
    try:
        yield
    except OSError as error:
        with contextlib.suppress(OSError):  # or closing would try to write the rest, and raise
            close()
        raise OutputError(
            f"cannot keep {what} in a temporary file: {error.strerror}. Set TMPDIR to a folder "
            f"with room for {room}."
        ) from None


def _array_in(file: IO[bytes], like: NDArray[Any]) -> NDArray[Any]:
    """Return all that has been written to a file, with the type and the further axes of `like`."""
    size = file.tell()
    file.seek(0)
    memory = mmap.mmap(file.fileno(), size) if size > IN_MEMORY else bytearray(file.read())
    rows = size // (like.itemsize * math.prod(like.shape[1:]))
    return np.ndarray((rows, *like.shape[1:]), like.dtype, memory)
