"""What every pairing of an encoder and an objective must do."""

import numpy as np
import pytest
import torch

import seqlabel
from seqlabel.corpus.segmented import read_segmented
from seqlabel.nn.network import ENCODERS, OBJECTIVES
from seqlabel.text.units import code_points
from seqlabel.training.learner import Learner
from tests import toy


@pytest.fixture(scope="module", params=[(e, o) for e in ENCODERS for o in OBJECTIVES], ids="-".join)
def model(request, toy_train):
    encoder, objective = request.param
    return toy.train(toy_train, {"encoder": encoder, "training.epochs": 3, "objective": objective})


def test_learns_and_is_the_same_once_saved(model, toy_test, tmp_path):
    model.save(tmp_path / "model")
    assert seqlabel.evaluate(model, toy_test)["f1"] > 97
    text = toy_test.read_text(encoding="utf-8").replace(" ", "")
    assert seqlabel.load(tmp_path / "model").spans(text) == model.spans(text)


def test_every_parameter_gets_a_gradient(model, toy_train):
    sentences = read_segmented(toy_train).sentences
    learner = Learner(model._contents.recipe, sentences, None, torch.device("cpu"))
    learner.run_epoch(1, 1, lambda _: None)
    for name, parameter in learner.network.named_parameters():
        assert parameter.grad.abs().sum() > 0, name


def test_a_batch_scores_as_its_sequences_do_alone(model):
    tagger = model.with_options(device="cpu")._task.tagger
    texts = ["我们在北京", "他", "研究生命的问题", "天气很好"]

    def scores(*texts):
        return tagger.scores(code_points("".join(texts)), np.array([len(text) for text in texts]))

    assert scores(*texts) == pytest.approx(np.concatenate([scores(t) for t in texts]), abs=1e-4)
