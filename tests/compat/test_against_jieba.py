"""The drop-in beside the installed jieba."""

import collections
import copy
import inspect
import itertools
import operator
import re
import subprocess
import sys

import pytest

from seqlabel.compat import jieba
from seqlabel.compat.jieba.__main__ import _parser
from seqlabel.compat.jieba.idf import bundled_idf

METHODS = """add_word cut cut_for_search del_word initialize lcut lcut_for_search load_userdict
    set_dictionary suggest_freq tokenize calc get_DAG get_dict_file"""
OTHERS = """Tokenizer Tokenizer.check_initialized get_FREQ setLogLevel enable_parallel enable_paddle
    disable_parallel posseg.cut posseg.lcut posseg.initialize posseg.pair posseg.pair.encode
    posseg.POSTokenizer posseg.POSTokenizer.cut posseg.POSTokenizer.lcut analyse.extract_tags
    analyse.tfidf analyse.textrank analyse.set_stop_words analyse.set_idf_path analyse.TFIDF
    analyse.TFIDF.set_stop_words analyse.TextRank analyse.TextRank.extract_tags
    analyse.TextRank.pairfilter Tokenizer.gen_pfdict strdecode finalseg.cut
    finalseg.add_force_split"""
CALLABLES = [*METHODS.split(), *(f"Tokenizer.{name}" for name in METHODS.split()), *OTHERS.split()]
AGREED = "我们在北京学习。"  # both cut it alike
ESSAY = (
    "线程是程序执行时的最小单位，它是进程的一个执行流。一个进程可以由很多个线程组成，线程间共享进程的"
    "所有资源，每个线程有自己的堆栈。The CPU of 北京 调度线程，线程线程在多核环境下允许同时运行。"
)


@pytest.mark.parametrize("name", CALLABLES)
def test_signatures(original, name):
    def parameters(module):
        signature = inspect.signature(operator.attrgetter(name)(module))
        return [(each.name, each.kind, each.default) for each in signature.parameters.values()]

    assert parameters(jieba) == parameters(original)


def shape(value):
    if inspect.isgenerator(value) or isinstance(value, list | tuple):
        return type(value).__name__, frozenset(map(shape, value))
    return type(value).__name__


@pytest.mark.parametrize(
    "call",
    [
        "cut(text)",
        "cut(text, cut_all=True)",
        "lcut(text, HMM=False)",
        "lcut('')",
        "lcut(text.encode())",
        "cut_for_search(text)",
        "lcut_for_search(text)",
        "tokenize(text)",
        "tokenize(text, mode='search')",
        "suggest_freq('台中')",
        "suggest_freq(('中', '将'))",
        "get_FREQ('北京')",
        "get_FREQ('京北京')",
        "initialize()",
        "posseg.cut(text)",
        "posseg.lcut(text)",
        "analyse.extract_tags(text)",
        "analyse.extract_tags(text, 3, True, ('n',), True)",
        "analyse.textrank(text, withWeight=True)",
        "analyse.textrank(text, withFlag=True)",
        "analyse.textrank('')",
    ],
)
def test_return_types(original, call):
    ours, theirs = (
        eval(f"jieba.{call}", {"jieba": each, "text": ESSAY}) for each in (jieba, original)
    )
    assert shape(ours) == shape(theirs)


@pytest.mark.parametrize(
    "gap", [" ", "   ", "\r\n", "\n\r", "\r\r\n\n", "\t\u3000\xa0", "\x1c\x85"]
)
def test_white_space_tokens(original, gap):
    text = f"{gap}我们{gap}hello{gap}{AGREED}{gap}"
    assert jieba.lcut(text) == original.lcut(text)
    assert jieba.lcut(text, HMM=False) == original.lcut(text, HMM=False)
    assert jieba.lcut(text, cut_all=True) == list(filter(None, original.cut(text, cut_all=True)))
    assert jieba.lcut_for_search(text) == original.lcut_for_search(text)
    assert list(jieba.tokenize(text)) == list(original.tokenize(text))
    assert repr(jieba.posseg.lcut(text)) == repr(original.posseg.lcut(text))


@pytest.mark.parametrize("text", ["我来到北京清华大学", "南京市长江大桥", "他来到了网易杭研大厦"])
def test_full_mode(original, text):
    assert jieba.lcut(text, cut_all=True) == original.lcut(text, cut_all=True)


@pytest.mark.parametrize("text", ["中华人民共和国", "我们在科学院学习"])
def test_search_mode(original, ours, text):
    for word in original.cut(text):
        ours.add_word(word)  # so that both cut alike
    assert list(ours.tokenize(text, "search")) == list(original.tokenize(text, "search"))


@pytest.mark.parametrize("word", ["台中", "躺平", "美的", "今天天气", "我们", "的"])
def test_suggested_frequencies(original, ours, word):
    assert ours.suggest_freq(word) == original.suggest_freq(word)


