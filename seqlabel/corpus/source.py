"""A file while it is being read: its numbered lines, its errors, and its ambiguous lines."""

import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from seqlabel.corpus.lines import name_of, read_lines
from seqlabel.errors import InputError, InputWarning
from seqlabel.paths import AnyPath

T = TypeVar("T")

Lines = Iterable[tuple[int, str]]  # each with its number
Sample = list[tuple[int, str]]  # a file's first lines, without the blank ones

SAMPLE = 200  # lines


@dataclass(frozen=True)
class Corpus(Generic[T]):
    name: str
    format: str
    sentences: list[T]


class TableRow(NamedTuple):
    line: int
    fields: list[str]


class BadLine(Exception):
    """A line's number, and what is wrong with the line."""


class Source:
    """Used in a `with` block, which adds the file's name to errors and issues the warnings."""

    def __init__(self, name: str, lines: Iterable[str]) -> None:
        rest = itertools.dropwhile(lambda line: not line[1].strip(), enumerate(lines, 1))
        start = list(itertools.islice(rest, SAMPLE))
        self.name = name
        self.lines: Lines = itertools.chain(start, rest)
        self.sample: Sample = [line for line in start if line[1].strip()]
        self._ambiguous: dict[str, tuple[str, list[int]]] = {}

    @classmethod
    def open(cls, path: AnyPath, encoding: str | None = None, option: bool = False) -> "Source":
        """`option` says whether the user can name the encoding, with --encoding."""
        lines = read_lines(path, encoding, option="--encoding" if option else None)
        return cls(name_of(path), lines)

    def warn(self, line: int, reading: str, remedy: str) -> None:
        """Note how an ambiguous line was read. Lines with the same remedy share one warning."""
        self._ambiguous.setdefault(remedy, (reading, []))[1].append(line)

    def __enter__(self) -> "Source":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, BadLine):
            raise InputError(f"{self.name}, line {error.args[0]}: {error.args[1]}") from None
        for remedy, (reading, lines) in () if error else self._ambiguous.items():
            others = f", and likewise {at_lines(lines[1:])}" if lines[1:] else ""
            message = f"{self.name}, line {lines[0]}: {reading}{others}. {remedy}"
            warnings.warn(message, InputWarning, stacklevel=2)


def at_lines(lines: Sequence[int]) -> str:
    """Name some lines in a message: the first three, and how many more there are."""
    more = f" and {len(lines) - 3:,} more" if len(lines) > 3 else ""
    return f"line{'s' if len(lines) > 1 else ''} {', '.join(map(str, lines[:3]))}{more}"


def mostly(sample: Sample, test: Callable[[list[str]], object]) -> bool:
    """Return whether most lines, split at white space, pass a test. Comments do not count."""
    rows = [line.split() for _, line in sample if not line.startswith("#")]
    return 2 * sum(bool(test(row)) for row in rows) > len(rows)


def paragraphs(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """Yield the runs of lines between blank lines."""
    groups = itertools.groupby(lines, lambda line: not line[1].strip())
    return (list(group) for is_blank, group in groups if not is_blank)
