"""Optimisers, partial labels, the curve and plug-ins."""

import json
import os
import pickle
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import torch

import seqlabel
from examples import plug_ins
from seqlabel import InputError, ModelError, OptionError, OutputError
from seqlabel.nn import Encoder, Objective
from seqlabel.training.learner import Learner
from seqlabel.training.optimisers import orthogonalised
from tests import toy

EXAMPLES = Path(plug_ins.__file__).parent
OPTIMISERS = {
    "sgd": {"training.optimiser": "sgd", "training.learning_rate": 1.0, "training.clip": 1.0},
    "adagrad": {"training.optimiser": "adagrad", "training.schedule": "constant"},
    "muon": {"training.optimiser": "muon"},
    "averaged": {"training.averaged": True, "training.bfloat16": True, "embedders.char.rate": 3},
}


def interrupted(monkeypatch, *arguments, **options):
    """Train, with a stop as the second epoch begins."""
    run_epoch = Learner.run_epoch

    def stopping(self, epoch, *rest):
        if epoch == 2:
            raise KeyboardInterrupt
        return run_epoch(self, epoch, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "run_epoch", stopping)
        with pytest.raises(KeyboardInterrupt):
            toy.train(*arguments, **options)
    return toy.train(*arguments, **options, resume=True)


@pytest.mark.parametrize("name", OPTIMISERS)
def test_each_optimiser_learns_and_resumes(name, toy_train, toy_test, tmp_path, monkeypatch):
    settings = OPTIMISERS[name] | {"training.weight_decay": 1e-4}
    model = toy.train(toy_train, settings)
    assert seqlabel.evaluate(model, toy_test)["f1"] > 95
    resumed = interrupted(monkeypatch, toy_train, settings, output=tmp_path / "model")
    assert resumed.data.archive().checksum == model.data.archive().checksum


@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
def test_muon_steps_keep_the_singular_vectors_and_even_out_their_values(shape):
    matrix = 50 * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalised(matrix) @ right.T
    assert torch.allclose(values, values.diag().diag(), atol=1e-4)
    assert 0.6 < values.diag().min() < values.diag().max() < 1.25


def test_the_curve_has_each_epoch_once_even_after_a_stop(toy_train, tmp_path, monkeypatch):
    arguments = {"output": tmp_path / "model", "plot": tmp_path / "curve.png"}
    model = interrupted(monkeypatch, toy_train, {"training.refit": True}, **arguments)
    curve = list(map(json.loads, (tmp_path / "model.curve.jsonl").read_text().splitlines()))
    stages = [("choose", 1), ("choose", 2), ("refit", 1), ("refit", 2)]
    assert [(record["stage"], record["epoch"]) for record in curve] == stages
    assert curve[0]["loss"] > curve[1]["loss"]
    assert curve[1]["dev"] == model.card["scores"]["dev"]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_a_curve_or_a_plot_that_cannot_be_written_is_found_before_training(tmp_path):
    with pytest.raises(OptionError, match=r"ends in \.png"):
        toy.train("absent.txt", plot=tmp_path / "curve.jpg")
    with pytest.raises(OutputError, match="also another output"):
        toy.train("absent.txt", output=tmp_path / "model", curve=tmp_path / "model")


def test_changing_a_kind_keeps_the_options_that_still_apply(toy_train):
    settings = {"encoder.kind": "rnn", "objective.kind": "margin", "training.epochs": 1}
    recipe = toy.train(toy_train, settings).card["recipe"]
    assert (recipe["encoder"]["hidden"], recipe["objective"]["kappa"]) == (64, 0.2)
    with pytest.raises(OptionError, match=r"unknown key encoder\.size"):
        toy.train(toy_train, settings | {"encoder.size": 3})


def partly(words, draw):
    gaps = [gap for word in words for gap in "|" + "-" * (len(word) - 1)]
    pairs = zip(gaps, "".join(words), strict=True)
    return "".join((gap if draw.random() < 0.3 else " ") + each for gap, each in pairs)[1:]


@pytest.mark.parametrize("objective", ["softmax", "crf", "margin"])
def test_a_third_of_the_labels_is_enough(write, toy_test, objective):
    draw = random.Random(0)
    path = write("\n".join(partly(words, draw) for words in toy.sentences(400, 0)))
    model = toy.train(path, {"objective": objective, "training.epochs": 4})
    assert seqlabel.evaluate(model, toy_test)["f1"] > 95
    assert model.data.training_words() <= {*toy.WORDS, "。"}
    with pytest.raises(InputError, match="line 1: the sentence is only partly labelled"):
        seqlabel.evaluate(model, path)


