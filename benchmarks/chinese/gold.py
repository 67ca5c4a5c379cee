"""The gold corpora as a teacher reads them, and the teachers that they make."""

import functools
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks import cache
from benchmarks.chinese.teacher import Teacher
from benchmarks.tagged_corpora import splits
from seqlabel.store.atomic import replacing
from seqlabel.tasks import TASKS
from seqlabel.text.tags import Segment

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


@functools.cache
def teacher() -> Teacher:
    """Return the teacher of parts of speech, which learns from the gold alone."""
    return trained("gold", 9)


def trained(
    name: str, epochs: int, further: Sequence[Sentence] = (), deep: bool = False
) -> Teacher:
    """Return a teacher of Universal NER's names and of UPOS, which share their sentences."""
    torch.manual_seed(0)
    network = Teacher(name, deep=deep)
    if not (path := cache.path_for(f"teacher-{name}", epochs, ".pt")).exists():
        texts, names = zip(*read(splits("uner-zh").train, "entities"), *further, strict=True)
        words = dict(read(splits("gsdsimp").train, "pos"))
        network.learn(network.inputs(texts), names, [words.get(each, ()) for each in texts], epochs)
        with replacing(path) as stream:
            torch.save(network.state_dict(), stream)
    network.load_state_dict(torch.load(path))
    return network.eval()