@pytest.mark.parametrize("frequency", [None, 1, 30, 3000, 300_000])
@pytest.mark.parametrize("text", ["我们在研究生命的起源", "他说的确实在理", "今天下午的会议取消了"])
def test_an_added_word_wins_where_it_does_in_jieba(original, text, frequency):
    plain = set(jieba.tokenize(text))
    for start, size in itertools.product(range(len(text) - 2), (2, 3)):
        word, ours = text[start : start + size], jieba.Tokenizer()
        theirs = copy.copy(original.dt)
        theirs.FREQ = collections.ChainMap({}, theirs.FREQ)
        for each in (ours, theirs):
            each.add_word(word, frequency)
        token = word, start, start + size
        expected = token in plain or token in theirs.tokenize(text, HMM=False)
        assert (token in ours.tokenize(text)) == expected, word


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_bytes(original, encoding):
    assert jieba.lcut(AGREED.encode(encoding)) == original.lcut(AGREED.encode(encoding))
    for module in (jieba, original):
        with pytest.raises(ValueError, match=r"str|unicode"):
            list(module.tokenize(AGREED.encode(encoding)))


def test_pairs(original):
    def behaviour(pair):
        a, b = pair("北京", "ns"), pair("上海", "ns")
        comparisons = a == pair("北京", "ns"), a == pair("北京", "n"), a == ("北京", "ns"), b < a
        return str(a), repr(a), tuple(a), hash(a), a.encode("gbk"), comparisons

    assert behaviour(jieba.posseg.pair) == behaviour(original.posseg.pair)


@pytest.mark.parametrize("extractor", ["TFIDF", "TextRank"])
@pytest.mark.parametrize(
    "options",
    [{}, {"topK": 3}, {"topK": None, "allowPOS": ["n", "eng"]}, {"allowPOS": "nv", "withFlag": 1}],
)
def test_keywords_of_the_same_tokens_have_the_same_weights(original, extractor, options):
    ours = getattr(jieba.analyse, f"default_{extractor.lower()}")
    theirs = getattr(original.analyse, f"default_{extractor.lower()}")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("tokenizer", "postokenizer", "idf_freq"):
            patch.setattr(theirs, name, getattr(ours, name, None), raising=False)
        expected = theirs.extract_tags(ESSAY, withWeight=True, **options)
    found = ours.extract_tags(ESSAY, withWeight=True, **options)
    assert len(found) >= 3
    assert found == [(term, pytest.approx(weight)) for term, weight in expected]


def test_the_idf_table_is_within_a_twentieth_of_the_original(original):
    weights, median = bundled_idf()
    theirs = original.analyse.default_tfidf
    assert median == theirs.median_idf
    assert weights.items() <= theirs.idf_freq.items()
    left_out = theirs.idf_freq.keys() - weights.keys()
    assert max(abs(theirs.idf_freq[word] - median) for word in left_out) <= median / 20
    assert set(jieba.analyse.TFIDF.STOP_WORDS) == theirs.STOP_WORDS


@pytest.mark.dependents
def test_the_prefix_dictionary_is_jiebas(original):
    ours, theirs = jieba.dt.FREQ, original.dt.FREQ
    common = {word for word, frequency in theirs.items() if frequency > 100}
    assert sum(ours.get(word) == theirs[word] for word in common) > 0.97 * len(common)
    assert len(ours.keys() ^ theirs.keys()) < 0.04 * len(theirs)  # other spellings
    assert jieba.dt.total == pytest.approx(original.dt.total, rel=0.1)
    assert (ours["B超"], ours["清华大"], "A超" in ours) == (theirs["B超"], 0, False)
    dag, routes = jieba.get_DAG(ESSAY), ({}, {})
    assert dag == original.get_DAG(ESSAY)
    for module, route in zip((jieba, original), routes, strict=True):
        module.calc(ESSAY, dag, route)
    assert [last for _, last in routes[0].values()] == [last for _, last in routes[1].values()]
    for word in ("北京", "的", "漂亮", "北京邮电大学"):
        assert jieba.posseg.dt.word_tag_tab[word] == original.posseg.dt.word_tag_tab[word]


@pytest.mark.parametrize("name", ["re_eng", "re_han_default", "re_skip_default", "re_userdict"])
def test_patterns(original, name):
    for text in (ESSAY, "C++ 5 nz", "a-b%c.d_e#f&g\r\n鿕鿖"):
        assert getattr(jieba, name).split(text) == getattr(original, name).split(text)


def test_the_command_has_every_flag(original):
    usage = subprocess.check_output([sys.executable, "-m", "jieba", "--help"], text=True)
    theirs, ours = (
        set(re.findall(r"(?:^  |, )(--?\w[\w-]*(?: \[DELIM\])?)", text, re.MULTILINE))
        for text in (usage, _parser().format_help())
    )
    assert {"-D", "--no-hmm", "--pos [DELIM]"} <= theirs <= ours
