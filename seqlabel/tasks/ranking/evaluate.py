"""Scores a ranker by NDCG."""

from collections.abc import Sequence

from seqlabel.arrays import Floats
from seqlabel.corpus.texts import Query
from seqlabel.metrics.texts import score_rankings
from seqlabel.tasks.base.evaluate import Evaluator, ScoreOptions
from seqlabel.tasks.ranking.examples import grades_of, judged, numbered
from seqlabel.tasks.ranking.predict import RankingPredictor, cosines


class RankingEvaluator(Evaluator[RankingPredictor]):
    main_scores = ("ndcg@3",)
    accepts = ("fields",)

    def score(self, gold: Sequence[Query], options: ScoreOptions) -> dict[str, float]:
        queries = list(judged(gold))
        numbers = numbered(queries)
        vectors = self.predictor.encode(numbers)

        def scores(query: Query) -> Floats:
            documents = [numbers[each] for each in query.documents]
            return cosines(vectors[numbers[query.text]], vectors[documents])

        return score_rankings((grades_of(query), scores(query)) for query in queries)
