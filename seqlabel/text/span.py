"""Labelled stretches of the untouched text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from seqlabel import kernel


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


_SLOTS = tuple(vars(Span)[field.name] for field in fields(Span))


def spans_of(starts: Sequence[int], *others: Iterable[Any]) -> list[Span]:
    """From a column for each field. The constructor would take longer than most networks do."""
    if kernel.native:
        return kernel.native.records(Span, len(starts), _SLOTS, (starts, *others))
    return list(map(Span, starts, *others))
