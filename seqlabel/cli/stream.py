"""Writes what a function makes of each line or paragraph, in order and in bounded memory."""

import contextlib
import os
import signal
import stat
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeVar

from seqlabel.store.atomic import replacing

T = TypeVar("T", bound=Sized)
Render = Callable[[T], Iterable[str]]

_BATCH = 1 << 17  # characters sent to a process at a time

_render: Render[Any]  # in a worker process


def write_mapped(render: Render[T], lines: Iterable[T], output: str | None, jobs: int) -> None:
    if jobs == 1:
        pieces: Iterable[str] = (piece for line in lines for piece in render(line))
    else:
        pieces = _in_processes(render, lines, jobs)
    is_standard = output in (None, "-")
    target = contextlib.nullcontext(sys.stdout.buffer) if is_standard else replacing(str(output))
    # Whoever reads a terminal or a pipe may be waiting for one answer before giving the next line.
    is_awaited = is_standard and not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    with target as stream:
        for piece in pieces:
            stream.write(piece.encode(errors="surrogatepass"))
            if is_awaited and piece.endswith("\n"):
                stream.flush()


def _in_processes(render: Render[T], lines: Iterable[T], jobs: int) -> Iterator[str]:
    from concurrent.futures import Future, ProcessPoolExecutor

    pending: deque[Future[str]] = deque()
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(render,)) as pool:
        for batch in _batches(lines):
            pending.append(pool.submit(_render_batch, batch))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()


def _batches(lines: Iterable[T]) -> Iterator[list[T]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line) + 1
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _start_worker(render: Render[Any]) -> None:
    global _render
    _render = render
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C for all


def _render_batch(lines: list[Any]) -> str:
    return "".join(piece for line in lines for piece in _render(line))
