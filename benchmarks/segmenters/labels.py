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
from seqlabel.arrays import Bools, Floats, offsets_of, ranges
from seqlabel.corpus.segmented import read_segmented
from seqlabel.store.atomic import replacing
from seqlabel.text.marks import CUT, FREE, SPACE, view
from seqlabel.text.protect import protect
from seqlabel.text.units import code_points, text_of
from seqlabel.training.replaced import earlier_models

PKU_DEV = 1000  # the last lines of PKU's training file, on which choices are made

_LONG_NAME = 5  # characters
_NUMERALS = "0123456789二两三四五六七八九十几百千第数"  # 一 is mostly an article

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


def fine_cuts(texts: Sequence[str], student: seqlabel.Model | None = None) -> Bools:
    """Return, for each character, whether a word of the UD standard begins there.

    A `student` of the teacher has a third of the vote: it has counted words in far more text. Where
    the vote is close, a cut is made if both LAC and the Penn treebank's standard have it.
    """
    by_lac, by_ud, by_penn = probabilities("open", texts)[:3]
    odds = _log_odds(by_ud) + (_log_odds(_of_model(student, texts)) / 2 if student else 0)
    return _protected(texts, odds + 1.5 * ((by_lac > 0.5) & (by_penn > 0.5)) > 0)


def coarse_cuts(texts: Sequence[str], fine: Bools) -> Bools:
    """Return, for each character, whether a coarse word begins there.

    A coarse cut is one of LAC's that is a fine cut, and is not unlikely by the Penn treebank's
    standard. LAC also joins loose phrases, such as 跑到, so its words fall apart where both
    standards have a cut, unless they are long names, begin with a number, or stand in
    dictionaries.
    """
    by_lac, _, by_penn = probabilities("open", texts)[:3]
    cuts = _protected(texts, fine & (by_lac > 0.5) & (by_penn > 0.3))
    codes = lists.NORMALISER.table[code_points("".join(texts))]
    starts = np.flatnonzero(cuts)
    lengths = np.diff(starts, append=len(cuts))
    trie, bits = lists.merged()
    facts = bits[trie.look_up_codes(codes, lengths)]
    in_cedict, in_thuocl, in_wikipedia = (
        facts & lists.mask(name) != 0 for name in ("cc-cedict", "thuocl", "wikipedia-titles")
    )
    is_common = facts & lists.BITS["jieba", 4] != 0
    is_term = (in_cedict | (in_thuocl & in_wikipedia)) & ((lengths > 2) | is_common)
    is_whole = is_term | (lengths >= _LONG_NAME) | np.isin(codes[starts], code_points(_NUMERALS))
    may_cut = fine & (by_penn > 0.7) & np.repeat(~is_whole, lengths)
    # No such cut goes through a word that lies inside LAC's, as 糖尿病 does in 糖尿病史.
    inner = trie.matches(codes, lengths)
    facts = bits[inner.values]
    is_word = facts & (lists.BITS["jieba", 3] | lists.BITS["jieba", 4]) != 0
    is_word |= (facts & lists.mask("cc-cedict") != 0) & (inner.lengths > 2)
    is_word &= inner.lengths < np.repeat(lengths, lengths)[inner.starts]
    may_cut[ranges(inner.starts[is_word] + 1, inner.lengths[is_word] - 1)] = False
    return cuts | may_cut


def pku_cuts(texts: Sequence[str]) -> Bools:
    """Return, for each character, whether a word of the PKU standard begins there.

    The teacher shares the vote with the `zh-words` of release 0.1.0, which learnt from BERT.
    """
    earlier = _of_model(seqlabel.Model(next(earlier_models("zh-words"))), texts)
    return _protected(texts, _log_odds(probabilities("pku", texts)[1]) + _log_odds(earlier) > 0)


def _log_odds(shares: Floats) -> Floats:
    shares = shares.clip(0.01, 0.99)
    return np.log(shares / (1 - shares))


def _of_model(model: seqlabel.Model, texts: Sequence[str]) -> Floats:
    """Return about how likely a cut is before each character, from the scores of the words."""
    words = model.table(texts)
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
