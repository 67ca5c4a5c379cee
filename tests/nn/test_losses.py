import itertools
import math

import pytest
import torch

from seqlabel.nn.losses import Pairwise, PairwiseOptions


def test_the_pairwise_loss_is_the_sum_over_its_pairs():
    torch.manual_seed(0)
    queries, vectors = torch.randn(3, 4), torch.randn(5, 4)
    # Query, grade, text. Text 0 is judged under two queries.
    rows = [(0, 2, 0), (0, 1, 1), (0, 1, 2), (1, 1, 3), (1, 0, 0), (2, 1, 4)]

    def loss(query, better, worse):
        cosines = torch.cosine_similarity(queries[query, None], vectors[[better, worse]])
        return math.log(1 + math.exp(-3 * (cosines[0] - cosines[1])))

    expected = sum(
        loss(query, text, other)
        for (query, grade, text), (owner, less, other) in itertools.product(rows, rows)
        if query == owner and grade > less
    )
    for query, grade, text in rows:
        own = {each for owner, _, each in rows if owner == query}
        strangers = [loss(query, text, each) for *_, each in rows if each not in own]
        expected += 2 * sum(strangers) / len(strangers) * (grade > 0)
    owners, grades, texts = torch.tensor(rows).T
    found = Pairwise(PairwiseOptions(3, 2))(queries, vectors[texts], owners, grades, texts)
    assert found.item() == pytest.approx(expected, rel=1e-5)
