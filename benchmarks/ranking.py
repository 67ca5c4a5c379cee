"""BM25 and chance: the baselines of studies/ranking.toml."""

import re
from collections.abc import Callable, Sequence

import bm25s
import numpy as np

from benchmarks import corpora, measure
from seqlabel.arrays import Floats
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.texts import Query, read_queries
from seqlabel.metrics.texts import score_rankings

TERMS = {"ranking-zh": r"[^\W_]", "ranking-en": r"[^\W_]+"}


def bm25(queries: Sequence[Query], term: str) -> Callable[[Query], Floats]:
    """Over the different documents of all the queries. A query's terms count once."""
    documents = dict.fromkeys(each for query in queries for each in query.documents)
    numbers = {document: number for number, document in enumerate(documents)}
    index = bm25s.BM25(k1=1.2, b=0.75, method="lucene")
    index.index([re.findall(term, each.lower()) for each in documents], show_progress=False)

    def scores(query: Query) -> Floats:
        terms = sorted(set(re.findall(term, query.text.lower())))
        return index.get_scores(terms)[[numbers[each] for each in query.documents]]

    return scores


def print_baselines(corpus: str) -> None:
    queries = read_queries(corpora.tables(corpus)[2], Naming(), None, None).sentences
    tied = {"chance": lambda query: np.zeros(len(query.documents))}
    for name, rank in (tied | {"BM25": bm25(queries, TERMS[corpus])}).items():
        scores = score_rankings((query.grades, rank(query)) for query in queries)
        measure.row(corpus, name, *scores.values())


if __name__ == "__main__":
    measure.heading("corpus", "model", "NDCG@1", "NDCG@3", "NDCG@10")
    for name in TERMS:
        print_baselines(name)
