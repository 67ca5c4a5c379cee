"""Every encoder, with every option, scores without torch as the unquantised network does in it."""

import dataclasses
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch

import seqlabel
from seqlabel.arrays import offsets_of
from seqlabel.errors import OptionError
from seqlabel.features.words import Affix
from seqlabel.nn import encoders
from seqlabel.nn.networks.pooled import Classifier
from seqlabel.nn.runners import TorchNetwork
from seqlabel.nn.text_runners import PooledTorch
from seqlabel.runtime.dense.layers import Linear
from seqlabel.runtime.dense.network import ENCODERS, DenseNetwork
from seqlabel.runtime.dense.twin import ACTIVATIONS
from seqlabel.runtime.pooled import PooledNetwork
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks import task_of
from seqlabel.text.normalise import Normaliser
from seqlabel.text.units import Units, code_points

CASES = [
    *({"kind": kind} for kind in encoders.ENCODERS),
    *({"kind": kind, "hidden": 1} for kind in encoders.ENCODERS),
    *({"kind": "window", "size": size, "layers": 0} for size in (1, 4)),
    *({"kind": "window", "size": 2, "layers": 3, "activation": name} for name in ACTIVATIONS),
    {"kind": "conv", "size": 4, "hidden": 37, "layers": 2, "dilated": False, "dropout": 0.5},
    {"kind": "conv", "size": 2, "hidden": 20, "layers": 12, "activation": "gelu"},
    {"kind": "rnn", "hidden": 19, "layers": 2, "before": 7, "after": 5},
    {"kind": "lstm", "hidden": 33, "layers": 3, "memory": 50, "after": 9},
    {"kind": "bilstm", "hidden": 6, "summing": True},
    {"kind": "bilstm", "hidden": 21, "layers": 2, "before": 50, "memory": 30},
    {"kind": "bilstm", "hidden": 16, "after": 11, "dropout": 0.5, "readout": "gap"},
    {"kind": "conv", "hidden": 45, "bits": 8},
    {"kind": "rnn", "hidden": 50, "bits": 8},
    {"kind": "bilstm", "hidden": 33, "layers": 2, "before": 18, "after": 40, "bits": 8},
    {"kind": "tensor", "size": 2, "hidden": 7, "rank": 3, "tag_width": 4, "activation": "relu"},
]
ALLOWED = np.ones((6, 6), bool)
LENGTHS = np.array([3, 1, 70, 2, 9, 9, 1000, 17, 5, *[1, 8, 4] * 12, 40])
WORDS = [
    "".join(np.random.default_rng(at).choice([*"abc"], 1 + at % 4)) for at in range(sum(LENGTHS))
]
NORMALISER = Normaliser.keeping_case()

every_case = pytest.mark.parametrize(
    "encoder", CASES, ids=lambda case: "-".join(map(str, case.values()))
)


def units_of(start=0, lengths=LENGTHS):
    words = WORDS[start : start + sum(lengths)]
    codes = code_points("".join(words))
    return Units(codes, codes, lengths, np.array([len(word) for word in words]))


def untrained(encoder, objective="crf", task="entities", outputs=ALLOWED, head=None):
    """A model with random weights, large enough to bend every activation."""
    options = {name: {"width": 3, "pooling": name, "slots": 3} for name in ("sum", "mean", "slots")}
    features = {
        name: Affix(Affix.Options(**each), ["a-", "b-", "-a", "-c", "ab-", "-ca", "-bb"])
        for name, each in options.items()
    }
    embedders = {name: {"kind": "affix", **each} for name, each in options.items()}
    table = {"task": task, "embedders": embedders, "encoder": encoder, "objective": objective}
    recipe = Recipe.of(table | {"head": head or {}})
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        weights = task_of(recipe).predictor.network_class()(recipe, features, outputs).weights()
    weights = {name: each * (5 if "embedders" in name else 1.5) for name, each in weights.items()}
    return ModelData(recipe, NORMALISER, features, weights, b"", {})


def assert_close(found, expected, encoder):
    tolerance = 0.03 if encoder.get("bits") == 8 else 0.001
    np.testing.assert_allclose(found, expected, atol=tolerance * np.abs(expected).max())


def test_every_encoder_runs_without_torch_and_has_its_options_tested():
    assert ENCODERS.keys() == encoders.ENCODERS.keys()
    for kind in ENCODERS.values():
        tested = {
            key
            for case in CASES
            for key in case
            if issubclass(ENCODERS[case["kind"]].Options, kind.Options)
        }
        assert {field.name for field in dataclasses.fields(kind.Options)} <= tested | {"dropout"}


