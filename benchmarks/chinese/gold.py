"""The gold corpora as the teacher reads them, and the teacher that they make."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks import cache
from benchmarks.chinese.teacher import Inputs, Teacher
from benchmarks.tagged_corpora import splits
from seqlabel.store.atomic import replacing
from seqlabel.tasks import TASKS
from seqlabel.text.tags import Segment

_EPOCHS = 9
_LOOSE_SPACE = re.compile(r"(?<![A-Za-z])\s+|\s+(?![A-Za-z])")


class Sentence(NamedTuple):
    """A text that has spaces only between Latin words. Its segments' offsets leave them out."""

    text: str
    segments: Sequence[Segment]

    @property
    def squeezed(self) -> str:
        return self.text.replace(" ", "")


def tidied(text: str) -> str:
    return " ".join(_LOOSE_SPACE.sub("", text).split())


def read(path: Path | None, task: str) -> list[Sentence]:
    assert path
    sentences = []
    for each in TASKS[task].examples.read(path, None, None, {}).sentences:
        before = [0, *itertools.accumulate(not char.isspace() for char in each.text)]
        segments = [Segment(before[a], before[b], label) for a, b, label in each.segments]
        sentences.append(Sentence(tidied(each.text), segments))
    return sentences


def inputs_of(sentences: Iterable[Sentence]) -> Inputs:
    return Inputs.of([each.text for each in sentences])


@functools.cache
def teacher() -> Teacher:
    """Return the teacher of Universal NER's names and of UPOS, which share their sentences."""
    torch.manual_seed(0)
    network = Teacher()
    if not (path := cache.path_for("teacher-uner-zh", _EPOCHS, ".pt")).exists():
        sentences = read(splits("uner-zh").train, "entities")
        words = {each.text: each.segments for each in read(splits("gsdsimp").train, "pos")}
        gold = [each.segments for each in sentences], [words.get(s.text, ()) for s in sentences]
        network.learn(inputs_of(sentences), *gold, _EPOCHS)
        with replacing(path) as stream:
            torch.save(network.state_dict(), stream)
    network.load_state_dict(torch.load(path))
    return network.eval()
