"""A user's word matches in simplified and in traditional characters."""

import pickle

import pytest

import seqlabel
from seqlabel.compat import jieba
from seqlabel.compat.jieba import posseg
from seqlabel.text.script import simplified

TEXT = "他們在網紅雲倉裡用B站視頻號賣貨"


@pytest.mark.parametrize("option", ["user_words", "preferred_words"])
@pytest.mark.parametrize("device", [None, "cpu"])
def test_a_list_does_the_same_to_both_scripts(engine, option, device):
    plain = seqlabel.load("zh-words").with_options(device=device)
    model = plain.with_options(**{option: ["网红云仓", "B站视频号"]})
    assert model.split(TEXT) != plain.split(TEXT)
    assert list(map(simplified, model.split(TEXT))) == model.split(simplified(TEXT))
    other = "用A站視頻號"  # letters are not folded
    assert model.spans(other) == plain.spans(other)


def test_jieba_adds_deletes_and_tags_in_both_scripts():
    ours = jieba.Tokenizer()
    ours.add_word("红云仓", tag="nz")
    ours.del_word("他们")
    ours.suggest_freq(("视", "频"), tune=True)
    for each in (ours, pickle.loads(pickle.dumps(ours))):
        assert each.lcut("他們在網紅雲倉看視頻") == [
            "他",
            "們",
            "在",
            "網",
            "紅雲倉",
            "看",
            "視",
            "頻",
        ]
        assert "紅雲倉" in each.lcut(TEXT, cut_all=True)
        assert each.get_FREQ("紅雲倉") == each.get_FREQ("红云仓")
        assert posseg.pair("紅雲倉", "nz") in posseg.POSTokenizer(each).cut(TEXT)
