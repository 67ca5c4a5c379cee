"""The best path that uses each group of tags once, against enumeration."""

import itertools

import numpy as np
import pytest

from seqlabel.chain import Chain
from seqlabel.chain.once import viterbi_once


@pytest.mark.parametrize("has_edges", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_the_path_is_the_best_of_those_that_repeat_no_group(seed, has_edges):
    random, groups, lengths = np.random.default_rng(seed), np.array([0, 1, 1, 2, 3]), [5, 1, 4]
    scores = random.normal(size=(10, 6, 5) if has_edges else (10, 5)) + 2 * (groups > 0)
    transitions = random.normal(size=(6, 6))
    transitions[1:, 1:][random.random((5, 5)) < 0.2] = -np.inf
    whole = Chain(scores, transitions, lengths)
    found = viterbi_once(whole, groups)
    for units in whole.sequences():
        paths = np.array([*itertools.product(range(5), repeat=len(units))])
        paths = paths[np.all([(groups[paths] == each).sum(1) <= 1 for each in (1, 2, 3)], 0)]
        copies = np.concatenate([scores[units]] * len(paths))
        totals = Chain(copies, transitions, [len(units)] * len(paths)).score(paths.ravel())
        assert found[units].tolist() == paths[totals.argmax()].tolist()


def test_the_search_ends_where_no_path_keeps_the_limits():
    scores = np.array([[-np.inf, 0]] * 3)
    assert len(viterbi_once(Chain(scores), np.array([0, 1]))) == 3
