"""A corpus that is prepared in parts and mapped from disk trains as one that is held whole."""

import errno
import mmap
import tempfile

import numpy as np
import pytest

import seqlabel
from seqlabel import mapped
from tests import toy

RECIPE = {
    "task": "words",
    "embedders": {"char": {}, "bigram": {}, "ngram": {"order": 4}, "lexicon": {"min_count": 2}},
    "encoder": {"kind": "window", "hidden": 16},
    "objective": "softmax",
    "training": {"epochs": 1, "swapped_marks": 0.5, "min_batches": 5, "max_length": 8},
}


@pytest.mark.parametrize("grains", [[], ["fine", "coarse"]])
def test_parts_on_disk_give_the_same_model(write, monkeypatch, grains):
    path = write("".join(" ".join(words) + " 。\n" for words in toy.sentences(150, 0)))
    corpus = dict.fromkeys(grains, path) or path
    whole = seqlabel.train(RECIPE, train=corpus)
    monkeypatch.setattr(mapped, "PART", 97)
    monkeypatch.setattr(mapped, "IN_MEMORY", 500)
    assert seqlabel.train(RECIPE, train=corpus).data.fingerprint() == whole.data.fingerprint()


def test_only_a_large_array_is_mapped_and_it_keeps_what_is_written(monkeypatch):
    monkeypatch.setattr(mapped, "IN_MEMORY", 100)
    rows = np.arange(60).reshape(20, 3)
    large, small = mapped.stacked((part, part[:, 0] > 9) for part in np.split(rows, [0, 7]))
    assert [isinstance(each.base, mmap.mmap) for each in (large, small)] == [True, False]
    large[3] = rows[3] = -1
    mapped.release(large)
    assert mapped.read(large, np.array([3, 19])).tolist() == rows[[3, 19]].tolist()
    assert small.tolist() == [False] * 4 + [True] * 16


def test_a_full_disk_is_named(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(mapped, "IN_MEMORY", 100)
    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    with pytest.raises(seqlabel.errors.OutputError, match=r"No space left.*TMPDIR"):
        mapped.stacked([[np.zeros(99)]])
