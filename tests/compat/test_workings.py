"""What dependents reach into, and the layer in jieba's place."""

import pickle
import subprocess
import sys

import pytest

from seqlabel.compat import jieba
from seqlabel.compat.jieba import analyse, posseg
from seqlabel.compat.jieba.analyse.textrank import TextRank
from seqlabel.compat.jieba.analyse.tfidf import DEFAULT_IDF, TFIDF, KeywordExtractor

MAIN = "清华 30 nz\n大学 60 n\n清华大学 10 school\n"


@pytest.fixture
def small(write):
    return jieba.Tokenizer(write(MAIN))


def test_the_prefix_dictionary_follows_added_words(small):
    small.add_word("学生会", 5)
    expected = {"清": 0, "清华": 30, "清华大": 0, "清华大学": 10, "大": 0, "大学": 60}
    assert small.gen_pfdict(small.get_dict_file()) == (expected, 100)
    assert expected | {"学": 0, "学生": 0, "学生会": 5} == small.FREQ
    small.add_word("大", 7)
    assert (small.FREQ["大"], small.total) == (7, 112)
    assert small.get_DAG("清华大学生") == {0: [1, 3], 1: [1], 2: [2, 3], 3: [3], 4: [4]}


def test_changes_to_the_prefix_dictionary_reach_the_cuts(small):
    text = "我们在清华大学研究生命"
    before = small.lcut(text)
    small.FREQ["究生"], small.FREQ["我们"] = 10**6, 0  # the second as a prefix
    assert {"究生", "我们"} <= set(pickle.loads(pickle.dumps(small)).lcut(text))
    del small.FREQ["究生"]
    assert small.lcut(text) == before
    assert small.FREQ.pop("清华大学") == 10
    assert {"清华", "大学"} <= set(small.lcut(text))
    small.initialized = False
    assert small.lcut(text) == before
    small.FREQ, small.total = {"我": 0, "我们在": 4}, 4
    assert small.lcut("我们在大学", cut_all=True) == ["我们在", "大", "学"]


@pytest.mark.dependents
def test_the_default_dictionary_can_be_read_as_jiebas_file_is():
    rows = (line.decode().rstrip("\n").split(" ") for line in jieba.get_dict_file())
    table = {word: (int(frequency), tag) for word, frequency, tag in rows}
    assert len(table) > 330_000
    assert table["北京"] == (34488, "ns")


def test_a_main_dictionarys_tags_hold_unless_the_user_gives_another(small):
    tagger = posseg.POSTokenizer(small)
    assert posseg.pair("清華大學", "school") in tagger.cut("他在清華大學")
    tagger.word_tag_tab["清华大学"] = "nt"
    assert posseg.pair("清华大学", "nt") in tagger.cut("他在清华大学")


def test_extractors_can_be_changed_as_in_jieba(monkeypatch):
    class NoBamboo(TextRank):
        def pairfilter(self, wp):
            return super().pairfilter(wp) and wp.word != "竹子"

    text = "动物喜欢竹子，竹子是动物的食物"
    assert set(NoBamboo().textrank(text)) == set(analyse.textrank(text)) - {"竹子"}
    monkeypatch.setattr(KeywordExtractor, "STOP_WORDS", set(TFIDF.STOP_WORDS))
    TFIDF.STOP_WORDS.add("竹子")
    assert TFIDF(DEFAULT_IDF).extract_tags(text, 1) == ["动物"]


def test_install_puts_the_layer_in_jiebas_place():
    program = """
import sys, seqlabel, seqlabel.compat.jieba as layer
sys.modules["jieba"] = sys
try:
    layer.install()
except seqlabel.OptionError as error:
    print(error)
del sys.modules["jieba"]
layer.install(), layer.install()
import jieba.analyse, jieba.finalseg, jieba.posseg as pseg
from jieba._compat import strdecode
from jieba.analyse.textrank import TextRank
from jieba.analyse.tfidf import TFIDF
assert jieba is layer and pseg.dt.tokenizer is layer.dt and TFIDF is layer.analyse.TFIDF
assert callable(jieba.analyse.tfidf) and jieba.logging.INFO == 20
from seqlabel.tasks.segmenters import jieba_words
try:
    jieba_words("")
except seqlabel.OptionError as error:
    print(error)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "imported already" in printed
    assert "needs the cuts of jieba itself" in printed
