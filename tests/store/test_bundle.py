"""Runs that began on a bundled model resume, however often that model is replaced."""

import dataclasses

import pytest

import seqlabel
from benchmarks import bundle
from seqlabel import bundled
from seqlabel.training.replaced import as_begun
from tests.frozen import FROZEN


@pytest.mark.parametrize(("task", "has_weights"), [("words", True), ("sentences", False)])
def test_every_replaced_model_is_kept(tmp_path, monkeypatch, task, has_weights):
    monkeypatch.setattr(bundled, "_ROOT", tmp_path)
    monkeypatch.setattr(bundle, "FOLDER", tmp_path / "models")
    first = seqlabel.load(FROZEN / f"{task}-1.safetensors").data
    weights = [first.weights | {"output.bias": first.weights["output.bias"] + n} for n in range(3)]
    releases = [dataclasses.replace(first, weights=each) for each in weights]
    for each in releases:
        bundle.bundle("toy", each.archive())
    for each in releases[:-1]:
        kept = as_begun(seqlabel.load("toy").data, each.fingerprint())
        assert (kept.fingerprint(), bool(kept.weights)) == (each.fingerprint(), has_weights)
