"""What the trainer and `Model` need of a task."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import ClassVar

from seqlabel.arrays import Bools, Ints
from seqlabel.corpus.check import Report
from seqlabel.corpus.segmented import Corpus, Sentence
from seqlabel.runtime.tagger import Tagger
from seqlabel.text.forced import ForcedWords
from seqlabel.text.span import Span


@dataclass(frozen=True)
class Labelled:
    """Gold sequences, end to end."""

    raw: Ints  # [unit]
    lengths: Ints  # [sequence]
    tags: Ints  # [unit]
    allowed: Bools  # [unit, tag]; the gold tag always is
    starts: Bools  # [unit], true where no span is open, so that a sequence may be cut before it


class Task(ABC):
    """The class deals with gold data. An instance predicts, with a trained tagger."""

    allowed_transitions: ClassVar[Bools]
    main_score: ClassVar[str]  # the one by which the best epoch is chosen

    def __init__(self, tagger: Tagger, forced: ForcedWords | None = None) -> None:
        self.tagger = tagger
        self.forced = forced

    @staticmethod
    @abstractmethod
    def check(corpus: Corpus) -> Report:
        """Raises InputError for a corpus that cannot be meant for this task."""

    @staticmethod
    @abstractmethod
    def label(sentences: Sequence[Sentence]) -> Labelled: ...

    @abstractmethod
    def split_lazily(self, text: str) -> Iterator[list[str]]:
        """The texts of the spans, in lists of bounded size, none of them empty."""

    @abstractmethod
    def spans_lazily(self, text: str) -> Iterator[list[Span]]:
        """The spans, in lists of bounded size, none of them empty."""

    def split(self, text: str) -> list[str]:
        return list(itertools.chain.from_iterable(self.split_lazily(text)))

    def spans(self, text: str) -> list[Span]:
        return list(itertools.chain.from_iterable(self.spans_lazily(text)))

    @abstractmethod
    def score(self, gold: Sequence[Sentence], vocabulary: Set[str]) -> dict[str, float]: ...
