"""What a task makes of its corpora for the trainer: units, and what is to be learnt of them."""

from dataclasses import dataclass, field

from seqlabel.arrays import Bools, Floats, Ints
from seqlabel.features.base import Bags, TrainingText
from seqlabel.text.windows import Windows


@dataclass(frozen=True)
class Gold:
    text: TrainingText
    pieces: bytes = field(default=b"", kw_only=True)  # for `ModelData.pieces`
    warnings: tuple[str, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class TaggedUnits(Gold):
    """Gold sequences. A unit has one gold tag, or several where the text is partly labelled."""

    gold: Bools  # [unit, tag]
    allowed: Bools  # [unit, tag]; a gold tag always is


@dataclass(frozen=True)
class TaggedGaps(Gold):
    """Gold windows, with a tag for each."""

    windows: Windows
    labelled: Ints  # the gaps whose tags are known
    tags: Ints  # [gap]


@dataclass(frozen=True)
class ClassifiedTexts(Gold):
    labels: Ints  # [sequence]


@dataclass(frozen=True)
class JudgedTexts(Gold):
    """Each different text is one sequence."""

    queries: Ints  # [query], its sequence
    documents: Bags  # the sequences of each query's documents
    grades: Floats  # as the ids of `documents`


@dataclass(frozen=True)
class TranslatedTexts(Gold):
    targets: Bags  # the pieces of each sequence's translation, and last the end
