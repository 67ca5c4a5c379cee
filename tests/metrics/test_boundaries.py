import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlabel
from seqlabel.metrics.boundaries import best_threshold, score_boundaries


def test_a_worked_example():
    pairs = [([10, 20, 30], [10, 15, 17, 20]), ([], [])]  # 2 right, 2 false, 1 missed
    assert score_boundaries(pairs, beta=2) == pytest.approx(
        {
            "precision": 100 * 2 / 4,
            "recall": 100 * 2 / 3,
            "f1": 100 * 4 / 7,
            "f_beta": 100 * 5 * (2 / 4) * (2 / 3) / (4 * 2 / 4 + 2 / 3),
            "error_rate": 100 * 3 / 5,
            "accuracy": 100 * 2 / 5,
        }
    )


@given(
    st.lists(st.tuples(st.floats(0, 1), st.booleans()), min_size=1), st.sampled_from([0.5, 1, 3])
)
def test_no_other_step_is_a_better_threshold(gaps, beta):
    gold = [-5, *(index for index, (_, is_end) in enumerate(gaps) if is_end)]

    def score(threshold):
        cuts = [index for index, (probability, _) in enumerate(gaps) if probability >= threshold]
        return score_boundaries([(gold, cuts)], beta)["f1" if beta == 1 else "f_beta"]

    found = best_threshold(*map(np.array, zip(*gaps, strict=True)), len(gold), beta)
    assert score(found) == pytest.approx(max(score(step / 100) for step in range(1, 100)))


@pytest.mark.parametrize(("name", "f1"), [("wsj", 78.78), ("europarl", 99.13)])
def test_the_baseline_gives_the_known_figures(corpora, name, f1):
    """As another implementation of the rule and the score measured them."""
    found = seqlabel.evaluate("sentences-regex", corpora / name / "test.txt.xz")["f1"]
    assert found == pytest.approx(f1, abs=0.01)
