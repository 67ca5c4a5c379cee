"""Writes the corpora and the word list of each bundled word model, and trains the model."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import seqlabel
from benchmarks import corpora
from benchmarks.segmenters import labels, text
from benchmarks.segmenters.pruning import pruned
from benchmarks.segmenters.teacher import starts_of
from benchmarks.segmenters.written import written_sentences
from benchmarks.teachers import runs_of_han
from seqlabel.arrays import Bools
from seqlabel.corpus.segmented import read_segmented, vocabulary_of

Lines = list[str]  # sentences, with a space between the words

# Changes to `words-fast`. With ten times the text, a model needs less noise and fewer epochs.
_SETTINGS = {
    "task.technical": True,
    "task.variants": True,
    "embedders.char.dropout": 0.05,
    "embedders.bigram.dropout": 0.2,
    "embedders.lexicon.min_count": 2,
    "training.batch_units": 8192,
    "training.swapped_marks": 0.05,
    "training.refit": False,
}
# Raw text that repeats one of these dev and test sets is left out.
_TESTED = ("gcdt/*-dev.*", "gcdt/*-test.*", "ud-zh-*/*-dev.*", "ud-zh-*/*-test.*")
_FAR_FROM_NEWS = "law|tech|counselling|open/science|open/wikipedia"


def open_model(folder: Path, settings: dict[str, Any]) -> seqlabel.Model:
    """Train `zh-words-open`. Each sentence teaches one grain, and Wikipedia mostly the fine one."""
    fine: Lines = []
    coarse: Lines = []
    for name, (at_fine, at_coarse) in _open_labels().items():
        is_fine = np.arange(len(at_fine)) % 10 < (7 if "wikipedia" in name else 4)
        fine += itertools.compress(at_fine, is_fine)
        coarse += itertools.compress(at_coarse, ~is_fine)
    gold = corpora.segmented("gsdsimp")
    train = {
        "fine": [_write(folder / "fine.txt", _with_written(fine, labels.fine_cuts)), gold.train],
        "coarse": _write(folder / "coarse.txt", _with_written(coarse, None)),
    }
    words = _write(folder / "open-words.tsv", pruned(_words(fine, coarse), 260_000, "jieba"))
    settings = _SETTINGS | {
        "task.nested": True,
        "embedders.lexicon.sources": ["train", "jieba", words],
        "embedders.bigram.min_count": 40,
        "training.epochs": 4,
        **settings,
    }
    model = seqlabel.train(
        "words-fast", train=train, dev=gold.dev, settings=settings, device="cpu", progress=True
    )
    return _finished(model, gold.train)


def pku_model(folder: Path, settings: dict[str, Any]) -> seqlabel.Model:
    """Train `zh-words` on its gold, and on the raw text that is most like news or everyday talk."""
    taught: Lines = []
    for name, texts in (*text.research_domains(), *text.open_domains()):
        if not re.search(_FAR_FROM_NEWS, name):
            taught += _labelled(texts, labels.pku_cuts(texts))
    gold = corpora.segmented("pku").train
    used = _words(taught, *itertools.chain(*_open_labels().values()))
    words = _write(folder / "words.tsv", pruned(used, 380_000))
    settings = _SETTINGS | {
        "embedders.lexicon.sources": ["train", words],
        "embedders.bigram.min_count": 40,
        "training.epochs": 5,
        "training.holdout": 0.0,
        **settings,
    }
    train = [_write(folder / "taught.txt", _with_written(taught, labels.pku_cuts)), gold]
    model = seqlabel.train(
        "words-fast", train=train, settings=settings, device="cpu", progress=True
    )
    return _finished(model, gold)


def _open_labels() -> dict[str, tuple[Lines, Lines]]:
    """Return the sentences of each open domain at the fine grain and at the coarse one."""
    files = (file for pattern in _TESTED for file in corpora.folder().glob(pattern))
    tested = {each.text for file in files for each in read_segmented(file).sentences}
    runs = {run for each in tested for run in runs_of_han(each)}
    found = {}
    for name, texts in text.open_domains():
        is_checked = name.startswith("zh-raw-open")  # for long runs, when it was gathered
        is_new = [
            each not in tested and (is_checked or runs.isdisjoint(runs_of_han(each)))
            for each in texts
        ]
        fine, coarse = (
            list(itertools.compress(_labelled(texts, cuts(texts)), is_new))
            for cuts in (labels.fine_cuts, labels.coarse_cuts)
        )
        found[name] = fine, coarse
    return found


def _with_written(lines: Lines, finer: Callable[[Sequence[str]], Bools] | None) -> Lines:
    """Spread the model-written sentences over the lines. `finer` may cut their longer words."""
    sentences = written_sentences()
    texts, cuts = ["".join(words) for words in sentences], starts_of(sentences)
    if finer:
        lengths = np.array([len(word) for words in sentences for word in words])
        cuts |= finer(texts) & np.repeat(lengths > 2, lengths)
    places = np.concatenate([np.linspace(0, 1, len(each)) for each in (lines, texts)])
    lines = lines + _labelled(texts, cuts)
    return [lines[index] for index in np.argsort(places, kind="stable")]


def _labelled(texts: Sequence[str], cuts: Bools) -> Lines:
    return [" ".join(words) for words in labels.split_at(texts, cuts)]


def _words(*corpora: Lines) -> set[str]:
    return {word for lines in corpora for line in lines for word in line.split()}


def _write(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def _finished(model: seqlabel.Model, gold: Path) -> seqlabel.Model:
    """Return the model with only the gold's words as those that OOV figures go by."""
    words = "\n".join(sorted(vocabulary_of(read_segmented(gold).sentences)))
    return seqlabel.Model(dataclasses.replace(model.data, vocabulary=words.encode()))
