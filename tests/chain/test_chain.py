"""Tiny chains, against an enumeration of their paths."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlabel import chain


@st.composite
def problems(draw):
    """Whole scores make ties. Tag 0 is always allowed, so each sequence has a path."""
    tags = draw(st.integers(1, 4))
    lengths = np.array(draw(st.lists(st.integers(1, 4), min_size=1, max_size=3)))
    random = np.random.default_rng(draw(st.integers(0, 999)))
    scores = random.integers(-3, 4, (lengths.sum(), tags)).astype(float)
    transitions = random.integers(-3, 4, (tags + 1, tags + 1)).astype(float)
    scores[:, 1:][random.random((len(scores), tags - 1)) < 0.2] = -np.inf
    transitions[1:][random.random((tags, tags + 1)) < 0.2] = -np.inf
    transitions[-1, 0] = 1
    return scores, lengths, transitions


def paths(scores, lengths, transitions):
    """For each sequence: its first unit, and the score of every path."""
    edge = scores.shape[1]
    for start, length in zip(np.cumsum(lengths) - lengths, lengths, strict=True):
        yield (
            start,
            {
                path: sum(scores[start + time, tag] for time, tag in enumerate(path))
                + sum(transitions[step] for step in itertools.pairwise([edge, *path, edge]))
                for path in itertools.product(range(edge), repeat=length)
            },
        )


@given(problems())
def test_viterbi_finds_the_best_path(engine, problem):
    found = chain.viterbi(*problem).tolist()
    for start, scored in paths(*problem):
        best = min(scored, key=lambda path: (-scored[path], path[::-1]))
        assert tuple(found[start : start + len(best)]) == best


@given(problems())
def test_the_posterior_sums_over_all_paths(engine, problem):
    scores, _, transitions = problem
    marginals, counts, partitions = np.zeros_like(scores), np.zeros_like(transitions), []
    for start, scored in paths(*problem):
        partitions.append(sum(map(math.exp, scored.values())))
        for path, score in scored.items():
            probability = math.exp(score) / partitions[-1]
            marginals[start + np.arange(len(path)), path] += probability
            for step in itertools.pairwise([-1, *path, -1]):
                counts[step] += probability

    posterior = chain.Posterior(*problem)
    assert posterior.log_partition == pytest.approx(np.log(partitions))
    assert posterior.marginals == pytest.approx(marginals)
    assert posterior.transition_counts == pytest.approx(counts)


@given(problems())
def test_step_probabilities_multiply_to_that_of_a_span(problem):
    *_, (start, scored) = paths(*problem)
    tags = chain.viterbi(*problem)
    span = start + (len(tags) - start) // 2  # to the end of the last sequence
    steps = chain.Posterior(*problem).step_probabilities(tags, np.arange(len(tags)) <= span)
    agreeing = [s for path, s in scored.items() if path[span - start :] == tuple(tags[span:])]
    expected = sum(map(math.exp, agreeing)) / sum(map(math.exp, scored.values()))
    assert steps[span:].prod() == pytest.approx(expected)


def test_a_long_chain_with_large_scores_stays_finite(engine):
    scores = np.random.default_rng(0).normal(0, 300, (5000, 3))
    posterior = chain.Posterior(scores, np.array([5000]), np.zeros((4, 4)))
    assert posterior.log_partition == pytest.approx(np.logaddexp.reduce(scores, axis=1).sum())
