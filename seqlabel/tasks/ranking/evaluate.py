"""Scores a ranker by NDCG."""

from collections.abc import Sequence
from typing import NamedTuple

from seqlabel.corpus.fields import Naming
from seqlabel.corpus.predictions import PredictionFile
from seqlabel.corpus.texts import Query, read_queries
from seqlabel.corpus.writing import as_field
from seqlabel.errors import InputError, excerpt
from seqlabel.metrics.bootstrap import Counts
from seqlabel.metrics.texts import DEPTHS, ndcg, score_rankings
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions, SpanPair
from seqlabel.tasks.ranking.examples import grades_of, judged, numbered
from seqlabel.tasks.ranking.predict import RankingPredictor, cosines

_DEPTH = 3  # of the main score


class Ranking(NamedTuple):
    """A query with all its judged documents, and the score that a system gives each."""

    query: Query
    scores: list[float]


class RankingEvaluator(Evaluator[RankingPredictor]):
    main_scores = (f"ndcg@{_DEPTH}",)
    accepts = ("fields",)
    has_spans = False

    def predict(self, gold: Sequence[Query], weigh: bool = False) -> list[Ranking]:
        queries = list(judged(gold))
        numbers = numbered(queries)
        vectors = self.predictor.encode(numbers)

        def ranking(query: Query) -> Ranking:
            documents = [numbers[each] for each in query.documents]
            return Ranking(
                query, cosines(vectors[numbers[query.text]], vectors[documents]).tolist()
            )

        return list(map(ranking, queries))

    @classmethod
    def read_answers(cls, file: PredictionFile, gold: Sequence[Query]) -> list[Ranking]:
        """The file has a row of query, document and score for each judged pair, in any order."""
        corpus = read_queries(file.path, Naming(), file.format, file.encoding, are_scores=True)
        known, scores = {as_field(text) for text in numbered(gold)}, {}
        for query in corpus.sentences:
            if strange := [t for t in (query.text, *query.documents) if as_field(t) not in known]:
                raise InputError(
                    f"{corpus.name}, the query at line {query.line}: found {excerpt(strange[0])}, "
                    "which the gold lacks. Expected the gold's queries and documents, unchanged."
                )
            for document, score in zip(query.documents, grades_of(query), strict=True):
                scores[as_field(query.text), as_field(document)] = score

        def score_of(query: Query, document: str) -> float:
            if (key := (as_field(query.text), as_field(document))) not in scores:
                raise InputError(
                    f"{corpus.name}: found no score of {excerpt(document)} for the query at line "
                    f"{query.line} of the gold, {excerpt(query.text)}. Score every judged pair."
                )
            return scores[key]

        return [Ranking(q, [score_of(q, each) for each in q.documents]) for q in judged(gold)]

    @classmethod
    def measure(
        cls, gold: Sequence[Query], answers: Sequence[Ranking], options: ScoreOptions
    ) -> dict[str, float]:
        return score_rankings((grades_of(query), scores) for query, scores in answers)

    @classmethod
    def pairs(cls, example: Query, answer: Ranking, options: ScoreOptions) -> list[SpanPair]:
        """Compare the first document with a best one. Of tied documents, the worst comes first."""
        grades, documents = grades_of(answer.query), answer.query.documents
        first = max(range(len(grades)), key=lambda at: (answer.scores[at], -grades[at]))
        best = grades.index(max(grades))
        found = documents[best if grades[first] == grades[best] else first]
        return [SpanPair.of_whole(example.text, example.line, documents[best], found)]

    @classmethod
    def counts(
        cls, gold: Sequence[Query], answers: Sequence[Ranking], options: ScoreOptions
    ) -> Counts:
        rows = (
            (ndcg(grades_of(query), scores)[DEPTHS.index(_DEPTH)], 1)
            if any(grades_of(query))
            else (0, 0)
            for query, scores in answers
        )
        return Counts.of(cls.main_scores[0], rows)
