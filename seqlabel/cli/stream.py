"""Writes what a function makes of each line or paragraph, in order and in bounded memory."""

import contextlib
import functools
import itertools
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

from seqlabel import bundled
from seqlabel.corpus.lines import STANDARD_INPUT, name_of, read_lines
from seqlabel.errors import InputError
from seqlabel.model import Model
from seqlabel.store.atomic import check_outputs, replacing
from seqlabel.tasks.base.render import InputLine

T = TypeVar("T", bound=Sized)
Render = Callable[[T], Iterable[str]]

_BATCH = 512  # lines


def lines_of(files: list[str] | None, encoding: str | None) -> Iterator[InputLine]:
    texts = (text for path in files or [STANDARD_INPUT] for text in read_lines(path, encoding))
    return map(InputLine, itertools.count(1), texts)


def checked_output(output: str | None, model: str | None, *inputs: str | None) -> str | None:
    """A file that can be written and is not read too, or None for standard output."""
    if output is None or output in ("-", "/dev/stdout"):
        return None
    check_outputs([output], [None if model in bundled.models() else model, *inputs])
    return output


def renderer_of(model: Model, format: str) -> Render[InputLine]:
    """Return an output format of the model's task, in a form that other processes can be sent."""
    return functools.partial(_render_with, model.task.renderer(format), model)


def _render_with(
    render: Callable[..., Iterable[str]], model: Model, line: InputLine
) -> Iterable[str]:
    return render(model.predictor, line)


def write_mapped(render: Render[T], lines: Iterable[T], output: str | None, jobs: int) -> None:
    if jobs == 1:
        pieces = _encoded(render, lines)
    else:
        from seqlabel.parallel import in_processes

        pieces = in_processes(functools.partial(_render_batch, render), lines, jobs)
    target = contextlib.nullcontext(sys.stdout.buffer) if output is None else replacing(output)
    # Whoever reads a terminal or a pipe may be waiting for one answer before giving the next line.
    is_awaited = output is None and not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    with target as stream:
        for piece in pieces:
            stream.write(piece)
            if is_awaited and piece.endswith(b"\n"):
                stream.flush()


def write_by_line(
    answer: Callable[[list[str]], list[str]],
    blank: str,
    files: list[str] | None,
    encoding: str | None,
    output: str | None,
    longest: int = sys.maxsize,
) -> None:
    """A line for each line: what `answer` gives for it, or `blank` where it has no text."""

    def render(lines: list[str]) -> Iterator[str]:
        answers = iter(answer([line for line in lines if line.strip()]))
        yield "".join((next(answers) if line.strip() else blank) + "\n" for line in lines)

    paths = files or [STANDARD_INPUT]
    batches = (batch for path in paths for batch in _batches(path, encoding, longest))
    write_mapped(render, batches, output, jobs=1)


def _batches(path: str, encoding: str | None, longest: int) -> Iterator[list[str]]:
    """The lines of a terminal or a pipe come one by one, for the next may wait for an answer."""
    size = _BATCH if os.path.isfile("/dev/stdin" if path == STANDARD_INPUT else path) else 1
    lines = enumerate(read_lines(path, encoding), 1)
    while batch := list(itertools.islice(lines, size)):
        for number, line in batch:
            if len(line) > longest:
                raise InputError(
                    f"{name_of(path)}, line {number}: found {len(line):,} characters; expected "
                    f"{longest:,} at most. `seqlabel sentences` cuts a text into sentences."
                )
        yield [line for _, line in batch]


def _encoded(render: Render[T], lines: Iterable[T]) -> Iterator[bytes]:
    return (piece.encode(errors="backslashreplace") for line in lines for piece in render(line))


def _render_batch(render: Render[T], lines: list[T]) -> bytes:
    return b"".join(_encoded(render, lines))