@every_case
@pytest.mark.parametrize("objective", ["softmax", "crf"])
def test_units_and_windows_score_as_in_torch(encoder, objective):
    data = untrained(encoder, objective)
    ours, theirs = DenseNetwork(data, ALLOWED), TorchNetwork(data, ALLOWED, "cpu")
    assert_close(ours.scores(units_of()), theirs.scores(units_of()), encoder)
    size = getattr(data.recipe.encoder.resolve(ENCODERS, "")[1], "size", 6)
    windows = data.bags(units_of(0, np.full(len(WORDS) // size, size))), size, size // 3
    assert_close(ours.window_scores(*windows), theirs.window_scores(*windows), encoder)


@every_case
@pytest.mark.parametrize(
    ("head", "outputs"),
    [
        ({"pooling": "mean", "layers": [8, 6]}, 3),
        ({"pooling": "max", "layers": [8, 6]}, 0),
        ({"pooling": "last", "layers": [9], "activation": "relu"}, 3),
        # A head could cancel most of a sum of a thousand states, but not the sum's rounding error.
        ({"pooling": "sum", "layers": []}, 0),
    ],
    ids=["mean", "max", "last", "sum"],
)
def test_texts_are_pooled_as_in_torch(encoder, head, outputs):
    data = untrained(encoder, "softmax", "classification", outputs, head)
    if encoder["kind"] == "tensor":
        with pytest.raises(ValueError, match="tensor"):
            PooledNetwork(data, outputs)
    else:
        expected = PooledTorch(Classifier, data, outputs, "cpu")(units_of())
        assert_close(PooledNetwork(data, outputs)(units_of()), expected, encoder)


@every_case
def test_a_sequence_scores_the_same_in_any_batch(encoder):
    network = DenseNetwork(untrained(encoder), ALLOWED)
    pairs = zip(offsets_of(LENGTHS), LENGTHS[:, None], strict=False)
    alone = np.concatenate([network.scores(units_of(*pair)) for pair in pairs])
    np.testing.assert_array_equal(network.scores(units_of()), alone)


_PROGRAM = """
import pickle, sys
sys.modules["torch"] = None
from seqlabel.runtime.dense.network import DenseNetwork
models, allowed, units = pickle.load(sys.stdin.buffer)
pickle.dump([DenseNetwork(data, allowed).scores(units) for data in models], sys.stdout.buffer)
"""


@pytest.mark.parametrize("limit", ["numpy", "portable", "avx2"])
def test_every_instruction_set_gives_the_same_bits_without_torch(native, limit):
    models = list(map(untrained, CASES))
    output = subprocess.check_output(
        [sys.executable, "-c", _PROGRAM],
        input=pickle.dumps((models, ALLOWED, units_of())),
        env=os.environ | {"SEQLABEL_KERNEL": limit},
    )
    for data, scores in zip(models, pickle.loads(output), strict=True):
        np.testing.assert_array_equal(scores, DenseNetwork(data, ALLOWED).scores(units_of()))


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("inputs", [2, 5, 384, 200_000])
def test_the_largest_sums_neither_saturate_nor_overflow(engine, bits, inputs):
    weight = np.array([[1.0], [-1.0]]).repeat(inputs, 1)
    vectors = np.ones((1, inputs), np.float32)
    vectors[0, 0] = 0  # so that all the others take the top level
    found = Linear(weight, np.zeros(2), bits=bits)(vectors)
    np.testing.assert_allclose(found, vectors @ weight.T, rtol=0.01)


def test_a_precision_that_is_not_offered_is_refused():
    with pytest.raises(OptionError, match=r"encoder\.bits is 4; expected 8 or 16"):
        untrained({"kind": "conv", "bits": 4})


@pytest.mark.parametrize(
    ("name", "file"),
    [("en-roles", "propbank-ewt/test.tsv.xz"), ("zh-roles", "up-zh/zh_gsd-up-test.conllup.xz")],
)
def test_bundled_roles_have_the_frames_that_torch_finds(corpora, name, file):
    model = seqlabel.load(name)
    sentences = model.task.examples.read(corpora / file, None, None, {}).sentences
    text = "\n\n".join(each.text for each in sentences[:150])
    ours, theirs = (
        {
            tuple(
                (span.start, span.end, span.label) for span in (frame.predicate, *frame.arguments)
            )
            for frame in each.frames(text)
        }
        for each in (model, model.with_options(device="cpu"))
    )
    assert len(ours & theirs) >= 0.995 * len(theirs) > 100


@pytest.mark.parametrize("kind", ENCODERS)
def test_weights_that_do_not_fit_the_recipe_are_refused(kind):
    data = untrained({"kind": kind, "hidden": 4})
    for name, weight in data.weights.items():
        for weights in ({name: weight[1:]}, {f"{name}2": weight}):
            with pytest.raises(ValueError, match=name):
                DenseNetwork(dataclasses.replace(data, weights=data.weights | weights), ALLOWED)
