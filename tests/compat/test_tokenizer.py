import io
import logging
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seqlabel
from seqlabel import kernel
from seqlabel.compat import jieba
from seqlabel.compat.jieba import entries, tokenizer
from seqlabel.text.protect import protect
from seqlabel.text.script import simplified
from seqlabel.text.trie import Trie
from tests.frozen import FROZEN

TEXT = "李小福是创新办主任也是云计算方面的专家"
PIECES = ["北京", "大学", "生", " ", "\r", "\n", "a1", "3.5%", "\u0301", "\u200d", "👍", "\ud800"]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join)


def made_up_words(count):
    han = [each for each in map(chr, range(0x4E00, 0x6000)) if simplified(each) == each]
    return [han[n % 997] + han[-1 - n // 997] + "龘" for n in range(count)]


@given(texts)
def test_no_text_is_lost(text):
    tokens = jieba.lcut(text)
    assert "".join(tokens) == "".join(jieba.cut(text, HMM=False)) == text
    assert list(jieba.cut(text)) == tokens
    assert list(jieba.cut_for_search(text)) == jieba.lcut_for_search(text)
    assert [each.word for each in jieba.posseg.cut(text)] == tokens
    assert all(text[start:end] == word for word, start, end in jieba.tokenize(text, "search"))
    assert set("".join(jieba.cut(text, cut_all=True))) == set(text)


def test_the_default_is_the_open_model_at_its_coarse_grain(ours):
    assert ours.lcut(TEXT) == seqlabel.load("zh-words-open").with_options(grain="coarse").split(
        TEXT
    )
    assert ours.lcut(TEXT)[0] == "李小福"
    ours.set_model("zh-words")
    assert ours.lcut(TEXT) == seqlabel.words(TEXT)


def test_without_hmm_only_dictionary_words_and_protected_runs_stay_whole(ours):
    ours.set_model("zh-words")
    text = "他1998年来到了网易杭研大厦用iPhone15"
    assert {"杭研", "1998年"} <= set(ours.cut(text))
    assert " ".join(ours.cut(text, HMM=False)) == "他 1998 年 来到 了 网易 杭 研 大厦 用 iPhone15"


def test_full_and_search_modes_follow_the_users_words(ours):
    ours.add_word("北京清华", 5)
    ours.del_word("华大")
    assert ours.lcut("北京清华大学", cut_all=True) == [
        "北京",
        "北京清华",
        "清华",
        "清华大学",
        "大学",
    ]
    ours.add_word("清华大学")
    ours.add_word("华大学", 1)
    assert ours.lcut_for_search("清华大学") == ["清华", "大学", "华大学", "清华大学"]


def test_search_mode_gives_the_parts_of_compounds(ours, engine):
    found = ours.lcut_for_search("2024年GPT-4o问COVID-19和糖尿病史")
    assert {"2024", "GPT", "COVID", "糖尿病"} <= set(found)
    ours.add_word("躺平")
    assert ours.lcut_for_search("2024年GPT-4o问COVID-19和糖尿病史") == found
    ours.del_word("糖尿病")
    assert "糖尿病" not in ours.lcut_for_search("糖尿病史")


@pytest.mark.parametrize("model", ["zh-words-open", "zh-words"])
@pytest.mark.parametrize(
    ("word", "text", "likelier"),
    [
        ("美的", "完美的一天", "完美 的"),
        ("台中", "电视台中午播出", "电视台 中午"),
        ("原神", "草原神话", "草原 神话"),
        ("台中", "舞台中央", "舞台 中央"),
        ("和服", "产品和服务", "和 服务"),
    ],
)
def test_an_added_word_cuts_through_no_likelier_one_until_its_frequency_is_high(
    ours, model, word, text, likelier
):
    ours.set_model(model)
    before = ours.lcut(text)
    for add in (ours.add_word, lambda word: ours.suggest_freq(word, True)):
        add(word)
        assert ours.lcut(text) == before
        assert ours.lcut(f"「{word}」") == ["「", word, "」"]
    assert likelier in " ".join(before)
    ours.add_word(word, 10**12)
    assert word in ours.lcut(text)


@pytest.mark.parametrize("frequency", [None, 5, "5"])
def test_a_new_word_wins_in_its_own_tokenizer(ours, engine, frequency):
    for word in ("躺平", "创新办主任"):
        ours.add_word(word, frequency)
    assert "躺平" in ours.lcut("年轻人选择躺平了")
    assert "创新办主任" in ours.lcut(TEXT)
    assert "创新办主任" not in jieba.lcut(TEXT)


def test_an_added_word_splits_no_protected_run(ours):
    for word in ("CP", "12个", "Blue Heron"):
        ours.add_word(word, 10**7)
    assert {"CPU", "Blue Heron"} <= set(ours.lcut("CPU和Blue Heron"))
    assert "12个" not in ours.lcut_for_search("有3012个")


def test_one_character_or_none_changes_no_cut(ours):
    for word in ("学", "", " "):
        ours.add_word(word)
    assert ours.lcut("我们在大学学习") == jieba.lcut("我们在大学学习")


def test_a_deleted_word_comes_apart_until_it_is_added_again(ours):
    ours.del_word("清华大学")
    assert ours.lcut("我在清华大学") == ["我", "在", "清华", "大学"]
    assert ours.get_FREQ("清华大学") == 0
    ours.add_word("清华大学")
    assert ours.lcut("我在清华大学") == ["我", "在", "清华大学"]


def test_suggest_freq_joins_and_splits_only_when_tuned(ours):
    ours.set_model("zh-words")
    text = "「台中」的中将在清华大学"
    before = ours.lcut(text)
    assert ours.suggest_freq("台中") > ours.suggest_freq(("中", "将")) == 0
    assert ours.lcut(text) == before
    for segment in ("台中", ("中", "将"), ["清", "华大学"]):
        ours.suggest_freq(segment, tune=True)
    assert " ".join(ours.cut(text)) == "「 台中 」 的 中 将 在 清 华大学"


@pytest.mark.parametrize("form", ["path", "str", "gbk", "binary", "text", "lines"])
def test_user_dictionaries(ours, write, form):
    content = "\ufeff云计算 5\r\n李小福 nr\r\n\r\nEdu Trust认证 2000\r\n专家 0\r\n"
    ours.load_userdict(
        {
            "path": write(content),
            "str": str(write(content)),
            "gbk": write(content[1:].encode("gbk"), "gbk.txt"),
            "binary": io.BytesIO(content.encode()),
            "text": io.StringIO(content),
            "lines": content.splitlines(),
        }[form]
    )
    assert {"云计算", "李小福", "Edu Trust认证", "专"} <= set(ours.cut(TEXT + "，Edu Trust认证"))
    assert ours.user_word_tag_tab == {"李小福": "nr"}


def test_a_bad_dictionary_is_named_and_adds_nothing(ours, tmp_path):
    with pytest.raises(
        seqlabel.InputError, match="line 2 or later: found bytes that are not utf-8"
    ):
        ours.load_userdict(io.BytesIO("云计算\n".encode() + "专家".encode("gbk")))
    assert ours.get_FREQ("云计算") is None
    for read in (ours.load_userdict, ours.set_dictionary):
        with pytest.raises(FileNotFoundError, match=r"absent\.txt") as raised:
            read(tmp_path / "absent.txt")
        assert isinstance(raised.value, seqlabel.InputError)


def test_a_main_dictionary_replaces_the_words_and_is_only_preferred(ours, write):
    ours.add_word("办主")
    path = write("云计算 5 n\n和服\n")
    ours.set_dictionary(path)
    assert not ours.initialized
    for each in (ours, jieba.Tokenizer(path)):
        each.set_model("zh-words")
        assert {"云计算", "主任"} <= set(each.cut(TEXT))
        assert each.lcut("产品和服务") == ["产品", "和", "服务"]
        assert each.lcut("产品和服务", cut_all=True) == ["产", "品", "和服", "务"]


def test_another_model_keeps_the_users_words(ours, toy_model):
    ours.add_word("办主", 10**7)
    ours.set_model("zh-words")
    assert ours.lcut("1998年") == ["1998年"]
    assert "办主" in ours.lcut(TEXT)
    ours.set_model(toy_model)  # which lacks jieba's dictionary
    assert ours.lcut("清华大学", cut_all=True) == jieba.lcut("清华大学", cut_all=True)
    with pytest.raises(seqlabel.OptionError, match="expected a model of words"):
        ours.set_model("sentences")


@pytest.fixture
def compiled(monkeypatch):
    """The number of words in each trie that is built."""
    sizes, build = [], Trie.of

    def counting(words, values):
        sizes.append(len(words))
        return build(words, values)

    jieba.suggest_freq("北京")  # which compiles the main dictionary
    monkeypatch.setattr(Trie, "of", counting)
    return sizes


def test_words_that_are_added_one_by_one_are_compiled_once(ours, compiled):
    words = made_up_words(20_000)
    for word in words:
        ours.add_word(word)
    assert compiled == []
    for _ in range(12):
        ours.add_word(words[0])  # again
        assert ours.lcut(f"在{words[-1]}了" + "。" * 25_000)[:3] == ["在", words[-1], "了"]
    assert compiled == [len(words)]


def test_adding_and_cutting_by_turns_is_linear(ours, compiled):
    words = made_up_words(1000)
    for number, word in enumerate(words):
        ours.add_word(word)
        assert ours.lcut(f"{word}，{words[number // 2]}" + " " * 50)[2] == words[number // 2]
    assert 0 < sum(compiled) < 200 * len(words)  # not half the square


@settings(max_examples=30)
@given(st.lists(st.text("云雲计算", min_size=1, max_size=3), min_size=1), st.text("云雲计算 "))
def test_hashing_and_the_trie_find_every_occurrence(words, text):
    listed, spellings = entries.Entries(map(tokenizer.Entry, words)), set(map(simplified, words))
    spans = ((start, end) for end in range(len(text) + 1) for start in range(end))
    expected = sorted(span for span in spans if simplified(text[slice(*span)]) in spellings)
    for _ in ("the text's words", "all words"):
        found = (each[:2] for words in listed.lists_for(text) for each in words.find(text))
        assert sorted(found) == expected
        listed.lists_for(" " * 10_000)


PARTS = st.lists(
    st.sampled_from([*"研究生命的起源雲云", "a1", " ", "3.5"]), min_size=1, max_size=14
)


@pytest.mark.skipif(not kernel.native, reason="there is no kernel")
@settings(max_examples=60)
@given(PARTS, st.data())
def test_the_kernel_lets_the_same_added_words_win_as_python(parts, data):
    ours, text = jieba.Tokenizer(), "".join(parts)
    frequencies = st.sampled_from([None, None, 0, 1, 300, 10**5])
    words = st.tuples(st.integers(0, len(parts) - 1), st.integers(1, 5), frequencies)
    for start, size, frequency in data.draw(st.lists(words, max_size=8)):
        ours.add_word("".join(parts[start : start + size]), frequency)
    isolate = ours._load().dictionary.isolate_added_words
    compiled, plain = protect(text), protect(text)
    has_winners = isolate(text, compiled)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel, "native", None)
        assert (isolate(text, plain), plain) == (has_winners, compiled)


def test_a_main_dictionarys_words_with_symbols_stay_whole(write, engine):
    ours = jieba.Tokenizer(write("哆啦A梦·大电影 5\n学习 9\nNew York 3\n"))
    assert {"哆啦A梦·大电影", "New York"} <= set(ours.lcut("在New York看哆啦A梦·大电影"))


def test_threads_add_and_cut_at_once(ours):
    def add_and_cut(word):
        ours.add_word(word)
        return ours.lcut(word)

    words = made_up_words(200)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_cut, words)) == [[word] for word in words]


