import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlabel import kernel
from seqlabel.text.inner import with_inner_words
from seqlabel.text.records import records_of_pairs, strings_of
from seqlabel.text.trie import Trie
from seqlabel.text.units import CODE_POINTS
from seqlabel.text.word_list import WordList

WORDS = {
    "糖尿": 1,
    "糖尿病": 1,
    "病史": 1,
    "尿病": 2,
    "糖尿病史": 1,
    "糖尿病史表": 1,
    "F股": 1,
    "病": 1,
}
TABLE = np.arange(CODE_POINTS, dtype=np.uint32)
LISTED = WordList(Trie.of(list(WORDS), np.array(list(WORDS.values()))), TABLE, np.ones(2), mask=1)
ADDED = WordList.of({"糖尿": 0, "尿病史表": None, "史表": 5, "表糖": 5, "b1": 5}, is_added=True)


def searched(words, *added):
    ends = np.cumsum([0, *map(len, words)]).tolist()
    text = "".join(words)
    records = records_of_pairs(itertools.pairwise(ends))
    return strings_of(text, with_inner_words(text, records, (LISTED, *added)))


@pytest.mark.parametrize(
    ("word", "inner"),
    [
        ("GPT-4o", "4o GPT"),
        ("iPhone15", "15 iPhone"),
        ("2024年", "年 2024"),
        ("1,234.5%", "1,234.5"),
        ("二〇二四年", ""),
        ("卡尔·马克思", "卡尔 马克思"),
        ("ETF股", "股 ETF"),
        ("糖尿病史表", "糖尿 病史 糖尿病"),
        ("糖尿病史者", "糖尿 病史 糖尿病 糖尿病史"),
    ],
)
def test_inner_words_come_before_their_word(engine, word, inner):
    assert searched(["有", word, "病史"]) == ["有", *inner.split(), word, "病史"]


def test_a_word_of_three_characters_may_run_on_into_the_next(engine):
    found = searched(["糖尿", "病", "史"])
    assert found == ["糖尿病", "糖尿病史", "糖尿", "病", "史"]


def test_an_added_word_counts_at_any_length_and_a_deleted_one_never(engine):
    found = searched(["糖尿病史表", "糖"], ADDED)
    assert found == ["病史", "史表", "糖尿病", "尿病史表", "糖尿病史表", "糖"]


PIECES = st.sampled_from([*WORDS, *"ab1２.,．-_〇²é𠀀👍", "糖尿病" * 90])


@pytest.mark.skipif(not kernel.native, reason="there is no kernel")
@given(st.lists(st.lists(PIECES, min_size=1, max_size=6).map("".join), max_size=4))
def test_the_kernel_finds_what_the_patterns_do(words):
    found = searched(words), searched(words, ADDED)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel, "native", None)
        assert (searched(words), searched(words, ADDED)) == found
