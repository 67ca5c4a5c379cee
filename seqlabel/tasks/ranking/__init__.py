"""Ranking of documents for a query, by their text vectors."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Candidate:
    """A document, with its index among those that were given, and its cosine with the query."""

    index: int
    text: str
    score: float
