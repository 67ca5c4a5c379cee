import pytest

import seqlabel


def test_oov_goes_by_the_training_words_unless_a_list_is_given(toy_model, write):
    gold = write("我们 喜欢 鹦鹉 。\n")
    assert seqlabel.evaluate(toy_model, gold)["oov_rate"] == 25
    assert seqlabel.evaluate(toy_model, gold, vocabulary=["我们"])["oov_rate"] == 75


def test_the_model_does_not_see_the_golds_spaces(toy_model, write):
    assert seqlabel.evaluate(toy_model, write("我 们 喜欢 。\n"))["recall"] == 50


@pytest.mark.parametrize(
    ("name", "gold", "floor"),
    [
        ("zh-words", "pku/test.txt.xz", 96.6),
        ("zh-words-open", "ud-zh-gsdsimp/zh_gsdsimp-ud-test.conllu.xz", 96.8),
        ("sentences", "wsj/test.txt.xz", 98.0),
        ("sentences-open", "wsj/test.txt.xz", 97.0),
    ],
)
def test_a_bundled_model_scores_what_its_card_says(corpora, name, gold, floor):
    model = seqlabel.load(name)
    f1 = seqlabel.evaluate(model, corpora / gold)["f1"]
    assert f1 == pytest.approx(model.card["scores"]["test"]["f1"], abs=0.01)
    assert f1 >= floor
