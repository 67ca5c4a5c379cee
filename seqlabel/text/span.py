"""Labelled stretches of the untouched text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """A labelled stretch of a text, such as a word, a sentence or an entity.

    Attributes:
        start: the offset of its first character.
        end: the offset just past its last character.
        text: `source[start:end]`, just as it was written.
        label: such as `WORD`, `SENTENCE`, `NOUN` or `PER`.
        score: its probability, or None if the model gives none, as when trained for a margin.
    """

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
