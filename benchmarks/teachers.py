"""The transformers that teach bundled models, and the raw text that each of them labels."""

import dataclasses
import itertools
import random
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import seqlabel
from benchmarks import corpora, transformer_training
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


def _sample(lines: Iterable[str], characters: int) -> list[str]:
    """A larger sample begins with a smaller one, whose labels are then kept."""
    lines = list(lines)
    random.Random(0).shuffle(lines)
    sizes = itertools.accumulate(map(len, lines))
    return [line for line, size in zip(lines, sizes, strict=True) if size <= characters]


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
}
