"""The kernel equals NumPy exactly, and both are close to the unquantised network in torch."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given

import seqlabel
from seqlabel.runtime import folding
from seqlabel.runtime.window import CompiledWindow, NumpyWindow
from seqlabel.text.protect import protect
from seqlabel.text.scheme import ALLOWED_TRANSITIONS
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
def data(request, model, monkeypatch):
    if request.param == "projected":
        monkeypatch.setattr(folding, "_MAX_FOLDED", 0)
    return model.with_options(device="cpu").predictor.tagger.data


def scores(tagger):
    return tagger.scores(tagger.data.normaliser.units(code_points(TEXT), LENGTHS))


def test_the_kernel_scores_as_numpy_does(native, data):
    assert np.array_equal(
        scores(CompiledWindow(data, ALLOWED_TRANSITIONS)),
        scores(NumpyWindow(data, ALLOWED_TRANSITIONS)),
    )


def test_folding_keeps_torchs_scores(model, data):
    expected = scores(model.with_options(device="cpu").predictor.tagger)
    assert (
        np.abs(scores(NumpyWindow(data, ALLOWED_TRANSITIONS)) - expected).max()
        < 0.02 * np.abs(expected).max()
    )


def test_the_kernel_resolves_marks_as_numpy_does(native, model):
    compiled, plain = (
        CompiledWindow(model.data, ALLOWED_TRANSITIONS),
        NumpyWindow(model.data, ALLOWED_TRANSITIONS),
    )

    @given(texts)
    def check(text):
        ours, theirs = protect(text), protect(text)
        compiled.resolve(text, ours)
        plain.resolve(text, theirs)
        assert ours == theirs

    check()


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