@pytest.fixture(scope="module")
def plugged(toy_train):
    path = toy_train.with_name("plugged")
    command = [sys.executable, EXAMPLES / "plug_ins.py", toy_train, path]
    printed = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONUTF8": "1"}
    )
    assert printed.stdout.decode().split() == ["我们", "在", "北京", "研究", "生命", "。"]
    return path


def test_the_examples_model_needs_its_parts_and_nothing_else_supplies_them(plugged, toy_test):
    model = seqlabel.load(plugged, parts=plug_ins.PARTS)
    assert seqlabel.evaluate(pickle.loads(pickle.dumps(model)), toy_test)["f1"] > 95
    with pytest.raises(ModelError, match="needs the plug-in 'bigru'"):
        seqlabel.load(plugged, parts={"category": plug_ins.Category})


def test_the_command_line_finds_plug_ins_by_entry_points(plugged, tmp_path):
    (folder := tmp_path / "mine-1.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (folder / "entry_points.txt").write_text(
        "[seqlabel.parts]\nbigru = plug_ins:BiGru\ncategory = plug_ins:Category\nother = absent:X\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(EXAMPLES)])}
    command = [sys.executable, "-m", "seqlabel", "words", "--model", plugged]
    printed = subprocess.check_output(command, input="我们在北京".encode(), env=environment)
    assert printed.decode().split() == ["我们", "在", "北京"]


def test_a_name_in_a_file_is_never_imported(toy_train, tmp_path, monkeypatch):
    (tmp_path / "bait.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    settings = {"encoder": "bait:Net", "training.epochs": 1}
    toy.train(toy_train, settings, parts={"bait:Net": plug_ins.BiGru}, output=tmp_path / "model")
    with pytest.raises(ModelError, match="needs the plug-in 'bait:Net'"):
        seqlabel.load(tmp_path / "model")


class Squares(Objective):
    learns_transitions = False

    def forward(self, scores, gold, lengths):
        return (scores.clamp(min=0) - gold.float()).square().sum()


def test_a_plug_in_may_take_a_built_in_name_without_touching_other_models(toy_train, toy_model):
    parts = {"softmax": Squares}
    model = toy.train(toy_train, {"objective": "softmax"}, parts=parts)
    assert [span.score for span in model.spans("我们在")] == [None, None]
    assert np.isfinite(seqlabel.load(toy_model, parts=parts).spans("我们在")[0].score)
    with pytest.raises(OptionError, match="expected a subclass of Encoder"):
        toy.train(toy_train, {"encoder": "softmax"}, parts=parts)


class Normalised(Encoder):
    @dataclass(frozen=True)
    class Options:
        sizes: tuple[int, ...] = (2, 3)

    def __init__(self, options, input_width, tags):
        super().__init__(options, input_width, tags)
        self.width = input_width + 0 * torch.ones(1).int().item()
        self.norm, self.unused = torch.nn.BatchNorm1d(self.width), torch.nn.Linear(1, 1)
        self.register_buffer("places", torch.tensor([2049, 70_001]))

    def forward(self, vectors, lengths):
        return self.norm(vectors.transpose(1, 2)).transpose(1, 2)


def test_a_plug_in_may_have_buffers_and_be_made_by_a_function(toy_train, tmp_path, monkeypatch):
    def make(_, input_width, tags):
        return Normalised(Normalised.Options(), input_width, tags)

    for parts in ({"mine": Normalised}, {"mine": make}):
        interrupted(monkeypatch, toy_train, {"encoder": "mine"}, parts=parts, output=tmp_path / "m")
        encoder = seqlabel.load(tmp_path / "m", parts=parts).predictor.scorer._module.encoder
        assert encoder.places.tolist() == [2049, 70_001]


def test_a_plug_in_that_cannot_work_is_refused_at_once():
    class Wrong(plug_ins.Category):
        unit = "word"

    class Open(Normalised):
        @dataclass(frozen=True)
        class Options:
            limit: int | None = None

    with pytest.raises(OptionError, match="expected 'char' or 'token'"):
        toy.train("absent", {"embedders.mine": {}}, parts={"mine": Wrong})
    with pytest.raises(OptionError, match="limit of 'mine' needs a default"):
        toy.train("absent", {"encoder": "mine"}, parts={"mine": Open})
