"""Turns the teachers' probabilities into corpora."""

import functools
import pickle
from collections.abc import Sequence

import numpy as np

import seqlabel
from benchmarks import cache, corpora
from benchmarks.segmenters import lists
from benchmarks.segmenters.lac import Lac
from benchmarks.segmenters.teacher import Teacher
from seqlabel.arrays import Bools, Floats, offsets_of
from seqlabel.corpus.segmented import read_segmented
from seqlabel.store.atomic import replacing
from seqlabel.text.marks import CUT, FREE, SPACE, view
from seqlabel.text.protect import protect
from seqlabel.text.units import code_points, text_of

PKU_DEV = 1000  # the last lines of PKU's training file, on which choices are made

_SURE = 0.8
_PKU_SHARES = (0.6, 0.4)
_LONG_NAME = 5  # characters
_NUMERALS = "0123456789一二两三四五六七八九十几百千第数"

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
    "pku": (("pku/train-substitute.txt.xz",), 3),
}


@functools.cache
def teacher(name: str) -> Teacher:
    path = cache.path_for(f"teacher-{name}", TEACHERS[name], ".pickle")
    if not path.exists():
        files, epochs = TEACHERS[name]
        gold = [read_segmented(corpora.folder() / file).sentences for file in files]
        if name == "pku":
            del gold[0][-PKU_DEV:]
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


def fine_cuts(texts: Sequence[str]) -> Bools:
    """Return, for each character, whether a word of the UD standard begins there."""
    return _protected(texts, probabilities("open", texts)[1] > 0.5)


def coarse_cuts(texts: Sequence[str]) -> Bools:
    """Return, for each character, whether a coarse word begins there.

    A coarse cut is one of LAC's that the UD and the Penn treebank's standards share. LAC also joins
    loose phrases, such as 很大, so its words fall apart where both standards are sure of a cut,
    unless they are long names, begin with a number, or stand in a dictionary of terms.
    """
    by_lac, by_ud, by_penn = probabilities("open", texts)[:3]
    cuts = _protected(texts, np.minimum.reduce([by_lac, by_ud, by_penn]) > 0.5)
    sure = _protected(texts, (by_ud > 0.5) & (by_penn > _SURE))
    codes = lists.NORMALISER.table[code_points("".join(texts))]
    starts = np.flatnonzero(cuts)
    lengths = np.diff(starts, append=len(cuts))
    trie, facts = lists.merged()
    is_term = facts[trie.look_up_codes(codes, lengths)] & lists.mask("cc-cedict", "thuocl") != 0
    is_whole = is_term | (lengths >= _LONG_NAME) | np.isin(codes[starts], code_points(_NUMERALS))
    return cuts | (sure & np.repeat(~is_whole, lengths))


def pku_cuts(texts: Sequence[str]) -> Bools:
    """Return, for each character, whether a word of the PKU standard begins there.

    The teacher shares the vote with the segmenter inside `zh-pos`, which learnt from BERT.
    """
    judges = np.clip([probabilities("pku", texts)[1], earlier_probabilities(texts)], 0.01, 0.99)
    return _protected(texts, np.dot(_PKU_SHARES, np.log(judges / (1 - judges))) > 0)


def earlier_probabilities(texts: Sequence[str]) -> Floats:
    """Return about how likely a cut is before each character, from the scores of the words."""
    words = seqlabel.Model(seqlabel.load("zh-pos").data.segmenter).table(texts)
    lengths = words.end - words.start
    found = np.repeat(1 - words.score, lengths)
    found[offsets_of(lengths)[:-1]] = np.maximum(words.score, np.roll(words.score, 1))
    return found


def split_at(texts: Sequence[str], cuts: Bools) -> list[list[str]]:
    """Return each text's words, given for each character whether it begins one."""
    is_last = np.zeros(len(cuts), bool)
    is_last[np.cumsum([len(text) for text in texts]) - 1] = True
    codes = np.column_stack([cuts * ord(" "), code_points("".join(texts)), is_last * ord("\n")])
    return [line.split() for line in text_of(codes[codes > 0]).split("\n")[:-1]]


def _protected(texts: Sequence[str], cuts: Bools) -> Bools:
    """Return the cuts as the rules for numbers, addresses and the like leave them."""
    marks = view(protect(" ".join(texts)))
    marks = marks[marks != SPACE]
    return np.where(marks == FREE, cuts, marks == CUT)
