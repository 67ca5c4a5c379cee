"""TextRank (Mihalcea and Tarau, 2004): PageRank on a graph of the words that occur together.

    rank(a) = 1 - d + d · Σ_b rank(b) · weight(a, b) / Σ_c weight(b, c)

The number of sweeps, their order and the final scale are jieba's, so that a threshold which was
chosen for its weights still means the same.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from seqlabel.compat.jieba.analyse.extractor import KeywordExtractor, Term, best_terms
from seqlabel.compat.jieba.analyse.names import with_whole_names
from seqlabel.compat.jieba.posseg import pair

_SWEEPS = 10
_FLAGS = ("ns", "n", "vn", "v")


class UndirectWeightedGraph:
    d = 0.85  # the damping

    def __init__(self) -> None:
        self.graph: defaultdict[Any, list[tuple[Any, Any, float]]] = defaultdict(list)

    def addEdge(self, start: Any, end: Any, weight: float) -> None:
        for node, other in ((start, end), (end, start)):
            self.graph[node].append((node, other, weight))

    def rank(self) -> dict[Any, float]:
        """Return the rank of each node. The highest is 1."""
        if not (graph := self.graph):
            return {}
        totals = {node: sum(weight for *_, weight in edges) for node, edges in graph.items()}
        ranks = dict.fromkeys(graph, 1 / len(graph))
        for node in sorted(graph) * _SWEEPS:
            votes = (ranks[other] * weight / totals[other] for _, other, weight in graph[node])
            ranks[node] = 1 - self.d + self.d * sum(votes)
        floor, top = min(ranks.values()) / 10, max(ranks.values())
        return {node: (rank - floor) / (top - floor) for node, rank in ranks.items()}


class TextRank(KeywordExtractor):
    pos_filt = frozenset(_FLAGS)

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer
        self.span = 5  # the tokens of a window within which words are neighbours

    def pairfilter(self, wp: pair) -> bool:
        """Return whether a word may be a keyword."""
        return wp.flag in self.pos_filt and self._is_candidate(wp.word)

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Collection[str] = _FLAGS,
        withFlag: bool = False,
    ) -> list[Any]:
        """The keywords, best first. The arguments are those of `TFIDF.extract_tags`, except that
        an empty `allowPOS` allows nothing."""
        own = copy.copy(self)  # as other threads may allow other tags
        own.pos_filt = frozenset(allowPOS)
        terms: dict[int, Term] = {
            place: each if withFlag else each.word
            for place, each in enumerate(with_whole_names(self.tokenizer, sentence, own.pos_filt))
            if own.pairfilter(each)
        }
        neighbours = Counter(
            (term, terms[later])
            for place, term in terms.items()
            for later in range(place + 1, place + self.span)
            if later in terms
        )
        graph = UndirectWeightedGraph()
        for (first, second), count in neighbours.items():
            graph.addEdge(first, second, count)
        return best_terms(graph.rank(), topK, withWeight)

    extract_tags = textrank
