"""TextRank (Mihalcea and Tarau, 2004): PageRank on a graph of the words that occur together.

    rank(a) = 1 - d + d · Σ_b rank(b) · weight(a, b) / Σ_c weight(b, c)

The number of sweeps, their order and the final scale are jieba's, so that a threshold which was
chosen for its weights still means the same.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

from seqlabel.compat.jieba.posseg import pair

Term = TypeVar("Term", bound=str | pair)

_DAMPING = 0.85
_SWEEPS = 10


def text_ranks(neighbours: Iterable[tuple[Term, Term]]) -> dict[Term, float]:
    """The rank of each term that has a neighbour. The highest is 1."""
    weights: defaultdict[Term, Counter[Term]] = defaultdict(Counter)
    for first, second in neighbours:
        weights[first][second] += 1
        weights[second][first] += 1
    if not weights:
        return {}
    totals = {term: edges.total() for term, edges in weights.items()}
    ranks = dict.fromkeys(weights, 1 / len(weights))
    for term in sorted(weights) * _SWEEPS:
        votes = (ranks[other] * weight / totals[other] for other, weight in weights[term].items())
        ranks[term] = 1 - _DAMPING + _DAMPING * sum(votes)
    floor, top = min(ranks.values()) / 10, max(ranks.values())
    return {term: (rank - floor) / (top - floor) for term, rank in ranks.items()}
