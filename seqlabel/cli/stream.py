"""Writes what a function makes of each line or paragraph, in order and in bounded memory."""

import contextlib
import functools
import itertools
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, TypeVar

from seqlabel import bundled
from seqlabel.corpus.lines import MAX_LINE, STANDARD_INPUT, name_of, read_line_batches
from seqlabel.corpus.writing import on_one_line
from seqlabel.errors import InputError
from seqlabel.model import Model
from seqlabel.store.atomic import check_outputs, replacing
from seqlabel.tasks.base.render import InputBatch, InputLine
from seqlabel.tasks.base.spans import BATCH
from seqlabel.text.batch import text_batches

T = TypeVar("T", bound=Sized)
Render = Callable[[T], Iterable[str]]


def batches_of(
    files: list[str] | None, encoding: str | None, paragraphs: bool = False, longest: int = MAX_LINE
) -> Iterator[InputBatch]:
    """Yield the lines or the paragraphs of some files. A batch holds only what has arrived, as
    whoever writes to a pipe may be waiting for an answer."""
    number = 1
    for path in files or [STANDARD_INPUT]:
        arrivals = read_line_batches(path, encoding)
        line, unit = 1, "paragraph" if paragraphs else "line"
        for texts in _paragraphs(arrivals, longest) if paragraphs else arrivals:
            for batch in text_batches(texts, BATCH):
                if (size := max(map(len, batch))) > longest:
                    place = line + list(map(len, batch)).index(size)
                    raise InputError(
                        f"{name_of(path)}, {unit} {place}: found {size:,} characters; expected "
                        f"{longest:,} at most. `seqlabel sentences` cuts a text into sentences."
                    )
                yield InputBatch(number, batch)
                number, line = number + len(batch), line + len(batch)


def _paragraphs(arrivals: Iterable[list[str]], longest: int) -> Iterator[list[str]]:
    """Yield the paragraphs that each arrival of lines completes, or has made too long."""
    pending: list[str] = []
    size = 0
    for lines in itertools.chain(arrivals, [[""]]):
        complete = []
        for line in lines:
            if has_text := bool(line.strip()):
                pending.append(line)
                size += len(line) + 1
            if pending and (not has_text or size > longest + 1):
                complete.append("\n".join(pending))
                pending, size = [], 0
        yield complete


def lines_of(files: list[str] | None, encoding: str | None) -> Iterator[InputLine]:
    for batch in batches_of(files, encoding):
        yield from itertools.starmap(InputLine, enumerate(batch.texts, batch.number))


def checked_output(output: str | None, model: str | None, *inputs: str | None) -> str | None:
    """A file that can be written and is not read too, or None for standard output."""
    if output is None or output in ("-", "/dev/stdout"):
        return None
    check_outputs([output], [None if model in bundled.models() else model, *inputs])
    return output


def renderer_of(model: Model, format: str) -> Render[Any]:
    """Return an output format of the model's task, in a form that other processes can be sent."""
    return functools.partial(_render_with, model.task.renderer(format), model)


def _render_with(render: Callable[..., Iterable[str]], model: Model, lines: Sized) -> Iterable[str]:
    return render(model.predictor, lines)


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
    paragraphs: bool,
    longest: int = MAX_LINE,
) -> None:
    """Write a line for each line or paragraph: its `answer`, or `blank` where it has no text."""

    def render(batch: InputBatch) -> Iterator[str]:
        texts = list(map(on_one_line, batch.texts)) if paragraphs else batch.texts
        answers = iter(answer([text for text in texts if text.strip()]))
        yield "".join((next(answers) if text.strip() else blank) + "\n" for text in texts)

    write_mapped(render, batches_of(files, encoding, paragraphs, longest), output, jobs=1)


def _encoded(render: Render[T], lines: Iterable[T]) -> Iterator[bytes]:
    return (piece.encode(errors="backslashreplace") for line in lines for piece in render(line))


def _render_batch(render: Render[T], lines: list[T]) -> bytes:
    return b"".join(_encoded(render, lines))
