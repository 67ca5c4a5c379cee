"""Writes the corpora and the lists of the Chinese entity models, and trains the models."""

import collections
import dataclasses
import functools
import itertools
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import seqlabel
from benchmarks import corpora
from benchmarks.chinese import gold, hard, labels, names
from benchmarks.chinese.gold import Sentence
from benchmarks.chinese.labels import Taught
from benchmarks.chinese.packing import packed, write_lines
from benchmarks.tagged_corpora import splits
from seqlabel.features.grades import OFTEN_A_WORD, PREFERRED, TRAINING_GRADES
from seqlabel.features.lexicon import LENGTHS, Lexicon
from seqlabel.metrics.spans import overall
from seqlabel.store.model_data import ModelData
from seqlabel.text.tags import Segment, without_overlaps
from seqlabel.text.trie import Trie

Groups = Sequence[Sequence[Sentence]]  # a corpus, in groups of sentences that stay together

# Changes to `entities-fast`.
_OPEN = {
    "encoder.size": 11,
    "encoder.hidden": 192,
    "encoder.dropout": 0.1,
    "embedders.bigram.min_count": 12,
    "embedders.bigram.dropout": 0.4,
    "embedders.lexicon.labels": 3,
    "embedders.lexicon.dropout": 0.15,
    "training.epochs": 3,
    "training.optimiser": "muon",
    "training.learning_rate": 0.007,
    "training.batch_units": 3072,
    "training.swapped_names": 0.3,
    "training.tolerance": 2.0,  # dev is small
}
_TUNING = {
    "embedders.char.min_count": 10**6,  # no vocabulary grows
    "embedders.bigram.min_count": 10**6,
    "training.tolerance": 100.0,
}
# The mean of a plain and a noisy tuning is better than either.
_PLAIN = {
    "training.epochs": 1,
    "training.init_learning_rate": 0.002,
    "training.swapped_names": 0.0,
    "training.name_lists": [],
}
_NOISY = {
    "embedders.char.dropout": 0.12,
    "embedders.bigram.dropout": 0.6,
    "encoder.dropout": 0.2,
    "training.epochs": 2,
    "training.init_learning_rate": 0.003,
    "training.swapped_names": 1.0,
}
# The start of a sentence, or some words within one. Only a first word has a capital.
_PLAIN_ENGLISH = re.compile(r"(?:(?<=\. )[A-Z]|(?<=, )[a-z])[a-z]*(?: [a-z]+\b){2,9}")


def open_model(folder: Path, settings: dict[str, Any]) -> seqlabel.Model:
    """Train `zh-entities-open`."""
    own, draw = splits("uner-zh"), random.Random(0)
    deeply = {each.text: each for each in hard.taught()}
    hardest = [[Sentence(text, corrected(each))] for text, each in deeply.items()]
    taught = [
        [Sentence(each.text, found)]
        for name, sentences in labels.taught(hard.assistant()).items()
        for each in sentences
        if each.text not in deeply
        if (found := corrected(each)) or draw.random() < (0.25 if "wikipedia" in name else 0.55)
    ]
    # A sentence's copies lie together, so that they are in one fold of the lexicon.
    repeated = [[each] * 4 for each in gold.read(own.train, "entities")]
    written = [[each] for each in names.written_sentences(14_000)]
    lines = map(_tagged, _mixed(taught, hardest, repeated, written))
    sources = {
        "words": names.jieba_words(),
        "modern": names.modern_words(),
        "names": names.lexicon(),
    }
    paths = [str(write_lines(folder / f"{name}.tsv", each)) for name, each in sources.items()]
    lists = {"embedders.lexicon.sources": ["train", *paths]}
    model = seqlabel.train(
        "entities-fast",
        train=write_lines(folder / "gold-and-model-labelled.txt", lines),
        dev=own.dev,
        settings=_OPEN | lists | _swaps(folder) | settings,
        device="cpu",
        progress=True,
    )
    assert own.dev
    return _tuned(model.data, [hardest, [each[:3] for each in repeated]], own.dev, folder)


