"""Every encoder, with every option, scores without torch as the unquantised network does in it."""

import dataclasses

import numpy as np
import pytest
import torch

from seqlabel.arrays import offsets_of
from seqlabel.features.words import Affix
from seqlabel.nn import encoders
from seqlabel.nn.runners import TorchNetwork
from seqlabel.nn.text_runners import PooledTorch
from seqlabel.runtime.dense.layers import ACTIVATIONS
from seqlabel.runtime.dense.network import ENCODERS, DenseNetwork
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
    {"kind": "bilstm", "hidden": 21, "layers": 2, "before": 50},
    {"kind": "bilstm", "hidden": 16, "after": 11, "dropout": 0.5},
    {"kind": "tensor", "size": 2, "hidden": 7, "rank": 3, "tag_width": 4, "activation": "relu"},
]
ALLOWED = np.ones((6, 6), bool)
LENGTHS = np.array([3, 1, 70, 2, 9, 9, 300, 17, 5, 1, 8, 40, 4, 2])
WORDS = [
    "".join(np.random.default_rng(at).choice([*"abc"], 1 + at % 4)) for at in range(sum(LENGTHS))
]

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
    return ModelData(recipe, Normaliser.keeping_case(), features, weights, b"", {})


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-3 * np.abs(expected).max())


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
    assert_close(ours.scores(units_of()), theirs.scores(units_of()))
    size = data.recipe.encoder.resolve(ENCODERS, "")[1].__dict__.get("size", 6)
    windows = data.bags(units_of(0, np.full(11, size))), size, size // 3
    assert_close(ours.window_scores(*windows), theirs.window_scores(*windows))


@every_case
@pytest.mark.parametrize("pooling", ["mean", "sum", "max", "last"])
def test_texts_are_pooled_as_in_torch(encoder, pooling):
    outputs = 3 * (pooling != "max")
    head = {"pooling": pooling, "layers": [8, 6]}
    data = untrained(encoder, "softmax", "classification", outputs, head)
    if encoder["kind"] == "tensor":
        with pytest.raises(ValueError, match="tensor"):
            PooledNetwork(data, outputs)
    else:
        expected = PooledTorch(data, outputs, "cpu")(units_of())
        assert_close(PooledNetwork(data, outputs)(units_of()), expected)


@every_case
def test_a_sequence_scores_the_same_in_any_batch(encoder):
    network = DenseNetwork(untrained(encoder), ALLOWED)
    pairs = zip(offsets_of(LENGTHS), LENGTHS[:, None], strict=False)
    alone = np.concatenate([network.scores(units_of(*pair)) for pair in pairs])
    assert_close(network.scores(units_of()), alone)


@pytest.mark.parametrize("kind", ENCODERS)
def test_weights_that_do_not_fit_the_recipe_are_refused(kind):
    data = untrained({"kind": kind, "hidden": 4})
    for name, weight in data.weights.items():
        for weights in ({name: weight[1:]}, {f"{name}2": weight}):
            with pytest.raises(ValueError, match=name):
                DenseNetwork(dataclasses.replace(data, weights=data.weights | weights), ALLOWED)
