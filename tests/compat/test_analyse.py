"""Tags and keywords."""

import pytest

import seqlabel
from seqlabel.compat.jieba import analyse, posseg

TEXT = "熊猫是中国的动物，熊猫喜欢竹子，竹子是熊猫的食物，WWF保护熊猫和竹子。"


def test_tags_are_spelt_as_in_jieba():
    found = " ".join(map(str, posseg.cut("我的朋友买了Python书，3！")))
    assert found == "我/r 的/uj 朋友/n 买/v 了/ul Python/eng 书/n ，/x 3/m ！/x"


def test_a_users_tag_holds(ours):
    tagger = posseg.POSTokenizer(ours)
    tagger.add_word("Blue Heron", tag="brand")
    tagger.add_word("北京", 100, "city")
    flags = dict(map(tuple, tagger.cut("Blue Heron在北京")))
    assert flags == {"Blue Heron": "brand", "在": "p", "北京": "city"}


def test_keywords():
    assert analyse.extract_tags(TEXT, topK=2) == ["熊猫", "竹子"]
    assert set(analyse.textrank(TEXT, topK=2)) == {"熊猫", "竹子"}
    assert analyse.extract_tags("") == analyse.textrank("熊猫") == []


NAMES = "毛泽东在北京会见了中国人民银行的代表。"


@pytest.mark.parametrize("model", ["zh-words-open", "zh-words"])  # the second splits names
def test_keywords_keep_names_whole(ours, model):
    ours.set_model(model)
    by_counts, by_rank = analyse.TFIDF(), analyse.TextRank()
    by_counts.postokenizer = by_rank.tokenizer = posseg.POSTokenizer(ours)
    for flag, name in {"nr": "毛泽东", "ns": "北京", "nt": "中国人民银行"}.items():
        assert by_counts.extract_tags(NAMES, allowPOS=(flag,)) == [name]
    assert {*by_rank.textrank(NAMES, allowPOS=("nr", "ns"))} == {"毛泽东", "北京"}
    ours.add_word("北京", tag="nt")
    assert by_counts.extract_tags(NAMES, allowPOS=("ns",)) == []


def test_the_default_models_are_open(ours):
    models = (
        posseg._default_tagger(),
        analyse.names._recogniser(),
        seqlabel.Model(ours._load().predictor.data),
    )
    assert {model.terms for model in models} == {"open"}


def test_another_model_of_tags_can_be_chosen(ours):
    tagger, words = posseg.POSTokenizer(ours), ours.lcut(NAMES)
    tagger.set_pos_model("zh-pos")
    expected = seqlabel.load("zh-pos").tag(words)
    assert [each.flag for each in tagger.cut(NAMES)][:4] == expected[:4]
    with pytest.raises(seqlabel.OptionError, match="universal tags"):
        tagger.set_pos_model("en-pos")


def test_punctuation_is_never_a_keyword():
    text = "熊猫……——\r\n熊猫👍🏽👍🏽……"
    assert analyse.extract_tags(text) == analyse.extract_tags(text, allowPOS=["n", "x"]) == ["熊猫"]
    assert analyse.textrank(text, allowPOS=["x"]) == []


def test_stop_words_reach_both_extractors(write, monkeypatch):
    for extractor in (analyse.default_tfidf, analyse.default_textrank):
        monkeypatch.setattr(extractor, "stop_words", set())
    analyse.set_stop_words(write("\ufeff熊猫 \r\n\r\nWWF\r\n".encode("utf-16-le")))
    for keywords in (
        analyse.extract_tags(TEXT),
        analyse.textrank(TEXT, allowPOS=["n", "v", "eng"]),
    ):
        assert "竹子" in keywords
        assert not {"熊猫", "WWF"} & set(keywords)
    assert "熊猫" in analyse.TFIDF().extract_tags(TEXT)


def test_a_users_idf(write):
    extractor = analyse.TFIDF(write("资源\t9e1\r\n\r\nNew York 2\r\n熊猫\u30001.0 \r\n"))
    assert extractor.idf_freq == {"资源": 90, "New York": 2, "熊猫": 1}
    found = extractor.extract_tags("熊猫，熊猫，资源，竹子", withWeight=True)
    assert found == [("资源", 22.5), ("熊猫", 0.5), ("竹子", 0.5)]


@pytest.mark.parametrize(
    "content",
    [
        "熊猫 1,5\nNew York 2\n",
        "熊猫,1.5,\n,,\nNew York,2,\n",
        "# counted in 2024\nword;df;idf\n熊猫;12;1,5\nNew York;7;2\n",
        ",0,1\n0,熊猫,1.5\n1,New York,2.0\n",
    ],
)
def test_an_idf_table_as_a_spreadsheet_saves_it(write, content):
    assert analyse.TFIDF(write(content)).idf_freq == {"熊猫": 1.5, "New York": 2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("熊猫 1\n竹子\n", "line 2: found '竹子'; expected a word, a space and a number"),
        ("熊猫 nan\n", "line 1"),
        ("熊猫\t12\t4.5\n", "line 1"),
        ("\n", "empty"),
    ],
)
def test_a_bad_idf_is_named(write, content, message):
    with pytest.raises(seqlabel.InputError, match=message):
        analyse.TFIDF(write(content))
