"""Text classification: one label for a whole text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Prediction:
    """A text's likeliest label and its probability, with every label's, the highest first."""

    label: str
    score: float
    probabilities: dict[str, float]
