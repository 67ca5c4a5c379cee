"""Copies of labelled sentences with other names, and in another case."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqlabel.corpus.labelled import Labelled
from seqlabel.errors import InputError, OptionError
from seqlabel.store.recipe import Training, read_recipe
from seqlabel.tasks import TASKS
from seqlabel.tasks.tagging.augment import Augmenter, recased, renamed
from seqlabel.text import english
from seqlabel.text.tags import Segment


def sentence(tokens, *segments):
    plain = Labelled.of_tokens(tokens.split(), 1)
    return dataclasses.replace(plain, segments=[plain.placed(Segment(*each)) for each in segments])


ADA = sentence("Ada Lovelace did n't go to Oslo", (0, 2, "PER"), (6, 7, "LOC"))
BO = sentence("ask Bo in New York", (1, 2, "PER"), (3, 5, "LOC"))


def names(each):
    return [(each.text[start:end], label) for start, end, label in each.segments]


def copies(sentences, **options):
    random = np.random.default_rng(0)
    augment = Augmenter(Training(**options), ("PER", "LOC"), english.tokens, random)
    return [each for each, is_copy in augment(sentences) if is_copy]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["St.", "O'Neil's", "İ", "北京", "a-b"]), min_size=1, max_size=3))
def test_a_renamed_sentence_keeps_its_context_tokens_and_columns(words):
    name, tags = " ".join(words), {2: list("abcdefg")}
    new = renamed(dataclasses.replace(ADA, columns=tags), 0, name, english.tokens)
    assert new.text == f"{name} did n't go to Oslo"
    assert names(new) == [(name, "PER"), ("Oslo", "LOC")]
    assert new.tokens == [*english.tokens(name), *ADA.tokens[2:]]
    assert all(map(new.text.startswith, new.tokens, new.starts))
    assert "".join(new.columns[2]) == "a" * len(english.tokens(name)) + "cdefg"


def test_chinese_is_renamed_by_character():
    new = renamed(
        sentence("张 三 在 京", (0, 2, "PER"), (3, 4, "LOC")), 0, "欧阳修", english.tokens
    )
    assert (new.text, new.tokens, list(new.starts)) == ("欧阳修在京", "欧阳修在京", [0, 1, 2, 3, 4])
    assert names(new) == [("欧阳修", "PER"), ("京", "LOC")]


def test_names_come_from_the_corpus_and_the_lists_and_keep_their_label(tmp_path):
    (path := tmp_path / "places.txt").write_text("Rio de Janeiro\nSt. John's\n")
    found = copies([ADA, BO], swapped_names=20, name_lists=(f"LOC={path}",))
    places = ["Oslo", "New York", "Rio de Janeiro", "St. John's"]
    expected = {("Ada Lovelace", "PER"), ("Bo", "PER"), *((each, "LOC") for each in places)}
    assert {name for each in found for name in names(each)} == expected


def test_nested_names_are_left_alone():
    nested = sentence("the Oslo Fjord", (1, 2, "PER"), (1, 3, "LOC"))
    assert not [each for each in copies([nested, BO], swapped_names=9) if "the" in each.text]


def test_recasing_gives_chat_headlines_and_capitals_with_the_same_offsets():
    found = copies([ADA] * 200, recased=0.5)
    assert 80 < len(found) < 120
    headline = "Ada Lovelace Did n't Go to Oslo"
    assert {each.text for each in found} == {ADA.text.lower(), ADA.text.upper(), headline}
    assert all(each.segments == ADA.segments and each.tokens == each.text.split() for each in found)
    assert recased(sentence("große Oslo"), str.upper).text == "große OSLO"


def test_training_sees_the_copies_but_counts_only_the_originals():
    labels = {"task.unit": "token", "task.labels": ["PER", "LOC"], "task.scheme": "BIO"}
    recipe = read_recipe("entities-fast", labels | {"training.swapped_names": 5})
    random = np.random.default_rng(0)
    text = TASKS["entities"].examples.label(recipe, [ADA, BO], None, random, None).text
    assert len(text.units) > 40
    assert text.is_seen.sum() == text.is_sure.sum() == len(ADA.tokens) + len(BO.tokens)


def test_mistakes_in_the_options_are_named(tmp_path):
    (empty := tmp_path / "empty.txt").write_text("\n")
    with pytest.raises(OptionError, match="expected such as 'ORG="):
        Training(swapped_names=1, name_lists=("firms.txt",))
    with pytest.raises(OptionError, match="swapped_names is 0"):
        Training(name_lists=("ORG=firms.txt",))
    with pytest.raises(OptionError, match="the label 'ORG'"):
        copies([ADA], swapped_names=1, name_lists=("ORG=firms.txt",))
    with pytest.raises(InputError, match="empty"):
        copies([ADA], swapped_names=1, name_lists=(f"PER={empty}",))
