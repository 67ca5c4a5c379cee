"""Labelled stretches of the untouched text."""

import itertools
import operator
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is `source[start:end]`. `score` is the probability that the model gives the span,
    or None where there is none, as from a model that was trained for a margin."""

    start: int
    end: int
    text: str
    label: str
    score: float | None


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate, whose label is `V`, with its arguments in the order of the text."""

    predicate: Span
    arguments: tuple[Span, ...]


_NAMES = [field.name for field in fields(Span)]
_SETTERS = [vars(Span)[name].__set__ for name in _NAMES]


def spans_of(starts: Sequence[int], *others: Iterable[Any]) -> list[Span]:
    """From a column for each field. For many spans this takes a third of the constructor's time."""
    spans = list(map(object.__new__, itertools.repeat(Span, len(starts))))
    for setter, column in zip(_SETTERS, (starts, *others), strict=True):
        deque(map(setter, spans, column), maxlen=0)
    return spans


def columns_of(spans: Sequence[Span]) -> list[list[Any]]:
    """For `spans_of`. Columns go between processes many times as fast as spans do."""
    return [list(map(operator.attrgetter(name), spans)) for name in _NAMES]
