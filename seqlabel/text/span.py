"""Labelled stretches of the untouched text."""

from dataclasses import dataclass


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
