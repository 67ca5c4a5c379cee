import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlabel.text.trie import Trie
from seqlabel.text.units import code_points

LETTERS = "ab\x00中\ud800\U0010ffff"
word_lists = st.lists(st.text(LETTERS, min_size=1, max_size=5), unique=True, max_size=30)


def numbered(words):
    return Trie.of(words, np.arange(1, len(words) + 1))


def search(words, text):
    numbers = {word: number for number, word in enumerate(words, 1)}
    return [
        [start, length, numbers[text[start : start + length]]]
        for start in range(len(text))
        for length in range(1, min(5, len(text) - start) + 1)
        if text[start : start + length] in numbers
    ]


@given(word_lists, st.text(LETTERS, max_size=40))
def test_finds_what_a_plain_search_does(engine, words, text):
    assert sorted(numbered(words).find(text)) == search(words, text)


@given(word_lists, st.lists(st.text(LETTERS, min_size=1, max_size=9), min_size=1, max_size=5))
def test_matches_stay_within_their_sequences_and_come_shortest_first(engine, words, texts):
    lengths = np.array([len(text) for text in texts])
    expected = [
        (length, offset + start, value)
        for offset, text in zip(lengths.cumsum() - lengths, texts, strict=True)
        for start, length, value in search(words, text)
    ]
    found = numbered(words).matches(code_points("".join(texts)), lengths)
    assert list(zip(found.lengths, found.starts, found.values, strict=True)) == sorted(expected)


def test_finds_across_blocks_in_a_crowded_table(engine):
    draw = random.Random(0)
    letters = [chr(0x4E00 + index) for index in range(60)]
    words = sorted({"".join(draw.choices(letters, k=draw.randint(2, 5))) for _ in range(90_000)})
    text = "".join(draw.choices(words, k=3000))
    assert sorted(numbered(words).find(text)) == search(words, text)


@given(word_lists, word_lists)
def test_survives_storage(words, others):
    trie = Trie.restore(numbered(words).arrays())
    expected = {word: number for number, word in enumerate(words, 1)}
    assert dict(trie.items()) == expected
    assert trie.look_up(words + others).tolist() == [expected.get(w, 0) for w in words + others]


@pytest.mark.parametrize(
    ("steps", "codes"), [([0, 0], [2, 1]), ([0, 0], [1, 1]), ([0, 2], [1, 1]), ([0], [0x110000])]
)
def test_refuses_arrays_that_are_not_a_sorted_tree(steps, codes):
    arrays = {"steps": steps, "codes": codes, "values": [1] * len(codes)}
    with pytest.raises(ValueError, match="sorted tree"):
        Trie.restore({name: np.array(values, np.uint32) for name, values in arrays.items()})
