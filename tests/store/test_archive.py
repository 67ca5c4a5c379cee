"""A model file that is not whole is refused, whatever is wrong with it."""

import copy
import gzip
import json
import pickle
import random

import numpy as np
import pytest
import safetensors.numpy

import seqlabel
from seqlabel import ModelError, bundled
from seqlabel.store.archive import Archive
from seqlabel.tasks import TASKS


def test_a_cut_or_changed_file_is_refused(toy_model, write):
    whole = toy_model.read_bytes()
    header_end = 8 + int.from_bytes(whole[:8], "little")
    places = random.Random(0).sample(range(header_end, len(whole)), 20)
    for place in [0, 7, 9, whole.index(b"hidden"), *places]:
        for content in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :],
        ):
            with pytest.raises(ModelError, match=r"file\.txt: .*damaged"):
                seqlabel.load(write(content))


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("我们 来 了\n", "text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a safetensors file"),
        (pickle.dumps({"a": 1}), "a pickle"),
        (gzip.compress(b"a model"), "compressed"),
        ("version https://git-lfs.github.com/spec/v1\nsize 9\n", "a pointer of Git LFS"),
        ('# Mine\ntask = "words"\n', "a recipe"),
        (safetensors.numpy.save({"a": np.zeros(1)}), "a safetensors file of another program"),
    ],
    ids=range(7),
)
def test_another_kind_of_file_is_named_and_not_called_damaged(write, content, found):
    with pytest.raises(ModelError, match=f"not a seqlabel model. It is {found}") as raised:
        seqlabel.load(write(content))
    assert "train again" not in str(raised.value)


@pytest.mark.parametrize("bug", [AttributeError, TypeError, KeyError, IndexError, ValueError])
def test_a_bug_in_building_a_model_is_not_blamed_on_its_file(toy_model, monkeypatch, bug):
    def broken(*arguments):
        raise bug("a bug")

    monkeypatch.setattr(TASKS["words"].predictor, "__init__", broken)
    with pytest.raises(bug, match="a bug"):
        seqlabel.load(toy_model)


def test_a_later_format_asks_for_an_upgrade(write):
    envelope = json.dumps({"kind": "model", "format": 999})
    with pytest.raises(ModelError, match=r"format 999.*Upgrade"):
        seqlabel.load(write(safetensors.numpy.save({"x": np.zeros(1)}, {"seqlabel": envelope})))


def test_a_checkpoint_is_not_a_model(tmp_path):
    Archive("checkpoint", {}, {"x": np.zeros(1)}).write(tmp_path / "file")
    with pytest.raises(ModelError, match="it is a checkpoint"):
        seqlabel.load(tmp_path / "file")


def test_arrays_that_do_not_fit_are_refused_though_the_checksum_does(engine, toy_model, tmp_path):
    whole = Archive.read(toy_model, "model")
    variants = [{**whole.arrays, name: np.zeros(1, np.float16)} for name in ("x", "weights.x")]
    for name, array in whole.arrays.items():
        variants.append({key: value for key, value in whole.arrays.items() if key != name})
        if name != "vocabulary":
            variants += [{**whole.arrays, name: bad} for bad in (array[:-1], array.astype(float))]
        if name.startswith("weights."):
            variants.append({**whole.arrays, name: array * np.float16("nan")})
        elif name.endswith("values"):
            variants.append({**whole.arrays, name: (array > 0) * np.uint32(2**32 - 1)})
    for arrays in variants:
        Archive("model", whole.header, arrays).write(tmp_path / "model")
        with pytest.raises(ModelError, match="damaged"):
            seqlabel.load(tmp_path / "model")


@pytest.mark.parametrize("value", [0, -1, 6, 10**12, "5", None, [5]])
@pytest.mark.parametrize("key", ["size", "hidden"])
def test_sizes_that_do_not_fit_are_refused(toy_model, tmp_path, key, value):
    whole = Archive.read(toy_model, "model")
    header = copy.deepcopy(whole.header)
    header["recipe"]["encoder"][key] = value
    Archive("model", header, whole.arrays).write(tmp_path / "model")
    with pytest.raises(ModelError, match="damaged"):
        seqlabel.load(tmp_path / "model")


def test_a_model_that_borrows_arrays_is_saved_whole(tmp_path, monkeypatch):
    whole = Archive.read(bundled.models()["zh-words"], "model")
    key = max(whole.arrays, key=lambda name: whole.arrays[name].nbytes)
    whole.write(tmp_path / "borrower", {key: ("zh-words", key)})
    seqlabel.load(tmp_path / "borrower").save(tmp_path / "saved")
    sizes = [(tmp_path / name).stat().st_size for name in ("saved", "borrower")]
    assert sizes[0] - sizes[1] > 0.99 * whole.arrays[key].nbytes

    monkeypatch.setattr(bundled, "models", dict)
    assert np.array_equal(Archive.read(tmp_path / "saved", "model").arrays[key], whole.arrays[key])
