import logging

import pytest

from seqlabel.corpus.segmented import read_segmented
from seqlabel.corpus.wordlist import read_entries
from seqlabel.metrics.segmentation import score_words


def test_a_worked_example():
    pairs = [
        (["研究", "生命", "起源"], ["研究生", "命", "起源"]),
        (["好", "好好"], ["好好", "好"]),  # the same words, in the wrong places
        (["他", "来了"], ["他", "来", "了"]),
    ]
    assert score_words(pairs, {"研究", "生命", "好", "他"}) == pytest.approx(
        {
            "precision": 100 * 2 / 8,
            "recall": 100 * 2 / 7,
            "f1": 100 * 4 / 15,
            "oov_rate": 100 * 3 / 7,
            "oov_recall": 100 * 1 / 3,
            "iv_recall": 100 * 1 / 4,
        }
    )


def test_a_recall_with_nothing_to_count_is_left_out():
    assert "oov_recall" not in score_words([(["他"], ["他"])], {"他"})


def test_a_word_with_a_space_does_not_shift_those_after_it():
    assert score_words([(["a", "b", "好"], ["a b", "好"])], set())["precision"] == 50


@pytest.mark.parametrize(("name", "f1", "oov_rate"), [("pku", 81.8, 5.8), ("msr", 81.3, 2.6)])
def test_gives_the_known_figures(corpora, name, f1, oov_rate, tmp_path):
    """The OOV rates are the bakeoff's (Emerson 2005); the F1 is jieba 0.42.1's."""
    import jieba

    jieba.setLogLevel(logging.ERROR)
    peer = jieba.Tokenizer()
    peer.tmp_dir = tmp_path
    gold = read_segmented(corpora / name / "test.txt.xz").sentences
    vocabulary = {entry.word for entry in read_entries(corpora / name / "words.txt.xz")}
    scores = score_words([(each.words, peer.lcut(each.text)) for each in gold], vocabulary)
    assert (scores["f1"], scores["oov_rate"]) == pytest.approx((f1, oov_rate), abs=0.06)
