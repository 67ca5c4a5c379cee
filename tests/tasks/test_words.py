import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import seqlabel
from seqlabel.corpus.segmented import Sentence
from seqlabel.runtime import batching
from seqlabel.store.recipe import read_recipe
from seqlabel.tasks.words.examples import WordExamples
from tests import toy
from tests.strategies import texts

# Model-written and model-labelled. No model is trained on them.
CASES = (Path(__file__).parents[1] / "data/words.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    "case", [json.loads(case) for case in CASES], ids=lambda case: case["kind"]
)
def test_hard_case(zh_words, case):
    text = case["text"]
    model = zh_words.with_options(user_words=case.get("user_words"))
    spans = model.spans(text)
    cuts = {offset for span in spans for offset in (span.start, span.end)}
    assert set(case.get("whole", [])) <= set(model.split(text))
    for string in case.get("unbroken", []):
        start = text.index(string)
        assert cuts.isdisjoint(range(start + 1, start + len(string)))
    for left, right in case.get("cuts", []):
        assert text.index(left + right) + len(left) in cuts


def test_no_text_is_lost_or_changed(engine, toy_model):
    model = seqlabel.load(toy_model)

    @given(texts)
    def check(text):
        spans = model.spans(text)
        assert [span.text for span in spans] == model.split(text)
        assert "".join(span.text for span in spans) == "".join(text.split())
        assert all(a.end <= b.start for a, b in itertools.pairwise(spans))
        for span in spans:
            assert text[span.start : span.end] == span.text != ""
            assert 0 <= span.score <= 1

    check()


@pytest.mark.parametrize("middle", ["", " ", "x" * 199, " " * 200, "Blue Heron"], ids=len)
def test_a_long_text_is_cut_as_if_whole(engine, toy_model, monkeypatch, middle):
    model = seqlabel.load(toy_model, user_words=["Blue Heron"])
    text = middle.join("".join(sentence) for sentence in toy.sentences(60, seed=3))
    whole = model.spans(text)
    monkeypatch.setattr(batching, "STRETCH", 101)
    monkeypatch.setattr(batching, "MARGIN", 40)
    assert model.split(text) == [span.text for span in whole]
    spans = model.spans(text)
    assert [(span.start, span.end) for span in spans] == [(span.start, span.end) for span in whole]
    assert [span.score for span in spans] == pytest.approx([span.score for span in whole], abs=1e-4)


WORD_LISTS = st.lists(
    st.text("我们在北京哈Ａa1+ ·", min_size=1, max_size=40).filter(str.strip)
    | texts.filter(str.strip),
    max_size=4,
)


@settings(max_examples=40)
@given(WORD_LISTS, st.sampled_from(["user_words", "preferred_words"]))
@example(["Blue Heron"], "preferred_words")
@example(["C++"], "preferred_words")
@example(["的"], "preferred_words")
def test_any_word_list_cuts_text(toy_model, listed, kind):
    text = "我们在" + "北京".join(listed)
    found = seqlabel.load(toy_model, **{kind: listed}).split(text)
    assert "".join("".join(found).split()) == "".join(text.split())


@pytest.mark.parametrize("wrap", ["\n", "\r\n", " \n  "], ids=repr)
def test_wrapped_lines_are_joined_on_request(zh_words, wrap):
    text, joining = "我们2024年在北京学习。", zh_words.with_options(join_lines=True)
    for place in (1, 2, 6, 9, 11, 12):
        wrapped = text[:place] + wrap + text[place:]
        assert [word.replace(wrap, "") for word in joining.split(wrapped)] == zh_words.split(text)
        assert all(wrap not in word for word in zh_words.split(wrapped))
    assert joining.split(f"北{wrap}{wrap}京 new{wrap}word") == ["北", "京", "new", "word"]


def test_a_span_that_has_no_rival_is_certain(zh_words):
    assert [span.score for span in zh_words.spans("好 GPU 👍")] == [1, 1, 1]
    assert 0 < min(span.score for span in zh_words.spans("乒乓球拍卖完了")) < 0.95


def test_in_training_the_gold_wins_over_a_protected_run():
    recipe, random = read_recipe("words-fast"), np.random.default_rng(0)
    gold = WordExamples.label(recipe, [Sentence("12 abc", "1 2 abc", 1)], None, random, None)
    assert gold.text.units.lengths.tolist() == [2, 3]
    assert gold.gold.tolist() == [[tag == own for tag in "SBIE"] for own in "SSBIE"]
    assert gold.allowed[1].all()
    assert gold.allowed[3].tolist() == [tag in "IE" for tag in "SBIE"]
