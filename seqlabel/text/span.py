"""A labelled stretch of the untouched text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """`text` is `source[start:end]`. `score` is the probability that the model gives the span,
    or None from a model that was trained for a margin and has no probabilities."""

    start: int
    end: int
    text: str
    label: str
    score: float | None
