"""Tiny chains, against an enumeration of their paths."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqlabel import kernel
from seqlabel.chain import Chain, Posterior, allowed_transitions, n_best, viterbi
from seqlabel.chain.segments import best_segments
from seqlabel.text.tags import GOES_ON, OPENS, Tagset

SCHEMES = [
    ["O", "B-X", "I-X", "B-Y", "I-Y"],
    ["O", "B-X", "I-X", "E-X", "S-X"],
    ["S", "B", "I", "E"],
]


@st.composite
def chains(draw, scales=(1,)):
    """Whole scores make ties. Tag 0 is always allowed, so each sequence has a path."""
    random = np.random.default_rng(draw(st.integers(0, 999)))
    if names := draw(st.sampled_from([None, *SCHEMES])):
        tags, allowed = len(names), allowed_transitions(names)
    else:
        tags = draw(st.integers(1, 4))
        allowed = random.random((tags + 1, tags + 1)) > 0.2
        allowed[0, 0] = allowed[-1, 0] = allowed[0, -1] = True
    lengths = draw(st.lists(st.integers(1, 4), min_size=1, max_size=3))
    shape = (sum(lengths), *draw(st.sampled_from([(), (tags + 1,)])), tags)
    scale = float(draw(st.sampled_from(scales)))
    scores = scale * random.integers(-3, 4, shape)
    scores[..., 1:][random.random(scores[..., 1:].shape) < 0.2] = -np.inf
    transitions = np.where(allowed, scale * random.integers(-3, 4, allowed.shape), -np.inf)
    return Chain(scores, transitions, lengths)


def cells(chain, start, path):
    """The places of the scores that a path uses."""
    for unit, (previous, tag) in enumerate(itertools.pairwise([-1, *path]), start):
        yield (unit, previous, tag) if chain.has_edges else (unit, tag)


def paths(chain):
    """For each sequence: its first unit, and the score of every path."""
    for start, length in zip(chain.offsets, chain.lengths, strict=False):
        yield (
            start,
            {
                path: sum(chain.scores[cell] for cell in cells(chain, start, path))
                + sum(chain.transitions[step] for step in itertools.pairwise([-1, *path, -1]))
                for path in itertools.product(range(chain.tags), repeat=length)
            },
        )


def log_sum(scores):
    return np.logaddexp.reduce(list(scores))


@given(chains())
def test_viterbi_finds_the_best_path(engine, chain):
    found = viterbi(chain).tolist()
    for start, scored in paths(chain):
        best = min(scored, key=lambda path: (-scored[path], path[::-1]))
        assert tuple(found[start : start + len(best)]) == best


@given(chains(), st.sampled_from([1, 2, 7, 700]))
def test_n_best_lists_the_best_allowed_paths_once_each(engine, chain, n):
    for found, (_, scored) in zip(n_best(chain, n), paths(chain), strict=True):
        best = sorted((score for score in scored.values() if score > -np.inf), reverse=True)
        assert [score for _, score in found] == best[:n]
        assert [scored[tuple(tags)] for tags, _ in found] == best[:n]
        assert len({tuple(tags) for tags, _ in found}) == len(found)


@given(chains(scales=(1, 40, 3000)))
def test_the_posterior_sums_over_all_paths(engine, chain):
    marginals, used = np.zeros((len(chain.scores), chain.tags)), np.zeros_like(chain.scores)
    counts, partitions = np.zeros((len(chain.lengths), *chain.transitions.shape)), []
    for index, (start, scored) in enumerate(paths(chain)):
        partitions.append(log_sum(scored.values()))
        for path, score in scored.items():
            probability = np.exp(score - partitions[-1])
            marginals[start + np.arange(len(path)), path] += probability
            for cell in cells(chain, start, path):
                used[cell] += probability
            for step in itertools.pairwise([-1, *path, -1]):
                counts[index][step] += probability

    posterior = Posterior(chain)
    assert posterior.log_partition == pytest.approx(partitions)
    assert posterior.marginals == pytest.approx(marginals)
    assert posterior.score_counts == pytest.approx(used)
    assert posterior.transition_counts == pytest.approx(counts)


@given(chains(), st.randoms(use_true_random=False))
def test_a_path_has_its_share_of_the_weight(chain, random):
    chosen = [(random.choice(list(scored)), scored) for _, scored in paths(chain)]
    found = Posterior(chain).log_probability([tag for path, _ in chosen for tag in path])
    assert found == pytest.approx(
        [scored[path] - log_sum(scored.values()) for path, scored in chosen]
    )


@given(chains(scales=(1, 40, 3000)))
def test_step_probabilities_multiply_to_that_of_a_span(engine, chain):
    *_, (start, scored) = paths(chain)
    tags = viterbi(chain)
    span = start + (len(tags) - start) // 2  # to the end of the last sequence
    steps = Posterior(chain).step_probabilities(tags, np.arange(len(tags)) <= span)
    agreeing = [s for path, s in scored.items() if path[span - start :] == tuple(tags[span:])]
    assert steps[span:].prod() == pytest.approx(
        np.exp(log_sum(agreeing) - log_sum(scored.values()))
    )


def test_a_path_that_underflows_at_both_ends_still_counts(engine):
    """Two tags never change into each other. The better one is far behind, seen from each end."""
    scores = np.zeros((1100, 2))
    scores[:, 1] = np.repeat([-5, 4, -5], [150, 800, 150])
    transitions = np.zeros((3, 3))
    transitions[0, 1] = transitions[1, 0] = -np.inf
    assert Posterior(Chain(scores, transitions)).log_partition == pytest.approx([1700])


@pytest.mark.parametrize("tags", [17, 55])
@pytest.mark.parametrize("has_edges", [False, True])
def test_the_kernel_agrees_with_numpy_on_many_tags(native, monkeypatch, tags, has_edges):
    random = np.random.default_rng(0)
    scores = random.normal(0, 5, (70, tags + 1, tags) if has_edges else (70, tags))
    chain = Chain(scores, random.normal(size=(tags + 1, tags + 1)), [60, 1, 9])
    best, several, posterior = viterbi(chain), n_best(chain, 3), Posterior(chain)
    assert not posterior._exact_logs  # the kernel did not hand the work over

    monkeypatch.setattr(kernel, "native", None)
    assert (best.tolist(), several) == (viterbi(chain).tolist(), n_best(chain, 3))
    for name in ("log_partition", "score_counts", "transition_counts"):
        np.testing.assert_allclose(getattr(posterior, name), getattr(Posterior(chain), name))


def test_a_sequence_with_no_path_has_no_weight(engine):
    chain = Chain([[0, 1], [-np.inf, -np.inf], [0, 0]], lengths=[2, 1])
    assert Posterior(chain).log_partition == pytest.approx([-np.inf, np.log(2)])
    assert [len(each) for each in n_best(chain, 5)] == [0, 2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.zeros((3, 2, 2)),), "expected .unit, tag. or"),
        ((np.zeros((3, 2)), np.zeros((2, 2))), r"expected \(3, 3\)"),
        ((np.zeros((3, 2)), None, [2, 2]), "sum to the 3 units"),
        ((np.zeros((3, 2)), None, [3, 0]), "positive lengths"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Chain(*arguments)


@pytest.mark.parametrize("scheme", ["BIO", "BIOES", "BIES", "plain"])
@given(seed=st.integers(0, 999), has_edges=st.booleans(), scale=st.sampled_from([1, 500]))
@settings(max_examples=20)
def test_a_segment_is_as_likely_as_the_paths_that_spell_it(engine, scheme, seed, has_edges, scale):
    def spelled(path):
        edges = [at for at, tag in enumerate(path) if tagset.kinds[tag] != GOES_ON]
        pairs = itertools.pairwise([*edges, len(path)])
        return [(a, b, path[a]) for a, b in pairs if tagset.kinds[path[a]] == OPENS]

    tagset, random = (
        Tagset("XY" if scheme in ("BIO", "plain") else "X", scheme),
        np.random.default_rng(seed),
    )
    allowed = tagset.allowed_transitions
    scores = scale * random.normal(size=(7, *[len(allowed)] * has_edges, len(tagset)))
    transitions = np.where(allowed, scale * random.normal(size=allowed.shape), -np.inf)
    chain = Chain(scores, transitions, [4, 1, 2])
    found = list(zip(*best_segments(chain, tagset.kinds, True), strict=True))
    for (start, stop), (_, every) in zip(
        itertools.pairwise(chain.offsets), paths(chain), strict=True
    ):
        own = [(a - start, b - start, *rest) for a, b, *rest in found if start <= a < stop]
        assert [each[:3] for each in own] == spelled(max(every, key=every.get))
        for *segment, probability in own:
            with_it = [score for path, score in every.items() if tuple(segment) in spelled(path)]
            assert probability == pytest.approx(np.exp(log_sum(with_it) - log_sum(every.values())))
