import numpy as np
import pytest
from scipy import stats

from seqlabel.metrics.bootstrap import Counts, estimate
from seqlabel.metrics.texts import bleu_counts, score_translations


def accuracy(right):
    return Counts.of("accuracy", ((each, 1) for each in right))


def test_a_difference_has_the_interval_of_scipys_paired_bootstrap():
    random = np.random.default_rng(1)
    sizes = random.integers(5, 40, 200)
    first = random.binomial(sizes, 0.8)
    second = np.minimum(first + random.integers(-1, 3, 200), sizes)

    def gain(first, second, sizes, axis):
        return 100 * (second - first).sum(axis) / sizes.sum(axis)

    np.random.seed(0)
    expected = stats.bootstrap((first, second, sizes), gain, paired=True, method="percentile")
    found = estimate(
        *([Counts.of("f1", zip(each, sizes, strict=True))] for each in (second, first))
    )
    assert found.value == pytest.approx(gain(first, second, sizes, 0))
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval, abs=0.06)


def test_p_is_near_that_of_a_paired_t_test():
    first, second = [1] * 45 + [0] * 30 + [1] * 300, [0] * 45 + [1] * 30 + [1] * 300
    found = estimate([accuracy(first)], [accuracy(second)], resamples=10_000)
    assert found.p == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0.02)


def test_a_system_does_not_differ_from_itself():
    own = [accuracy([1, 0, 1])]
    assert estimate(own, own) == (0, 0, 0, 1)


def test_where_only_seeds_vary_the_interval_is_students():
    scores = np.array([86.1, 86.9, 86.4, 87.2, 86.0])
    runs = [Counts.of("f1", [(each, 100)] * 9) for each in scores]
    expected = stats.ttest_1samp(scores - 86, 0)
    found = estimate(runs, [Counts.of("f1", [(86, 100)] * 9)], resamples=20_000)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), abs=0.03)
    assert found.p == pytest.approx(expected.pvalue, abs=0.01)


def test_an_interval_stays_within_what_a_percentage_can_be():
    def runs(*scores):
        return [Counts.of("f1", [(each, 100)] * 9) for each in scores]

    assert estimate(runs(97, 99))[:3] == (98, pytest.approx(85.3, abs=2), 100)
    assert estimate(runs(1, 3))[:3] == (2, 0, pytest.approx(14.7, abs=2))
    assert estimate(runs(90, 10), runs(10, 80))[:3] == (5, -100, 100)
    assert estimate(runs(150, 152)).high > 152  # a count, such as that of the predicted words


def test_the_counts_of_bleu_add_up_to_sacrebleus_score():
    references = ["the cat sat on the mat .", "a dog barks", "it rains a lot here"]
    found = ["the cat sat on a mat .", "", "it rains here"]
    counts = Counts.of("bleu", bleu_counts(references, found))
    assert counts.score == pytest.approx(score_translations(references, found)["bleu"])
    assert estimate([counts], resamples=20).value == counts.score
