"""The fuzzers' harnesses, on their seeds and on what they have found; and a checkpoint's like."""

import copy
import importlib
import inspect
import sys
from pathlib import Path

import pytest

import seqlabel
from seqlabel.store.archive import Archive
from tests.frozen import FROZEN

FOUND = Path(__file__).parents[1] / "fuzz" / "found"


def inputs(name):
    harness = importlib.import_module(f"tests.fuzz.{name}")
    return harness.one, [*harness.seeds(), *map(Path.read_bytes, sorted(FOUND.glob(f"{name}-*")))]


@pytest.mark.parametrize("name", ["models", "readers"])
def test_a_harness_meets_no_fault_and_reaches_past_the_checks(native, tmp_path, name):
    one, every = inputs(name)
    accepted = [one(data, tmp_path / "file") for data in every]
    assert sum(accepted) > len(accepted) / 10


def test_the_kernels_harness_gets_an_answer_from_every_entry_point(native):
    types = [each for each in vars(native).values() if isinstance(each, type)]
    members = (each for owner in (native, *types) for each in vars(owner).items())
    offered = {
        each.__qualname__ for name, each in members if inspect.isroutine(each) and name[0] != "_"
    }
    (one, every), answered = inputs("kernel"), set()
    sys.setprofile(
        lambda _, event, called: event == "c_return" and answered.add(called.__qualname__)
    )
    try:
        for data in every:
            one(data, None)
    finally:
        sys.setprofile(None)
    assert {"mark", "Trie.matches"} <= offered
    assert offered - answered == set(), "add a call to tests/fuzz/kernel.py"


def damaged(whole):
    for key in whole.header:
        for value in (None, "x", -1, 99, [1], {"f1": "x"}):
            if not (key == "peak" and value in (-1, 99)):
                yield copy.deepcopy(whole.header) | {key: value}, whole.arrays
    for start in ("best.", "learner.weights.", "learner.exp_avg."):
        name = next(each for each in whole.arrays if each.startswith(start))
        yield whole.header, {**whole.arrays, name: whole.arrays[name][:-1]}
        yield whole.header, {key: each for key, each in whole.arrays.items() if key != name}


def test_a_checkpoint_that_is_wrong_under_a_right_checksum_is_refused(tmp_path):
    arguments = {"train": FROZEN / "words.txt", "output": tmp_path / "model", "resume": True}
    for header, arrays in damaged(Archive.read(FROZEN / "words-1.ckpt", "checkpoint")):
        Archive("checkpoint", header, arrays).write(tmp_path / "model.checkpoint")
        with pytest.raises(seqlabel.ModelError, match="damaged"):
            seqlabel.train(FROZEN / "words.toml", **arguments)
