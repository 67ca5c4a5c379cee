"""The transformers that teach bundled models, and the raw text that each of them labels."""

import dataclasses
import itertools
import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import seqlabel
from benchmarks import cache, corpora, sentence_corpora, transformer_training
from benchmarks.tagged_corpora import splits
from seqlabel.tasks import TASKS

_BERT = "Its teacher began as bert-base-chinese (Apache-2.0)."
_RUN = 15  # Han characters in a row, by which a line is taken for a part of a test set


class Teacher(NamedTuple):
    trained: Callable[[], seqlabel.Model]
    description: str
    terms: str
    lines: Callable[[], list[str]]

    def model(self) -> seqlabel.Model:
        model_data = self.trained().data
        card = {**model_data.card, "description": self.description, "terms": self.terms}
        return seqlabel.Model(dataclasses.replace(model_data, card=card))

    def raw(self, folder: Path) -> Path:
        (path := folder / "raw.txt").write_text("\n".join(self.lines()), encoding="utf-8")
        return path


def _english() -> seqlabel.Model:
    """The encoder knows names already, so only a CRF on it is trained, and on few tweets."""
    settings = {
        "embedders.transformer.model": "dslim/bert-base-NER",
        "embedders.transformer.frozen": "true",
        "training.epochs": 1,
        "training.epoch_examples": 2500,
        "training.batch_units": 256,
    }
    train, dev = [splits("btc").train, splits("wnut17-shared").train], splits("uner").dev
    return cache.kept("entities-transformer", train, dev, settings)[0]


def _sample(lines: Iterable[str], characters: int) -> list[str]:
    """A larger sample begins with a smaller one, whose labels are then kept."""
    lines = list(lines)
    random.Random(0).shuffle(lines)
    sizes = itertools.accumulate(map(len, lines))
    return [line for line, size in zip(lines, sizes, strict=True) if size <= characters]


def _english_text() -> list[str]:
    web = [each.text for each in sentence_corpora.paragraphs("ewt", "train")]
    science = _sample(corpora.raw_lines("arxiv-raw", "fulltext"), 150_000)
    return [*web, *science, *_sample(corpora.raw_lines("wiki-raw"), 1_500_000)]


def _chinese_text() -> list[str]:
    return _sample(corpora.raw_lines("zh-raw"), 2_000_000)


def _chinese_news() -> list[str]:
    """The People's Daily is of MSRA's time and kind, and so may share passages with its tests."""

    def texts(path: Path, task: str) -> list[str]:
        return [each.text for each in TASKS[task].examples.read(path, None, None, {}).sentences]

    tested = {run for text in texts(splits("msra").test, "entities") for run in runs_of_han(text)}
    lines = [*texts(corpora.segmented("pku").train, "words"), *_chinese_text()]
    return [line for line in lines if tested.isdisjoint(runs_of_han(line))]


def runs_of_han(text: str) -> Iterator[str]:
    han = re.sub("[^一-鿿]", "", text)
    return (han[start : start + _RUN] for start in range(len(han) - _RUN + 1))


# By student.
TEACHERS = {
    "zh-entities": Teacher(
        lambda: transformer_training.trained("entities-transformer", "msra")[0],
        "Four layers of BERT and a lexicon under a BiLSTM-CRF, tuned on the same gold data.",
        _BERT,
        _chinese_news,
    ),
    "en-entities": Teacher(
        _english,
        "The frozen encoder of dslim/bert-base-NER, under a CRF that learnt from the same tweets.",
        "Its teacher is built on dslim/bert-base-NER (MIT), which was tuned on CoNLL-2003.",
        _english_text,
    ),
}
