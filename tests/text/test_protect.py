import itertools

import pytest
import regex
from hypothesis import given

from seqlabel.text import patterns
from seqlabel.text.marks import CUT, FREE, JOIN, SPACE
from seqlabel.text.protect import HARD, character_classes, protect
from tests.rows import tokens
from tests.strategies import texts


def finest(text):
    """The tokens if every cut that may be made is made."""
    return tokens(text, protect(text).replace(bytes([FREE]), bytes([CUT])))


def coarsest(text):
    return tokens(text, protect(text).replace(bytes([FREE]), bytes([JOIN])))


@pytest.mark.parametrize(
    "expected",
    [
        "共 1,284,500.50 元",
        "第 1 , 2 名",
        "有 1 , 2345 个",
        "涨 ３．５％ 了",
        "含 0.5‰ 盐",
        "是 100 ， 200 和",
        "查 H5N8 和 ＣＰＵ２",
        "到 3 . 了",
        "叫 cafe\u0301 的",
        "写 Müller 和 θάλασσα 与 привет",
        "葛\U000e0100 城",
        "好 . Then",
        "A % B",
    ],
)
def test_runs_hold_together_and_nothing_else_does(engine, expected):
    assert finest(expected.replace(" ", "")) == expected.split()


@pytest.mark.parametrize(
    "expected",
    [
        "见 https://example.org/a_(b)?c=1&d=%E7#e 。",
        "见( https://example.org/a ).",
        "见 ftp://example.org:21/a ,然后",
        "见 www.example.museum/a 吧",
        "见 example.com 吧",
        "寄 a.b+c@mail.example.cn 。",
        "好 👨\u200d👩\u200d👧 👍🏻 啊",
        "去 🇧🇷 🇨🇳 吧",
        "按 1\ufe0f\u20e3 键",
        "是100 ， 200和",
    ],
)
def test_addresses_and_emoji_stand_alone(engine, expected):
    text = expected.replace(" ", "")
    assert coarsest(text) == expected.split()
    assert set(expected.split()[1:-1]) <= set(finest(text))


@given(texts)
def test_no_cut_falls_inside_a_grapheme_cluster(text):
    marks = protect(text)
    for cluster in regex.finditer(r"\X", text):
        if not any(map(str.isspace, cluster[0])):
            assert set(marks[cluster.start() + 1 : cluster.end()]) <= {JOIN}


@given(texts)
def test_white_space_and_nothing_else_separates(engine, text):
    marks = protect(text)
    assert [mark == SPACE for mark in marks] == [character.isspace() for character in text]
    for before, mark in itertools.pairwise([SPACE, *marks]):
        assert before != SPACE or mark in (SPACE, CUT)


@given(texts)
def test_marking_in_stretches_equals_the_patterns(engine, text):
    assert protect(text) == patterns.match(text)


def test_every_character_that_the_kernel_settles_is_settled_as_the_patterns_do(native):
    known = [chr(code) for code, kind in enumerate(character_classes()) if kind != HARD]
    for frame in ("{0}{0}\n", "a{0}a\n", "1{0}123\n", "中{0}中\n", "{0}.com\n", "{0}://a\n"):
        text = "".join(map(frame.format, known))
        assert protect(text) == patterns.match(text)


@pytest.mark.parametrize("piece", ["a.", "a@", "1,", "🇧", "\u0301", "http://(", "é-", "👍\u200d"])
def test_a_long_run_of_near_misses_is_marked(piece):
    """At this length, a pattern that takes quadratic time would never finish."""
    text = piece * (200_000 // len(piece))
    assert "".join(finest(text)) == text
