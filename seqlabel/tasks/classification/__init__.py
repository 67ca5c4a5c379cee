"""Text classification: one label for a whole text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Prediction:
    """The likeliest label of a text, with its probability; and those of all, the highest first."""

    label: str
    score: float
    probabilities: dict[str, float]
