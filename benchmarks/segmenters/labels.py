"""Turns the teachers' probabilities into corpora."""

import functools
import pickle
from collections.abc import Sequence

import numpy as np

from benchmarks import cache, corpora
from benchmarks.segmenters.lac import Lac
from benchmarks.segmenters.teacher import Teacher
from seqlabel.arrays import Floats
from seqlabel.corpus.segmented import read_segmented
from seqlabel.store.atomic import replacing

# Each teacher's gold corpora, and its epochs.
TEACHERS = {
    "open": (
        (
            "ud-zh-gsdsimp/zh_gsdsimp-ud-train.derived.conllu.xz",
            "gcdt/open-train.txt.xz",
            "medical-forum-cws/train.txt.xz",
        ),
        10,
    ),
}


@functools.cache
def teacher(name: str) -> Teacher:
    path = cache.path_for(f"teacher-{name}", TEACHERS[name], ".pickle")
    if not path.exists():
        files, epochs = TEACHERS[name]
        gold = (read_segmented(corpora.folder() / file).sentences for file in files)
        trained = Teacher([[each.words for each in sentences] for sentences in gold], epochs)
        with replacing(path) as stream:
            pickle.dump(trained, stream)
    return pickle.loads(path.read_bytes())


def probabilities(name: str, texts: Sequence[str]) -> Floats:
    """Return [judge, character]: the probability of a cut by LAC, then by each of the teacher's
    standards."""
    path = cache.path_for(f"cuts-{name}", [TEACHERS[name], texts], ".npy")
    if not path.exists():
        found = np.vstack(
            [Lac().cut_probabilities(texts), teacher(name).cut_probabilities(texts).T]
        )
        with replacing(path) as stream:
            np.save(stream, found.astype(np.float16))
    return np.load(path).astype(np.float32)
