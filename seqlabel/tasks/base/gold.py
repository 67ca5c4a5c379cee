"""What a task makes of its corpora for the trainer: units, and what is to be learnt of them."""

from dataclasses import dataclass, field
from typing import ClassVar

from seqlabel.arrays import Arrays, Bools, Floats, Ints
from seqlabel.features.base import Bags, TrainingText
from seqlabel.text.windows import Windows


@dataclass(frozen=True)
class Gold:
    """A subclass adds the labels, and names the `Batcher` that turns them into a loss."""

    batcher_path: ClassVar[str]  # a leading dot stands for `training.batching`

    text: TrainingText
    pieces: bytes = field(default=b"", kw_only=True)  # for `ModelData.pieces`
    tables: Arrays = field(default_factory=dict, kw_only=True)  # for `ModelData.tables`
    warnings: tuple[str, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class TaggedUnits(Gold):
    """Gold sequences. A unit has one gold tag, or several where the text is partly labelled."""

    batcher_path = ".tagged.SequenceBatcher"

    gold: Bools  # [unit, tag]
    allowed: Bools  # [unit, tag]; a gold tag always is


@dataclass(frozen=True)
class TaggedGaps(Gold):
    """Gold windows, with a tag for each."""

    batcher_path = ".tagged.WindowBatcher"

    windows: Windows
    tags: Ints  # [gap]


@dataclass(frozen=True)
class ClassifiedTexts(Gold):
    batcher_path = ".texts.ClassificationBatcher"

    labels: Ints  # [sequence]


@dataclass(frozen=True)
class JudgedTexts(Gold):
    """Each different text is one sequence."""

    batcher_path = ".texts.RankingBatcher"

    queries: Ints  # [query], its sequence
    documents: Bags  # the sequences of each query's documents
    grades: Floats  # as the ids of `documents`


@dataclass(frozen=True)
class TranslatedTexts(Gold):
    batcher_path = ".texts.TranslationBatcher"

    targets: Bags  # the pieces of each sequence's translation, and last the end
