"""Reads queries with their clicked or graded documents."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from seqlabel.arrays import offsets_of
from seqlabel.corpus.fields import Naming
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.texts import Query, check_queries, read_queries
from seqlabel.errors import InputError
from seqlabel.features.base import Bags
from seqlabel.paths import AnyPath
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.gold import JudgedTexts
from seqlabel.tasks.whole.examples import WholeTextExamples

NEGATIVES = 20  # documents of other queries, among which clicked ones are ranked to be scored
GROUP = 500  # the most documents of a query that training compares with each other


class RankingExamples(WholeTextExamples):
    noun = "queries"

    check = staticmethod(check_queries)

    @classmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Query]:
        return read_queries(path, Naming.of(options), format, encoding)

    @classmethod
    def check_fits(cls, corpus: Corpus[Query], recipe: Recipe) -> None:
        if not any(any(grades_of(query)) for query in corpus.sentences):
            raise InputError(f"{corpus.name}: every relevance is 0. Expected some above that.")

    @classmethod
    def held_out(cls, sentences: Sequence[Any], share: float) -> tuple[list[Any], list[Any]]:
        """Hold out nothing if every model would get the same score on the held-out queries."""
        train, dev = super().held_out(sentences, share)
        can_tell = any(len({*grades_of(query)}) > 1 for query in judged(dev))
        return (train, dev) if can_tell else (list(sentences), [])

    @classmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Query],
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> JudgedTexts:
        sentences = [group for query in sentences for group in _groups(query)]
        numbers = numbered(sentences)
        documents = [numbers[each] for query in sentences for each in query.documents]
        counts = np.array([len(query.documents) for query in sentences])
        return JudgedTexts(
            cls.training_text(recipe, numbers, base, segmenter),
            np.array([numbers[query.text] for query in sentences]),
            Bags(np.array(documents), offsets_of(counts)),
            np.array([grade for query in sentences for grade in grades_of(query)], np.float32),
        )


def judged(queries: Sequence[Query]) -> Iterator[Query]:
    """Yield the queries with a grade for each document. Clicked documents get the grade 1, and the
    documents that follow them in the file join them as negatives, with the grade 0."""
    every = list(dict.fromkeys(each for query in queries for each in query.documents))
    places = {document: place for place, document in enumerate(every)}
    for query in queries:
        if query.grades is None:
            own, start = set(query.documents), places[query.documents[-1]]
            steps = range(min(len(every), len(own) + NEGATIVES))
            following = (every[(start + step) % len(every)] for step in steps)
            negatives = [each for each in following if each not in own][:NEGATIVES]
            grades = grades_of(query) + [0.0] * len(negatives)
            query = query._replace(documents=query.documents + negatives, grades=grades)
        yield query


def _groups(query: Query) -> Iterator[Query]:
    step = -(-len(query.documents) // GROUP)
    grades = grades_of(query)
    for at in range(step):
        yield query._replace(documents=query.documents[at::step], grades=grades[at::step])


def grades_of(query: Query) -> list[float]:
    return query.grades or [1.0] * len(query.documents)


def numbered(queries: Sequence[Query]) -> dict[str, int]:
    """Number the distinct texts of queries and documents, in order."""
    texts = dict.fromkeys(text for query in queries for text in (query.text, *query.documents))
    return {text: number for number, text in enumerate(texts)}
