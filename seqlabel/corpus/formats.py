"""What the readers of corpora share: telling a file's format, and blaming its lines."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from seqlabel.corpus.lines import AnyPath, name_of, read_lines
from seqlabel.errors import InputError
from seqlabel.options import look_up

T = TypeVar("T")

Lines = Iterable[tuple[int, str]]
Reader = Callable[[Lines], Iterator[T]]

_SAMPLE = 200  # the lines from which a format is recognised


@dataclass(frozen=True)
class Corpus(Generic[T]):
    name: str
    format: str
    sentences: list[T]


class Row(NamedTuple):
    line: int
    fields: list[str]


class BadLine(Exception):
    """A line's number, and what is wrong with it."""


def read_corpus(
    path: AnyPath,
    readers: Mapping[str, Reader[T]],
    recognise: Callable[[list[tuple[int, str]]], str],
    expected: str,
    format: str | None,
    encoding: str | None,
    example: str = "sentence",
) -> Corpus[T]:
    name = name_of(path)
    lines = enumerate(read_lines(path, encoding), 1)
    start = itertools.dropwhile(lambda line: not line[1].strip(), lines)
    sample = list(itertools.islice(start, _SAMPLE))
    try:
        format = format or recognise([line for line in sample if line[1].strip()])
        sentences = list(look_up(readers, format, "corpus format")(itertools.chain(sample, lines)))
    except BadLine as error:
        raise InputError(f"{name}, line {error.args[0]}: {error.args[1]}") from None
    if not sentences:
        raise InputError(f"{name}: found no {example}. Expected {expected}.")
    return Corpus(name, format, sentences)


def mostly(sample: list[tuple[int, str]], test: Callable[[list[str]], object]) -> bool:
    """Whether the fields of most lines pass a test, comments aside."""
    rows = [line.split() for _, line in sample if not line.startswith("#")]
    return 2 * sum(bool(test(row)) for row in rows) > len(rows)


def paragraphs(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """The runs of lines between blank ones."""
    groups = itertools.groupby(lines, lambda line: not line[1].strip())
    return (list(group) for is_blank, group in groups if not is_blank)
