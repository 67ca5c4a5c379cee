"""Writes the corpora and the lists of the Chinese entity models, and trains the models."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import seqlabel
from benchmarks.chinese import gold, labels, names
from benchmarks.chinese.gold import Sentence
from benchmarks.chinese.labels import Taught
from benchmarks.chinese.packing import packed, write_lines
from benchmarks.tagged_corpora import splits
from seqlabel.text.tags import Segment, without_overlaps

# Changes to `entities-fast`.
_OPEN = {
    "encoder.size": 7,
    "encoder.hidden": 160,
    "encoder.dropout": 0.1,
    "embedders.bigram.min_count": 10,
    "embedders.bigram.dropout": 0.4,
    "embedders.lexicon.labels": 3,
    "embedders.lexicon.dropout": 0.15,
    "training.epochs": 3,
    "training.batch_units": 3072,
    "training.swapped_names": 0.15,
    "training.tolerance": 2.0,  # dev is small
}


def open_model(folder: Path, settings: dict[str, Any]) -> seqlabel.Model:
    """Train `zh-entities-open`."""
    own, draw = splits("uner-zh"), random.Random(0)
    taught = [
        [Sentence(each.text, found)]
        for name, sentences in labels.taught("uner-zh")
        for each in sentences
        if (found := corrected(each)) or draw.random() < (0.3 if "wikipedia" in name else 0.55)
    ]
    # A sentence's copies lie together, so that they are in one fold of the lexicon.
    thrice = [[each] * 3 for each in gold.read(own.train, "entities")]
    lines = map(_tagged, _mixed(taught, thrice, [[s] for s in names.written_sentences(9000)]))
    words = write_lines(folder / "words.tsv", names.common_words(10))
    listed = write_lines(folder / "names.tsv", names.lexicon())
    lists = {"embedders.lexicon.sources": ["train", str(words), str(listed)]}
    model = seqlabel.train(
        "entities-fast",
        train=write_lines(folder / "gold-and-model-labelled.txt", lines),
        dev=own.dev,
        settings=_OPEN | lists | _swaps(folder) | settings,
        device="cpu",
        progress=True,
    )
    return seqlabel.Model(packed(model.data))


def corrected(sentence: Taught) -> list[Segment]:
    """Return a teacher's names, but with the written label wherever a run of LAC's words is a
    written term, and lies in no longer name."""
    text, certain, found = sentence.text.replace(" ", ""), names.certain(), sentence.names
    words = sentence.by_lac
    runs = ((a.start, b.end) for at, a in enumerate(words) for b in reversed(words[at : at + 3]))
    known = [Segment(a, b, certain[text[a:b]]) for a, b in runs if text[a:b] in certain]
    if not known:
        return found
    longest_first = sorted([*known, *found], key=lambda each: each.start - each.end)
    return [each for each in without_overlaps(longest_first) if each.label]


def _swaps(folder: Path) -> dict[str, list[str]]:
    pairs = names.strangers().items()
    paths = {label: write_lines(folder / f"{label}.txt", own) for label, own in pairs}
    return {"training.name_lists": [f"{label}={path}" for label, path in paths.items()]}


def _mixed(*corpora: Sequence[Sequence[Sentence]]) -> Iterator[Sentence]:
    """Merge corpora evenly. Each is in groups of sentences, which stay together."""
    places = np.concatenate([np.linspace(0, 1, len(each)) for each in corpora])
    groups = [group for each in corpora for group in each]
    return (each for index in np.argsort(places, kind="stable") for each in groups[index])


def _tagged(sentence: Sentence) -> str:
    text, pieces, end = sentence.squeezed, [], 0
    for start, stop, label in sorted(sentence.segments):
        pieces += [(text[end:start], "o"), (text[start : (end := stop)], label)]
    return " ".join(f"{piece}/{tag}" for piece, tag in [*pieces, (text[end:], "o")] if piece)
