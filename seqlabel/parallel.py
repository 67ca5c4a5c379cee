"""Maps a function over batches of texts in other processes, in order and in bounded memory."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeVar

from seqlabel.errors import SeqlabelError

T = TypeVar("T", bound=Sized)
R = TypeVar("R")

# Characters sent to a process at a time. Small batches share out a short input, and large ones
# cost less to send, so each is twice the one before.
_FIRST_BATCH, _LARGEST_BATCH = 1 << 14, 1 << 18
_PER_TEXT = 16  # what handling a text costs, in characters

_function: Callable[[Any], Any]  # in a worker process


def in_processes(function: Callable[[list[T]], R], texts: Iterable[T], jobs: int) -> Iterator[R]:
    """The result for each batch. `function` is sent to each process once."""
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    pending: deque[Future[R]] = deque()
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(function,))
    try:
        for batch in _batches(texts):
            pending.append(pool.submit(_run, batch))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        if sys.version_info < (3, 11, 5):  # would go on for ever sending a batch to the dead
            pool._call_queue._reader.close()  # type: ignore[attr-defined]
        raise SeqlabelError(
            "a worker process died, perhaps for lack of memory. Try fewer jobs. A script must "
            "start them under `if __name__ == '__main__':`."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(texts: Iterable[T]) -> Iterator[list[T]]:
    batch, size, limit = [], 0, _FIRST_BATCH
    for text in texts:
        batch.append(text)
        size += len(text) + _PER_TEXT
        if size >= limit:
            yield batch
            batch, size, limit = [], 0, min(2 * limit, _LARGEST_BATCH)
    if batch:
        yield batch


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C for all
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # One thread each, or the processes would fight over the cores.
    os.environ["OMP_NUM_THREADS"] = "1"
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def _end_with_parent() -> None:
    """If that is killed, a worker would wait for the next batch for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(batch: list[Any]) -> Any:
    return _function(batch)
