"""Writes the corpora and the word list of each bundled word model, and trains the model."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import seqlabel
from benchmarks import cache, corpora
from benchmarks.segmenters import labels, text
from benchmarks.segmenters.pruning import pruned
from benchmarks.segmenters.teacher import starts_of
from benchmarks.segmenters.written import written_sentences
from benchmarks.teachers import runs_of_han
from seqlabel.arrays import Bools
from seqlabel.corpus.segmented import read_segmented, vocabulary_of
from seqlabel.features.lexicon import Lexicon
from seqlabel.paths import Corpora
from seqlabel.text.trie import Trie

Lines = list[str]  # sentences, with a space between the words

# Changes to `words-fast`. With ten times the text, a model needs less noise and fewer epochs.
_SETTINGS = {
    "task.technical": True,
    "task.variants": True,
    "embedders.char.dropout": 0.05,
    "embedders.bigram.dropout": 0.2,
    "embedders.bigram.min_count": 30,
    "embedders.lexicon.min_count": 2,
    "training.batch_units": 8192,
    "training.epochs": 4,
    "training.swapped_marks": 0.05,
    "training.refit": False,
}
_GOLD_COPIES = 4  # for the first student; few enough to lie in one fold of its lexicon
# Raw text that repeats one of these dev and test sets is left out.
_TESTED = ("gcdt/*-dev.*", "gcdt/*-test.*", "ud-zh-*/*-dev.*", "ud-zh-*/*-test.*")
_FAR_FROM_NEWS = "law|tech|counselling|open/science|open/wikipedia"


def open_model(folder: Path, settings: dict[str, Any]) -> seqlabel.Model:
    """Train `zh-words-open`. Each sentence teaches one grain."""
    student = _first_student(folder)
    fine: Lines = []
    coarse: Lines = []
    for texts, for_fine, for_coarse in _open_text():
        cuts = labels.fine_cuts(texts, student)
        fine += itertools.compress(_labelled(texts, cuts), for_fine)
        coarse += itertools.compress(_labelled(texts, labels.coarse_cuts(texts, cuts)), for_coarse)
    gold = corpora.segmented("gsdsimp")
    train = {
        "fine": [_write(folder / "fine.txt", _with_written(fine, labels.fine_cuts)), gold.train],
        "coarse": _write(folder / "coarse.txt", _with_written(coarse, None)),
    }
    words = _write(folder / "open-words.tsv", pruned(_words(fine, coarse), 200_000, "jieba"))
    own = {"task.nested": True, "embedders.lexicon.sources": ["train", "jieba", words]}
    own |= {"training.epochs": 3, "training.tolerance": 1.0}  # dev is small, and has one grain
    return _finished(_train(train, gold.dev, own | settings), gold.train)


def _first_student(folder: Path) -> seqlabel.Model:
    """Return a model of the fine grain that has seen only the coarse grain's sentences."""
    path = cache.path_for("first-student", [labels.TEACHERS["open"], _SETTINGS], ".safetensors")
    if not path.exists():
        lines: Lines = []
        for texts, _, for_coarse in _open_text():
            lines += itertools.compress(_labelled(texts, labels.fine_cuts(texts)), for_coarse)
        gold = corpora.segmented("gsdsimp")
        train = [_write(folder / "first.txt", lines), *[gold.train] * _GOLD_COPIES]
        words = _write(folder / "first.tsv", pruned(_words(lines), 400_000, "jieba"))
        own = {"embedders.lexicon.sources": ["train", "jieba", words], "training.epochs": 2}
        _train(train, gold.dev, own).save(path)
    return seqlabel.load(path)


def pku_model(folder: Path, settings: dict[str, Any]) -> seqlabel.Model:
    """Train `zh-words` on its gold, and on the raw text that is most like news or everyday talk."""
    taught: Lines = []
    for name, texts in (*text.research_domains(), *text.open_domains()):
        if not re.search(_FAR_FROM_NEWS, name):
            taught += _labelled(texts, labels.pku_cuts(texts))
    gold = corpora.segmented("pku").train
    words = _write(folder / "words.tsv", pruned(_words(taught), 380_000))
    own = {"embedders.lexicon.sources": ["train", words], "training.holdout": 0.0}
    twice = [each.segmented for each in read_segmented(gold).sentences for _ in range(2)]
    lines = _mixed(_with_written(taught, labels.pku_cuts), twice)
    train = _write(folder / "gold-and-model-labelled.txt", lines)
    return _finished(_train(train, None, own | settings), gold)


def _train(train: Corpora, dev: Path | None, settings: dict[str, Any]) -> seqlabel.Model:
    return seqlabel.train(
        "words-fast",
        train=train,
        dev=dev,
        settings=_SETTINGS | settings,
        device="cpu",
        progress=True,
    )


def _open_text() -> Iterator[tuple[list[str], Bools, Bools]]:
    """Yield each open domain's sentences, and which of them teach the fine and the coarse grain."""
    files = (file for pattern in _TESTED for file in corpora.folder().glob(pattern))
    tested = {each.text for file in files for each in read_segmented(file).sentences}
    runs = {run for each in tested for run in runs_of_han(each)}
    for name, texts in text.open_domains():
        is_checked = name.startswith("zh-raw-open")  # for long runs, when it was gathered
        is_new = np.array(
            [
                each not in tested and (is_checked or runs.isdisjoint(runs_of_han(each)))
                for each in texts
            ]
        )
        is_fine = np.arange(len(texts)) % 10 < (6 if "wikipedia" in name else 4)
        yield texts, is_new & is_fine, is_new & ~is_fine


def _with_written(lines: Lines, finer: Callable[[Sequence[str]], Bools] | None) -> Lines:
    """Add the model-written sentences to the lines. `finer` may cut their longer words."""
    sentences = written_sentences()
    texts, cuts = ["".join(words) for words in sentences], starts_of(sentences)
    if finer:
        lengths = np.array([len(word) for words in sentences for word in words])
        cuts |= finer(texts) & np.repeat(lengths > 2, lengths)
    return _mixed(lines, _labelled(texts, cuts))


def _mixed(first: Lines, second: Lines) -> Lines:
    """Merge two corpora evenly, so that each fold of the lexicon has a part of both."""
    places = np.concatenate([np.linspace(0, 1, len(each)) for each in (first, second)])
    lines = first + second
    return [lines[index] for index in np.argsort(places, kind="stable")]


def _labelled(texts: Sequence[str], cuts: Bools) -> Lines:
    return [" ".join(words) for words in labels.split_at(texts, cuts)]


def _words(*corpora: Lines) -> set[str]:
    return {word for lines in corpora for line in lines for word in line.split()}


def _write(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def _finished(model: seqlabel.Model, gold: Path) -> seqlabel.Model:
    """Return the model with only the gold's words as those that OOV figures go by.

    The few words of characters beyond 16 bits leave the lexicon, which they would make a quarter
    larger.
    """
    vocabulary = "\n".join(sorted(vocabulary_of(read_segmented(gold).sentences))).encode()
    lexicon = model.data.features["lexicon"]
    kept = {word: value for word, value in lexicon.words.items() if max(word) <= "\uffff"}
    lexicon = Lexicon(lexicon.options, Trie.of(list(kept), np.array(list(kept.values()))))
    features = {**model.data.features, "lexicon": lexicon}
    return seqlabel.Model(dataclasses.replace(model.data, features=features, vocabulary=vocabulary))
