import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlabel.text.forced import ForcedWords
from seqlabel.text.marks import CUT, FREE
from seqlabel.text.protect import protect
from tests.rows import tokens


def forced(words, text):
    marks = protect(text)
    ForcedWords(words).force(text, marks)
    return tokens(text, marks.replace(bytes([FREE]), bytes([CUT])))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["甲乙", "乙丙丁"], "甲|乙丙丁"),
        (["甲乙", "乙丙"], "甲乙|丙"),
        (["C"], "CPU|和|C"),
        (["C", "C++"], "学|C++|和|C"),
        (["甲C", "丙甲"], "丙甲|CPU"),
        (["5元"], "3.5|元"),
        (["Blue Heron"], "在|Blue Heron|见"),
        (["👍👍"], "👍👍|👍|👍🏻"),
    ],
)
def test_longest_first_and_never_inside_a_protected_run(engine, words, expected):
    assert forced(words, expected.replace("|", "")) == expected.split("|")


@given(st.sets(st.text("甲乙丙", min_size=2, max_size=4), max_size=6), st.text("甲乙丙"))
def test_equals_taking_the_best_occurrence_again_and_again(engine, words, text):
    def expected(text):
        found = [(-len(word), text.find(word), word) for word in words if word in text]
        if not found:
            return list(text)
        before, word, after = text.partition(min(found)[2])
        return [*expected(before), word, *expected(after)]

    assert forced(words, text) == expected(text)


def test_a_long_text_has_no_seams(engine):
    assert forced(["甲乙", "乙丙丁", "丁戊"], "甲乙丙丁戊" * 9000) == ["甲", "乙丙丁", "戊"] * 9000


@pytest.mark.parametrize("padding", ["", "甲" * 40])
def test_a_word_matches_in_either_script(engine, padding):
    words = ["云计算", "雲計算", "5G网络", "後臺"]
    expected = [*padding, "雲計算", "和", "云計算", "5G網絡", "后台", "云计算"]
    assert forced(words, "".join(expected)) == expected
