"""Writes what a function makes of each line or paragraph, in order and in bounded memory."""

import contextlib
import functools
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

from seqlabel.parallel import in_processes
from seqlabel.store.atomic import replacing

T = TypeVar("T", bound=Sized)
Render = Callable[[T], Iterable[str]]


def write_mapped(render: Render[T], lines: Iterable[T], output: str | None, jobs: int) -> None:
    if jobs == 1:
        pieces = _encoded(render, lines)
    else:
        pieces = in_processes(functools.partial(_render_batch, render), lines, jobs)
    is_standard = output in (None, "-")
    target = contextlib.nullcontext(sys.stdout.buffer) if is_standard else replacing(str(output))
    # Whoever reads a terminal or a pipe may be waiting for one answer before giving the next line.
    is_awaited = is_standard and not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    with target as stream:
        for piece in pieces:
            stream.write(piece)
            if is_awaited and piece.endswith(b"\n"):
                stream.flush()


def _encoded(render: Render[T], lines: Iterable[T]) -> Iterator[bytes]:
    return (piece.encode(errors="surrogatepass") for line in lines for piece in render(line))


def _render_batch(render: Render[T], lines: list[T]) -> bytes:
    return b"".join(_encoded(render, lines))
