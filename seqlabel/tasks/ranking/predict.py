"""Orders the documents of a query by the cosine of their vectors with the query's."""

from collections.abc import Iterable, Sequence

import numpy as np

from seqlabel.arrays import Floats, unit_length
from seqlabel.errors import InputError
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.ranking import Candidate
from seqlabel.tasks.whole.predict import PooledPredictor

_DECIMALS = 5  # of a cosine. Beyond them, rounding would order documents that are really tied.


class RankingPredictor(PooledPredictor):
    call = command = "rank"
    network_path = ".pooled.Ranker"

    @classmethod
    def outputs(cls, recipe: Recipe, pieces: bytes) -> int:
        return 0

    def encode(self, texts: Iterable[str]) -> Floats:
        return unit_length(self.vectors(texts)).astype(np.float32)

    def rank(self, query: str, documents: Sequence[str]) -> list[Candidate]:
        if not query.strip():
            raise InputError("the query is empty. Expected a text to rank the documents for.")
        scores = cosines(self.encode([query])[0], self.encode(documents))
        order = np.argsort(-scores, kind="stable").tolist()
        return [Candidate(index, documents[index], float(scores[index])) for index in order]


def cosines(query: Floats, documents: Floats) -> Floats:
    return (documents.astype(np.float64) @ query).round(_DECIMALS)
