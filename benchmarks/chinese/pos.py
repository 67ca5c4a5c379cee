"""Writes the corpora of `zh-pos-open` and trains it, and gives both taggers today's vocabulary."""

import bisect
import collections
import dataclasses
import functools
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import seqlabel
from benchmarks.chinese import gold, labels, names
from benchmarks.chinese.entities import corrected, usual_labels
from benchmarks.chinese.labels import Taught
from benchmarks.chinese.packing import packed, write_lines
from benchmarks.segmenters import lists
from benchmarks.tagged_corpora import splits
from seqlabel.corpus.segmented import read_segmented
from seqlabel.corpus.wordlist import jieba_entries
from seqlabel.features.token import WHOLE, Token, distinct_hashes
from seqlabel.store.model_data import ModelData
from seqlabel.text.units import Units, code_points

# Changes to `pos-fast`.
_OPEN = {
    "segmenter": "zh-words-open",
    "task.xpos": "jieba",
    "task.xpos_grain": "coarse",
    "objective": "softmax",
    "encoder.hidden": 96,
    "encoder.dropout": 0.05,
    "embedders": {
        "token": {"width": 32, "dropout": 0.08, "min_count": 4},
        "prefix": {"length": 1, "width": 16, "dropout": 0.03},
        "suffix": {"length": 1, "width": 24, "dropout": 0.03},
        "shape": {"width": 8},
    },
    "training.epochs": 3,
    "training.batch_units": 2048,
    "training.learning_rate": 0.008,
    "training.tolerance": 0.5,
}
_JIEBA = frozenset("a ad an b c d e f i l m n nr ns nt nz o p q r s t u v vd vn y z".split())  # noqa: SIM905
_RENAMED = names.JIEBA_TAGS | {"TIME": "t", "nw": "nz", "nrt": "nr", "nrfg": "nr"}
_PROPER = ("nr", "ns", "nt", "nz")
# The classes of the kinds in written.txt, as a tag of cutword's and one of LAC's or jieba's.
_WRITTEN = {"person": ("NR", "PER"), "place": ("NR", "LOC"), "product": ("NR", "nz")}
_WRITTEN |= {"firm": ("written", "firm"), "drug": ("NN", "n"), "food": ("NN", "n")}
_COMMONEST = 1500  # so many words are too much their own to speak for a class
_LEAST_MEMBERS = 6
_ADDED = 80_000  # words
_STRENGTH = 3  # a mean of rare words is too faint to overrule their first and last characters


def open_model(folder: Path, settings: dict[str, Any]) -> seqlabel.Model:
    """Train `zh-pos-open`. Wikipedia, the gold's kind of text, mostly teaches UPOS."""
    coarse = seqlabel.load("zh-words-open").with_options(grain="coarse")
    lines: list[str] = []
    for name, every in labels.taught(gold.teacher()).items():
        sentences = every[:48_000]
        for_upos = sentences[: int(len(sentences) * (0.7 if "wikipedia" in name else 0.25))]
        lines += (_slashed(each.words, each.upos) for each in for_upos)
        rest = sentences[-int(len(sentences) * (0.2 if "wikipedia" in name else 0.7)) :]
        for each, own in zip(rest, coarse.table([s.text for s in rest]).strings(), strict=True):
            words = [word.replace(" ", "") for word in own]
            lines.append(_slashed(words, _jieba_tags(each, words)))
    treebank = splits("gsdsimp")
    model = seqlabel.train(
        "pos-fast",
        train=[write_lines(folder / "model-labelled.txt", lines), *[treebank.train] * 4],
        dev=treebank.dev,
        settings=_OPEN | settings,
        device="cpu",
        progress=True,
    )
    # Only the gold's words count as known in OOV figures.
    words = {word for each in read_segmented(treebank.train).sentences for word in each.words}
    data = dataclasses.replace(model.data, vocabulary="\n".join(sorted(words)).encode())
    return seqlabel.Model(modernised(data))


def modernised(data: ModelData) -> ModelData:
    """Give a trained tagger today's vocabulary."""
    return packed(_with_listed_words(data))


def _slashed(words: Iterable[str], tags: Iterable[str]) -> str:
    return " ".join(map("/".join, zip(words, tags, strict=True)))


