"""Reads a system's file of predictions, and lines its text up with the gold's."""

import bisect
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from seqlabel.corpus.formats import jsonl
from seqlabel.corpus.lines import name_of, read_lines
from seqlabel.errors import InputError, excerpt
from seqlabel.paths import AnyPath, InMemory
from seqlabel.text.tags import Segment

_SAMPLE = 50  # lines, which tell bare answers from a table
_SECOND_FIELD = re.compile(r"[^\t]*\t(?![-+.\de]+(\t|$))\S")  # that is no number
_REMEDY = "A system may change only white space. Run it on the gold's text, as it stands."


@dataclass(frozen=True)
class PredictionFile:
    """A file of predictions for a task, and how to read it."""

    task: str
    path: AnyPath
    column: int | None = None
    fields: Sequence[str] = ()  # they count where the file has them
    strict: bool | None = None
    format: str | None = None
    encoding: str | None = None

    @property
    def name(self) -> str:
        return name_of(self.path)

    def bare_answers(self, gold: Sequence[Any]) -> list[str] | None:
        """Return the lines of a file with an answer a line, or None if it has the texts too."""
        if not isinstance(self.path, InMemory):
            lines = list(read_lines(self.path, self.encoding))
        elif all(isinstance(each, str | int) for each in self.path.items):
            lines = list(map(str, self.path.items))
        else:
            return None
        sample = [line for line in enumerate(lines, 1) if line[1].strip()][:_SAMPLE]
        texts = [each.text for each in gold[:_SAMPLE]]
        rows = sum(
            bool(_SECOND_FIELD.match(line)) or any(text in line != text for text in texts)
            for _, line in sample
        )
        if jsonl.matches(sample) or 2 * rows >= max(len(sample), 1):
            return None
        filled = [line for line in lines if line.strip()]
        if len(filled) == len(gold):
            lines = filled
        elif len(lines) < len(gold) or any(map(str.strip, lines[len(gold) :])):
            raise InputError(
                f"{self.name}: found {len(filled):,} answer(s); expected {len(gold):,}, one a line "
                "for each row of the gold, with no header."
            )
        return [line.strip() for line in lines[: len(gold)]]


def check_same_rows(gold: Sequence[Any], found: Sequence[Any], name: str) -> None:
    """Refuse a table whose rows do not have the texts of the gold's rows, in the same order."""
    for expected, own in itertools.zip_longest(gold, found):
        if not (expected and own and _unspaced(expected.text) == _unspaced(own.text)):
            start = max(_shared(expected.text, own.text) - 10, 0) if expected and own else 0
            places = ((each.line, each.text[start:]) if each else None for each in (expected, own))
            raise _differing(name, *places)


class Alignment:
    """Moves offsets from a system's sentences to the gold's. The two may differ in their white
    space and in where the sentences end, but any other difference is refused with its line."""

    def __init__(self, gold: Sequence[Any], found: Sequence[Any], name: str) -> None:
        self._gold, self._found, self._name = _Characters(gold), _Characters(found), name
        if self._gold.text != self._found.text:
            at = _shared(self._gold.text, self._found.text)
            raise _differing(name, self._gold.place(at), self._found.place(at))

    def moved(self, segments: Iterable[Iterable[Segment]]) -> list[list[Segment]]:
        """Given the segments of each of the system's sentences, return those of each gold one."""
        gold, found = ([each.text for each in own.examples] for own in (self._gold, self._found))
        if gold == found:
            return list(map(list, segments))
        moved: list[list[Segment]] = [[] for _ in self._gold.examples]
        for index, own in enumerate(segments):
            for segment in own:
                number, placed = self.moved_together(index, [segment])
                moved[number] += placed
        return moved

    def moved_together(self, index: int, segments: Sequence[Segment]) -> tuple[int, list[Segment]]:
        """Return the gold sentence that holds some segments of a system's, and their places."""
        gold, found = self._gold, self._found
        bounds = [(found.before(index, s.start), found.before(index, s.end) - 1) for s in segments]
        first, last = min(first for first, _ in bounds), max(last for _, last in bounds)
        if last >= gold.firsts[(number := gold.owner(first)) + 1]:
            raise InputError(
                f"{self._name}, line {found.examples[index].line}: a span runs past the end of the "
                f"gold's sentence at line {gold.examples[number].line}, in "
                f"{excerpt(found.text[first : last + 1])}. Give the system a sentence at a time."
            )
        return number, [
            Segment(gold.offsets[first], gold.offsets[last] + 1, segment.label)
            for (first, last), segment in zip(bounds, segments, strict=True)
        ]

    def ends(self) -> Iterator[tuple[int, int]]:
        """Yield the gold example in which each of the system's ends, and the offset there."""
        for stop in self._found.firsts[1:]:
            yield self._gold.owner(stop - 1), self._gold.offsets[stop - 1] + 1


class _Characters:
    """The characters of some examples that are not white space, numbered through all of them."""

    def __init__(self, examples: Sequence[Any]) -> None:
        self.examples, texts = examples, [_unspaced(each.text) for each in examples]
        self.text = "".join(texts)
        self.firsts = list(itertools.accumulate(map(len, texts), initial=0))  # [example + 1]

    @cached_property
    def offsets(self) -> list[int]:
        """Each character's offset in its example."""
        texts = (each.text for each in self.examples)
        return [at for text in texts for at, unit in enumerate(text) if not unit.isspace()]

    def owner(self, character: int) -> int:
        return bisect.bisect_right(self.firsts, character) - 1

    def before(self, example: int, offset: int) -> int:
        """Count the characters before an offset in an example."""
        return bisect.bisect_left(self.offsets, offset, *self.firsts[example : example + 2])

    def place(self, character: int) -> tuple[int, str] | None:
        """Return a character's line and the text from it on, or None if the text has ended."""
        if character == len(self.text):
            return None
        example, offset = self.examples[self.owner(character)], self.offsets[character]
        line = example.line_at(offset + 1) if hasattr(example, "line_at") else example.line
        return line, example.text[offset:]


def _shared(first: str, second: str) -> int:
    """Count the characters that two texts share at their starts."""
    return sum(itertools.takewhile(bool, map(str.__eq__, first, second)))


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _differing(
    name: str, expected: tuple[int, str] | None, found: tuple[int, str] | None
) -> InputError:
    gold = (
        f"line {expected[0]} of the gold has {excerpt(expected[1])}"
        if expected
        else "the gold has ended"
    )
    own = f", line {found[0]}: found {excerpt(found[1])}" if found else ": the file ends"
    return InputError(f"{name}{own}, where {gold}. {_REMEDY}")
