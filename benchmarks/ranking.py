"""DSSM with each encoder, beside BM25 and chance; and in English, letter trigrams against words.

Each run has one thread, and there are as many at once as cores. Arguments choose the rows whose
names contain them. Finished runs are cached.
"""

import re
from collections.abc import Callable, Sequence

import bm25s
import numpy as np

from benchmarks import corpora, measure, seeds
from seqlabel.arrays import Floats
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.texts import Query, read_queries
from seqlabel.metrics.texts import score_rankings
from seqlabel.store.recipe import read_recipe

RECIPES = {"rank-dnn": 3, "rank-clsm": 1, "rank-rnn": 1, "rank-lstm": 1}  # with their seeds
INPUTS = {"ranking-zh": ["characters"], "ranking-en": ["letter trigrams", "words"]}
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
        measure.row(corpus, name, "", *scores.values(), "")


def cells(corpus: str, recipe: str, input: str) -> list[str | float]:
    settings = {}
    if input == "words":
        width = read_recipe(recipe).embedders["trigram"].options["width"]
        settings["embedders"] = f"{{ word = {{ width = {width}, min_count = 1 }} }}"
    runs = seeds.runs(recipe, corpus, settings, RECIPES[recipe])
    scores = seeds.mean(runs, "ndcg@1"), seeds.spread(runs, "ndcg@3"), seeds.mean(runs, "ndcg@10")
    return [corpus, f"`{recipe}`", input, *scores, f"{seeds.mean(runs, 'seconds'):.0f}"]


if __name__ == "__main__":
    measure.heading("corpus", "model", "input", "NDCG@1", "NDCG@3", "NDCG@10", "seconds")
    for name, inputs in INPUTS.items():
        print_baselines(name)
        measure.rows(cells, [(name, recipe, input) for input in inputs for recipe in RECIPES])