def _jieba_tags(sentence: Taught, words: list[str]) -> Iterator[str]:
    """Yield the tag of each word: the teacher's for a name, and else LAC's. jieba's dictionary
    speaks where LAC has other words, or lacks the tag."""
    named = {(start, end): _RENAMED[label] for start, end, label in corrected(sentence)}
    by_lac, ends = sentence.by_lac, [each.end for each in sentence.by_lac]
    for word, end in zip(words, itertools.accumulate(map(len, words)), strict=True):
        bounds, last = (end - len(word), end), by_lac[bisect.bisect_left(ends, end)]
        tag, listed = _RENAMED.get(last.label, last.label), _dictionary().get(word)
        if not any(map(str.isalnum, word)):
            yield "x"
        elif word.isascii():
            yield "eng" if any(map(str.isalpha, word)) else "m"
        elif bounds in named:
            yield named[bounds]
        elif tag in _PROPER and names.certain().get(word) == "":
            yield "nz"
        elif tag not in _JIEBA:
            yield listed if listed and listed not in _PROPER else "y" if len(word) == 1 else "n"
        elif last[:2] == bounds:
            yield listed if listed in ("i", "z", "b") and tag not in _PROPER else tag
        else:
            is_trusted = tag != "nr" and (listed not in _PROPER or tag in _PROPER)
            yield listed if listed and is_trusted else tag


@functools.cache
def _dictionary() -> dict[str, str]:
    """Return jieba's tag of each word, without the letters that refine it, as in `ng` and `uj`."""
    tags = ((entry.word, entry.tag or "") for entry in jieba_entries())
    tags = ((word, _RENAMED.get(tag, tag)) for word, tag in tags if tag != "zg")
    return {w: tag if tag in _JIEBA else tag[0] for w, tag in tags if tag[:1] in _JIEBA}


def _with_listed_words(data: ModelData) -> ModelData:
    """Add the commonest listed words that a tagger has not met to its vocabulary.

    Words of which the lists say the same form a class. The new words of a class share one id, whose
    vector is the mean of its trained words' vectors. So the tagger does no more work than before.
    """
    classes, token = _classes(), data.features["token"]
    assert isinstance(token, Token)
    raw, sizes = code_points("".join(classes)), np.array([*map(len, classes)])
    keys, ranks = distinct_hashes(Units(raw, data.normaliser.table[raw], sizes[:0], sizes), WHOLE)
    ids, members = token.look_up(keys)[ranks], collections.defaultdict(list)
    for kind, number in zip(classes.values(), ids.tolist(), strict=True):
        if number > _COMMONEST:
            members[kind].append(number)
    kinds = [kind for kind, own in members.items() if len(own) >= _LEAST_MEMBERS]
    numbers = {kind: token.size + index for index, kind in enumerate(kinds)}
    new: dict[int, int] = {}
    for key, number, kind in zip(keys[ranks].tolist(), ids.tolist(), classes.values(), strict=True):
        if not number and kind in numbers and len(new) < _ADDED:
            new.setdefault(key, numbers[kind])
    old_keys, old_ids = token.table()
    every_key = np.append(old_keys, np.array(list(new), old_keys.dtype))
    trie = Token.trie_of(every_key, np.append(old_ids, list(new.values())))
    table = data.weights[name := f"embedders.{list(data.features).index('token')}.vectors"]
    means = [_STRENGTH * table[members[kind]].mean(0, dtype=np.float64) for kind in kinds]
    grown = Token(token.options, trie)
    return dataclasses.replace(
        data,
        features={**data.features, "token": grown},
        weights={**data.weights, name: np.vstack([table, *means])[: grown.size].astype(np.float16)},
    )


@functools.cache
def _classes() -> dict[str, tuple[str, str]]:
    """Return what the lists say of each word, for the written names, the teacher's, and
    then the others by frequency."""
    typed = {word: label for label, own in names.typed_by_lac().items() for word in own}
    written = (pair for pair in names.written_kinds().items() if not pair[0].isascii())
    classes = {word: _WRITTEN.get(kind, ("written", "body")) for word, kind in written}
    of_labels = {"PER": _WRITTEN["person"], "LOC": _WRITTEN["place"], "ORG": _WRITTEN["firm"]}
    for word, label in usual_labels().items():
        if len(word) < 5 and not word.isascii():
            classes.setdefault(word, of_labels[label])
    for word, _, tag in sorted(lists.entries("cutword"), key=lambda entry: -entry[1]):
        classes.setdefault(word, (tag, (typed if tag == "NR" else _dictionary()).get(word, "")))
    return classes
