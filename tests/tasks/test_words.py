import itertools

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import seqlabel
from benchmarks.word_cases import passes, read_cases
from seqlabel.corpus.segmented import Sentence
from seqlabel.runtime import batching
from seqlabel.store.recipe import read_recipe
from seqlabel.tasks.words.examples import WordExamples
from tests import toy
from tests.strategies import texts


@pytest.fixture(scope="module")
def bundled(zh_words):
    fine = seqlabel.load("zh-words-open")
    return {"pku": zh_words, "fine": fine, "coarse": fine.with_options(grain="coarse")}


@pytest.mark.parametrize("case", read_cases("words"), ids=lambda case: case["kind"])
def test_hard_case(zh_words, case):
    assert passes(zh_words, case)


@pytest.mark.parametrize(("name", "share"), [("coarse", 0.89), ("pku", 0.71)])
def test_most_cases_of_modern_text_come_out_right(bundled, name, share):
    cases = read_cases("modern_words")
    wrong = [case["text"] for case in cases if not passes(bundled[name], case)]
    assert len(wrong) <= (1 - share) * len(cases)


@pytest.mark.parametrize("name", ["pku", "fine", "coarse"])
def test_technical_tokens_and_variants_in_the_bundled_models(bundled, name):
    split = bundled[name].split
    tokens = ["2024-03-15", "C++", "C#", "AT&T", "Node.js", "max_length", "AX-BK2041", "don't"]
    assert set(tokens) <= set(split("和".join(tokens)))
    assert any("二点三五" in word for word in split("总额为二点三五万亿元"))
    traditional, simplified = "請瞭解後盡快回覆，彷彿沒有藉口", "请了解后尽快回复，仿佛没有借口"
    assert list(map(len, split(traditional))) == list(map(len, split(simplified)))


def test_a_preferred_term_is_whole_though_the_training_text_cut_it(zh_words):
    model = zh_words.with_options(preferred_words=["云原生", "和服"])
    assert "云原生" not in zh_words.split("云原生是什么")
    assert model.split("云原生是什么 产品和服务") == ["云原生", "是", "什么", "产品", "和", "服务"]


def test_training_goes_on_from_a_bundled_model_with_its_usual_recipe(toy_train):
    settings = {"training.epochs": 1, "training.holdout": 0.0}
    model = toy.train(toy_train, settings, "words-fast", init="zh-words-open")
    assert model.with_options(grain="coarse").split("2024年") == ["2024年"]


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
    assert [span.score for span in zh_words.spans("好 GPU 👍")] == pytest.approx([1] * 3, 1e-12)
    assert 0 < min(span.score for span in zh_words.spans("乒乓球拍卖完了")) < 0.95


def test_in_training_the_gold_wins_over_a_protected_run():
    recipe, random = read_recipe("words-fast"), np.random.default_rng(0)
    gold = WordExamples.label(recipe, [Sentence("12 abc", "1 2 abc", 1)], None, random, None)
    assert gold.text.units.lengths.tolist() == [2, 3]
    assert gold.gold.tolist() == [[tag == own for tag in "SBIE"] for own in "SSBIE"]
    assert gold.allowed[1].all()
    assert gold.allowed[3].tolist() == [tag in "IE" for tag in "SBIE"]
