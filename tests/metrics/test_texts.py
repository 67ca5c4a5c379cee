import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from seqlabel.metrics.texts import score_labels, score_rankings, score_translations


@pytest.mark.filterwarnings("ignore:A single label")
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=1))
def test_labels_score_as_in_scikit_learn(pairs):
    gold, found = zip(*pairs, strict=True)
    scores = score_labels(gold, found)
    assert scores["accuracy"] == pytest.approx(100 * metrics.accuracy_score(gold, found))
    assert scores["macro_f1"] == pytest.approx(100 * metrics.f1_score(gold, found, average="macro"))
    matrix = [list(row.values()) for row in scores["confusion"].values()]
    assert matrix == metrics.confusion_matrix(gold, found).tolist()
    theirs = metrics.precision_recall_fscore_support(gold, found, zero_division=0)
    for name, values in zip(("precision", "recall", "f1"), theirs, strict=False):
        ours = [scores[f"{name}:{label}"] for label in scores["confusion"]]
        assert ours == pytest.approx(100 * values)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=14))
def test_ndcg_is_scikit_learns_with_ties_averaged(pairs):
    grades, scores = np.array([(1, 2), *pairs]).T
    found = score_rankings([(grades, scores), ([0, 0], [1, 2])])
    for depth in (1, 3, 10):
        expected = metrics.ndcg_score([2**grades - 1], [scores], k=depth)
        assert found[f"ndcg@{depth}"] == pytest.approx(100 * expected)


@pytest.mark.parametrize(
    ("reference", "found", "tokens"),
    [
        ("Le chat voit le chien rouge.", "le chat voit le chien rouge .", "13a"),
        ("我们今天在北京学习。", "我们明天在北京学习。", "zh"),
    ],
)
def test_bleu_is_sacrebleus(reference, found, tokens):
    bleu = score_translations([reference], [found])["bleu"]
    assert 50 < bleu == sacrebleu.corpus_bleu([found], [[reference]], tokenize=tokens).score < 100