def test_long_text_is_cut_as_its_lines_are_in_one_thread_or_several(monkeypatch):
    monkeypatch.setattr(tokenizer, "_BLOCK", 50)
    line = TEXT + "\r\n"
    assert jieba.lcut(line * 40) == jieba.lcut(line) * 40
    jieba.enable_parallel(3)
    try:
        assert jieba.lcut(line * 40) == jieba.lcut(line) * 40
    finally:
        jieba.disable_parallel()


def test_a_pickled_method_brings_its_words(ours):
    ours.add_word("办主", 10**7, "nz")
    ours.del_word("专家")
    lcut = pickle.loads(pickle.dumps(jieba.posseg.POSTokenizer(ours).lcut))
    assert lcut(TEXT) == jieba.posseg.POSTokenizer(ours).lcut(TEXT) != jieba.posseg.lcut(TEXT)


def test_tokenizers_that_an_earlier_release_pickled_keep_their_model_and_words():
    plain, with_main = pickle.loads((FROZEN / "jieba-1.pickle").read_bytes())
    assert " ".join(plain.cut("1998年李小福是专家")) == "1998年 李小福 是 专 家"
    assert (plain.get_FREQ("云计算"), plain.user_word_tag_tab) == (5, {"李小福": "nr"})
    assert "李小福" in with_main.lcut(TEXT)
    assert with_main.lcut("产品和服务", cut_all=True) == ["产", "品", "和服", "务"]


def test_it_logs_only_when_asked(ours, caplog):
    jieba.enable_paddle()
    assert not caplog.records
    jieba.setLogLevel(logging.DEBUG)
    try:
        ours.initialize()
    finally:
        jieba.setLogLevel(logging.NOTSET)
    assert "Loaded" in caplog.text


def test_what_is_not_text_is_refused():
    with pytest.raises(TypeError, match="not float"):
        jieba.lcut(float("nan"))