def _tuned(data: ModelData, texts: list[Groups], dev: Path, folder: Path) -> seqlabel.Model:
    """Go on training, on some corpora, on written sentences whose companies are new, and on
    sentences that quote English.

    Meanwhile the lexicon forgets its training names. The network has seen most of the text, and
    would otherwise learn that every name is in the lexicon.
    """
    words = (lexicon := data.features["lexicon"]).words
    unlearnt = Lexicon(lexicon.options, Trie(words.parents, words.codes, words.values >> 8 << 8))
    start = dataclasses.replace(data, features={**data.features, "lexicon": unlearnt})
    written = [[each] for each in names.with_new_brands(names.written_sentences(18_000))]
    english = [[each] for each in with_english(group[0] for group in texts[0][::12])]
    train = write_lines(folder / "tuning.txt", map(_tagged, _mixed(*texts, written, english)))
    run = {"train": train, "dev": dev, "init": seqlabel.Model(start), "device": "cpu"}
    plain, noisy = (
        seqlabel.train(data.recipe.table(), settings=_TUNING | own, progress=True, **run).data
        for own in (_PLAIN, _NOISY)
    )
    weights = {name: (own + noisy.weights[name]) / 2 for name, own in plain.weights.items()}
    model = seqlabel.Model(packed(dataclasses.replace(data, weights=weights)))
    card = {**data.card, "scores": {"dev": overall(seqlabel.evaluate(model, dev))}}
    return seqlabel.Model(dataclasses.replace(model.data, card=card))


def with_english(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Put a few English words that are no name into each sentence, as technical writing does."""
    draw, texts = random.Random(0), corpora.raw_lines("en-raw-open", "tech-*")
    phrases = [phrase for text in texts for phrase in _PLAIN_ENGLISH.findall(text)]
    for sentence in sentences:
        text, phrase = sentence.squeezed, draw.choice(phrases).replace(" ", "")
        inside = {at for start, end, _ in sentence.segments for at in range(start, end + 1)}
        if places := [at for at in range(len(text)) if at not in inside]:
            at, shift = draw.choice(places), len(phrase)
            moved = [
                Segment(start + shift * (start > at), end + shift * (start > at), label)
                for start, end, label in sentence.segments
            ]
            yield Sentence(text[:at] + phrase + text[at:], moved)


def modernised(data: ModelData) -> ModelData:
    """Add today's names to a trained model's lexicon, as if training had met them. Tuning it as the
    open model is tuned finds more companies, but loses more than that on MSRA."""
    lexicon, order = data.features["lexicon"], data.recipe.task.options["labels"]
    values = dict(lexicon.words.items())
    typed = {word: label for label in order for word in names.typed_by_lac()[label]}
    sure = {word: label for word, label in usual_labels().items() if label == "ORG"}
    sure = {word: label for word, label in sure.items() if word in typed}
    sure |= {word: label for word, label in names.certain().items() if label}
    for listed, grade in ((typed | usual_labels(), PREFERRED), (sure, OFTEN_A_WORD)):
        for word, label in listed.items():
            old = values.get(word := data.normaliser(word), 0)
            is_new = len(word) > 2 and not old & 0xFF
            if len(word) in LENGTHS and (is_new or (listed is sure and label != "LOC")):
                values[word] = old & ~0xFF | grade + order.index(label) * TRAINING_GRADES
    grown = Lexicon(lexicon.options, Trie.of(list(values), np.array(list(values.values()))))
    return packed(dataclasses.replace(data, features={**data.features, "lexicon": grown}))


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


@functools.cache
def usual_labels() -> dict[str, str]:
    """Return the label of each name that the open teacher gave it thrice or more, and mostly."""
    counts = collections.defaultdict(collections.Counter)
    for each in itertools.chain(*labels.taught(gold.teacher()).values()):
        for start, end, label in each.names:
            counts[each.text.replace(" ", "")[start:end]][label] += 1
    commonest = ((name, *own.most_common(1)[0], own.total()) for name, own in counts.items())
    return {name: label for name, label, n, total in commonest if n > 2 and 2 * n > total}


def _swaps(folder: Path) -> dict[str, list[str]]:
    pairs = names.strangers().items()
    paths = {label: write_lines(folder / f"{label}.txt", own) for label, own in pairs}
    return {"training.name_lists": [f"{label}={path}" for label, path in paths.items()]}


def _mixed(*texts: Groups) -> Iterator[Sentence]:
    """Merge corpora evenly."""
    places = np.concatenate([np.linspace(0, 1, len(each)) for each in texts])
    groups = [group for each in texts for group in each]
    return (each for index in np.argsort(places, kind="stable") for each in groups[index])


def _tagged(sentence: Sentence) -> str:
    text, pieces, end = sentence.squeezed, [], 0
    for start, stop, label in sorted(sentence.segments):
        pieces += [(text[end:start], "o"), (text[start : (end := stop)], label)]
    return " ".join(f"{piece}/{tag}" for piece, tag in [*pieces, (text[end:], "o")] if piece)
