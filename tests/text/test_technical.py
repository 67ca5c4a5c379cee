import pytest
from hypothesis import given, settings

from seqlabel import kernel
from seqlabel.text.marks import CUT, FREE, JOIN
from seqlabel.text.protect import protect
from seqlabel.text.technical import mark_technical
from tests.rows import tokens
from tests.strategies import made_of


def marks_of(text):
    mark_technical(text, marks := protect(text))
    return marks


def cut(text, where_free):
    return tokens(text, marks_of(text).replace(bytes([FREE]), bytes([where_free])))


@pytest.mark.parametrize(
    "token",
    """2031-07-09 2031/7/9 400-820-5555 09:30 23:59:59 C++ g++ C++17 F# P&G Vue.js max_depth
    __init__ settings.toml 1.jpg db2.lan.internal QZ-TR7781 COVID-19 GPT-3.5-turbo 5-HT can't
    O’Neil""".split(),  # noqa: SIM905
)
def test_a_technical_token_stands_alone(engine, token):
    assert cut(f"用{token}的", CUT) == cut(f"用{token}的", JOIN) == ["用", token, "的"]


@pytest.mark.parametrize(
    "expected",
    [
        "共 10 - 20 个",
        "每 5mg - 10mg 用",
        "第 1 . Python 课",
        "见 # 话 题 AB # 吧",
        "是 A + B 和 C - 了",
        "引 ' a ' 号",
        "达 四十二点零七 万",
        "約 兩點五 億",
        "一 点 一 滴",
        "三 点 五 十 分",
        "十 点 零 五 分",
    ],
)
def test_ranges_lists_and_times_are_left_to_the_model(engine, expected):
    assert cut(expected.replace(" ", ""), CUT) == expected.split()


def test_an_address_keeps_its_own_edges(engine):
    assert cut("见a_b-c@x-y.com和", CUT) == ["见", "a_b-c@x-y.com", "和"]


@settings(max_examples=600)
@given(made_of([*"aB1_-./:&'’+# 点點二五十两分万的é😀", "12", "++", "-3", ":30", "一" * 11]))
def test_the_kernel_marks_as_the_patterns_do(native, text):
    compiled = marks_of(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel, "native", None)
        assert marks_of(text) == compiled


@pytest.mark.parametrize("piece", ["1", "1-", "1:", "a-", "一", "一点", "_"])
def test_a_long_run_of_near_misses_is_marked(engine, piece):
    """At this length, quadratic time would never finish."""
    text = piece * (100_000 // len(piece))
    assert "".join(cut(text, CUT)) == text
