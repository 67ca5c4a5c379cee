"""Maps a function over batches of texts in other processes, in order and in bounded memory."""

import contextlib
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, TypeVar

from seqlabel.errors import SeqlabelError

T = TypeVar("T", bound=Sized)
R = TypeVar("R")

# Characters sent to a process at a time. Small batches share out a short input, and large ones
# cost less to send, so each is twice the one before.
_FIRST_BATCH, _LARGEST_BATCH = 1 << 14, 1 << 18
_WINDOWS_JOBS = 61  # the most processes that a pool can wait for there
_PER_TEXT = 16  # what handling a text costs, in characters

_DIED = "a worker process died, perhaps for lack of memory. Try fewer jobs."
_UNGUARDED = (
    "a worker process died. Each runs your script again, to find the plug-in that it defines. Put "
    "the script's work under `if __name__ == '__main__':`, or move the plug-in to a module."
)

_hiding = threading.Lock()
_function: Callable[[Any], Any]  # in a worker process


def in_processes(function: Callable[[list[T]], R], texts: Iterable[T], jobs: int) -> Iterator[R]:
    """Yield `function`'s result for each batch of texts. Each process gets `function` once."""
    return map_in_processes(function, _batches(texts), jobs)


def map_in_processes(
    function: Callable[[Any], R],
    batches: Iterable[Any],
    jobs: int,
    are_long: bool = False,
    start_method: str | None = None,
) -> Generator[R, None, None]:
    """Yield `function`'s result for each piece of work, in order. Pieces that `are_long` are all
    queued at once, so that none holds up the rest, and are killed on an error or on Ctrl-C."""
    import multiprocessing
    import tempfile
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    if multiprocessing.current_process().daemon:  # a pool's worker may start no processes
        yield from map(function, batches)
        return
    if sys.platform == "win32":
        jobs = min(jobs, _WINDOWS_JOBS)
    pending: deque[Future[R]] = deque()
    with contextlib.ExitStack() as stack:
        sent: Callable[[Any], Any] | Path = function
        needs_script = True
        context = multiprocessing.get_context(start_method)
        if context.get_start_method() != "fork":
            # Sent in a file, as a large argument blocks for ever if its process dies as it starts.
            sent = Path(stack.enter_context(tempfile.TemporaryDirectory()), "function")
            needs_script = _pickle(function, sent)
        pool = ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(sent,))
        stack.callback(pool.shutdown, cancel_futures=True)
        try:
            for batch in batches:
                try:
                    with contextlib.nullcontext() if needs_script else _script_hidden():
                        pending.append(pool.submit(_run, batch))  # which starts the processes
                except (ConnectionError, EOFError) as error:  # the fork server itself died
                    raise BrokenExecutor from error
                if len(pending) > 2 * jobs and not are_long:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:
            if sys.version_info < (3, 11, 5):  # would go on for ever sending a batch to the dead
                pool._call_queue._reader.close()  # type: ignore[attr-defined]  # noqa: SLF001
            raise SeqlabelError(
                _UNGUARDED if needs_script and sent is not function else _DIED
            ) from error
        except BaseException:
            for process in [*pool._processes.values()] * are_long:  # noqa: SLF001
                process.kill()
            raise


def _pickle(function: Callable[[Any], Any], path: Path) -> bool:
    """Write the function to a file. Return whether it uses code of the user's script."""
    modules = set()

    class Pickler(pickle.Pickler):
        def reducer_override(self, each: Any) -> Any:
            modules.add(getattr(each, "__module__", None))
            return NotImplemented

    with path.open("wb") as file:
        Pickler(file, pickle.HIGHEST_PROTOCOL).dump(function)
    return "__main__" in modules


@contextlib.contextmanager
def _script_hidden() -> Iterator[None]:
    """Keep new processes from running the user's script again, so that it needs no guard.
    multiprocessing leaves out a main module whose spec is named `__main__`."""
    script = sys.modules["__main__"]
    with _hiding:
        spec, script.__spec__ = getattr(script, "__spec__", None), ModuleSpec("__main__", None)
        try:
            yield
        finally:
            script.__spec__ = spec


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


def _start_worker(sent: Callable[[Any], Any] | Path) -> None:
    global _function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C for all
    threading.Thread(target=_end_with_parent, args=[sent], daemon=True).start()
    # One thread each, or the processes would fight over the cores.
    os.environ["OMP_NUM_THREADS"] = "1"
    _function = pickle.loads(sent.read_bytes()) if isinstance(sent, Path) else sent
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def _end_with_parent(sent: object) -> None:
    """If the main process is killed, a worker would wait for the next batch for ever."""
    import multiprocessing
    import shutil

    if parent := multiprocessing.parent_process():
        parent.join()
        if isinstance(sent, Path):
            shutil.rmtree(sent.parent, ignore_errors=True)
        os._exit(1)


def _run(batch: list[Any]) -> Any:
    return _function(batch)
