"""The kernel equals NumPy exactly, and both are close to the unquantised network in torch."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given

import seqlabel
from seqlabel import kernel
from seqlabel.runtime import folding
from seqlabel.text.units import code_points
from tests import toy
from tests.strategies import texts

SHAPES = {
    "recipe": {},
    "crf": {"objective": "crf"},
    "odd": {"encoder.size": 4, "encoder.hidden": 70, "embedders.bigram.width": 11},
    "narrow": {"encoder.size": 1, "encoder.hidden": 3},
    "wide": {"encoder.size": 41},
}
TEXT = "".join(word for words in toy.sentences(150, seed=2) for word in words)
# Sequences that end just before, at and after the end of one of the kernel's blocks.
LENGTHS = np.array([1, 2, 3, 255, 256, 257, 513, len(TEXT) - 1287])


@pytest.fixture(scope="module", params=SHAPES)
def model(request, toy_train):
    return toy.train(toy_train, SHAPES[request.param]).with_options(preferred_words=["京大学研"])


@pytest.fixture(params=["folded", "projected"])
def twins(request, native, model, monkeypatch):
    """The model on the kernel, and on NumPy."""
    if request.param == "projected":
        monkeypatch.setattr(folding, "_MAX_FOLDED", 0)
    return both_paths(model)


def both_paths(model):
    compiled = seqlabel.Model(model.data, model.overrides)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel, "native", None)
        return compiled, seqlabel.Model(model.data, model.overrides)


def scores(model, text=TEXT, lengths=LENGTHS):
    units = model.data.normaliser.units(code_points(text), np.array(lengths))
    return model.predictor.scorer.scores(units)


def test_the_kernel_scores_as_numpy_does(twins):
    assert np.array_equal(*map(scores, twins))


def test_folding_keeps_torchs_scores(model, twins):
    expected = scores(model.with_options(device="cpu"))
    assert np.abs(scores(twins[1]) - expected).max() < 0.02 * np.abs(expected).max()


def test_the_kernel_cuts_as_numpy_does(native, model):
    compiled, plain = both_paths(model)

    @given(texts)
    def check(text):
        assert compiled.split(text) == plain.split(text)

    check()


@pytest.mark.parametrize(
    ("name", "preferred", "text"),
    [
        ("zh-words", ["哈" * size for size in range(2, 9)], "他说" + "哈" * 12 + "真好"),
        ("zh-words", ["哈" * size for size in range(2, 33)], "好" * 230 + "哈" * 400),
        ("zh-words", None, "编号" + "1" * 23 + "和" + "a" * 300 + "1" * 300),
        ("zh-words-open", None, "编号" + "1" * 70),
        ("zh-entities", None, "编号" + "1" * 70 + "中华人民共和国全国人民代表大会常务委员会"),
    ],
    ids=range(5),
)
def test_no_number_of_overlapping_words_overflows_the_sums(native, name, preferred, text):
    model = seqlabel.load(name, preferred_words=preferred)
    exact = model.with_options(device="cpu")
    expected = scores(exact, text, [len(text)])
    compiled, plain = (scores(each, text, [len(text)]) for each in both_paths(model))
    assert np.array_equal(compiled, plain)
    assert np.abs(compiled - expected).max() < 0.1 + 0.01 * np.abs(expected).max()
    assert model.split(text) == exact.split(text)


@pytest.mark.parametrize("name", ["portable", "avx2", "numpy"])
def test_every_instruction_set_gives_the_same_spans(native, zh_words, name):
    program = f"import seqlabel; print(ascii(seqlabel.load('zh-words').spans({TEXT!a})))"
    environment = os.environ | {"SEQLABEL_KERNEL": name}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    theirs, ours = eval(printed, {"Span": seqlabel.Span}), zh_words.spans(TEXT)
    assert [span.text for span in theirs] == [span.text for span in ours]
    assert [span.score for span in theirs] == pytest.approx([span.score for span in ours])


def test_quantisation_costs_next_to_nothing(corpora, zh_words):
    gold = corpora / "pku/test.txt.xz"
    exact = seqlabel.evaluate(zh_words.with_options(device="cpu"), gold)["f1"]
    assert seqlabel.evaluate(zh_words, gold)["f1"] == pytest.approx(exact, abs=0.05)
