"""What the trainer and `Model` need of a task."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from seqlabel.arrays import Bools, Ints, offsets_of
from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.report import Report
from seqlabel.corpus.wordlist import Entry
from seqlabel.errors import InputError, OptionError
from seqlabel.features import FEATURES
from seqlabel.features.base import TrainingText
from seqlabel.store.contents import Contents
from seqlabel.store.recipe import Recipe
from seqlabel.text.normalise import Normaliser
from seqlabel.text.packed import Columns
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment, bio_of, over_units
from seqlabel.text.windows import Windows

if TYPE_CHECKING:
    from seqlabel.nn.runners import TorchNetwork


@dataclass(frozen=True)
class TaggedUnits:
    """Gold sequences. A unit has one gold tag, or several where the text is partly labelled."""

    text: TrainingText
    gold: Bools  # [unit, tag]
    allowed: Bools  # [unit, tag]; a gold tag always is


@dataclass(frozen=True)
class TaggedGaps:
    """Gold windows, with a tag for each."""

    text: TrainingText
    windows: Windows
    labelled: Ints  # the gaps whose tags are known
    tags: Ints  # [gap]


@dataclass(frozen=True)
class Choices:
    """What a user may choose once a model is trained. See `Model.with_options`."""

    device: str | None = None
    user_words: tuple[Entry, ...] | None = None
    preferred_words: tuple[Entry, ...] | None = None
    abbreviations: tuple[Entry, ...] | None = None
    threshold: float | None = None
    split_lines: bool | None = None
    tokenised: bool | None = None


class Task(ABC):
    """The class deals with gold data. An instance predicts, with a trained network."""

    Options: ClassVar[type]
    choices: ClassVar[tuple[str, ...]]  # those that it heeds, besides the device
    main_scores: ClassVar[tuple[str, ...]]  # the best epoch is chosen by the first that it has
    joiner: ClassVar[str] = " "  # between given tokens

    def __init__(self, contents: Contents, choices: Choices) -> None:
        self.options = self.options_of(contents.recipe)
        if self._needs_words(contents.recipe) and not contents.segment:
            raise ValueError("its embedders need a segmenter, and it has none")
        for name in (field.name for field in dataclasses.fields(choices)):
            if getattr(choices, name) is not None and name not in ("device", *self.choices):
                raise OptionError(
                    f"a model for {contents.recipe.task.kind} has no option {name}. "
                    f"It has: {', '.join(self.choices)}, device."
                )

    @classmethod
    def options_of(cls, recipe: Recipe) -> Any:
        return recipe.task.resolve({recipe.task.kind: cls}, "task")[1]

    @classmethod
    def complete(cls, recipe: Recipe) -> Recipe:
        """The recipe with what follows from the task."""
        return dataclasses.replace(
            recipe,
            task=recipe.task.spelled_out({recipe.task.kind: cls}, "task"),
            segmenter=(recipe.segmenter or "zh-words") if cls._needs_words(recipe) else "",
        )

    @classmethod
    def _needs_words(cls, recipe: Recipe) -> bool:
        parts = recipe.embedders.items()
        units = {part.resolve(FEATURES, f"embedders.{name}")[0].unit for name, part in parts}
        return getattr(cls.options_of(recipe), "unit", "char") == "char" and "token" in units

    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Any], base: Recipe | None
    ) -> dict[str, Any]:
        """What the recipe leaves to the training data, or to the model that it goes on from."""
        return {}

    @classmethod
    @abstractmethod
    def allowed_transitions(cls, recipe: Recipe) -> Bools: ...

    @classmethod
    @abstractmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, column: int = 0
    ) -> Corpus[Any]:
        """`column` is that of the tags, for a task whose corpora have columns."""

    @staticmethod
    @abstractmethod
    def check(corpus: Corpus[Any]) -> Report:
        """Raises InputError for a corpus that cannot be meant for this task."""

    @classmethod
    @abstractmethod
    def label(
        cls,
        recipe: Recipe,
        sentences: Sequence[Any],
        normaliser: Normaliser | None,
        random: "np.random.Generator",
        segmenter: Contents | None,
    ) -> TaggedUnits | TaggedGaps:
        """What to train on. Without a base model's normaliser, the task makes one."""

    @staticmethod
    def is_complete(sentence: Any) -> bool:
        """Whether it has all its labels, so that a model can be scored on it."""
        return True

    @classmethod
    def check_complete(cls, corpus: Corpus[Any]) -> None:
        for sentence in corpus.sentences:
            if not cls.is_complete(sentence):
                raise InputError(
                    f"{corpus.name}, line {sentence.line}: the sentence is only partly labelled. "
                    "Scores need all the labels: use such text for training alone."
                )

    @staticmethod
    def vocabulary(sentences: Sequence[Any]) -> set[str]:
        """What OOV figures go by."""
        return set()

    @abstractmethod
    def split(self, text: str) -> list[str]: ...

    @abstractmethod
    def spans(self, text: str) -> list[Span]: ...

    def tag(
        self, tokens: Sequence[str], predicate: int | None, columns: Mapping[int, Sequence[str]]
    ) -> list[str]:
        """See `Model.tag`. A token belongs to the first span that touches it."""
        text = self.joiner.join(tokens)
        sizes = np.fromiter(map(len, tokens), np.int64, len(tokens))
        starts = offsets_of(sizes + len(self.joiner))[:-1]
        segments = (Segment(span.start, span.end, span.label) for span in self.spans(text))
        return bio_of(over_units(segments, starts.tolist(), (starts + sizes).tolist()), len(tokens))

    def split_lazily(self, text: str) -> Iterator[list[str]]:
        """The texts of the spans, in lists that are not empty."""
        return filter(None, [self.split(text)])

    def spans_lazily(self, text: str) -> Iterator[list[Span]]:
        return filter(None, [self.spans(text)])

    def columns_lazily(self, text: str) -> Iterator[Columns]:
        return map(Columns.of, self.spans_lazily(text))

    @abstractmethod
    def tune(self, dev: Sequence[Any], vocabulary: Set[str]) -> dict[str, float]:
        """The best scores on dev, with the values of the task's options that give them."""

    def _in_torch(self, contents: Contents, device: str | None) -> "TorchNetwork | None":
        """None for a window network, unless a device is asked for."""
        recipe = contents.recipe
        if device is None and recipe.encoder.is_built_in("window") and not recipe.objective.plug_in:
            return None
        from seqlabel.nn.runners import TorchNetwork

        return TorchNetwork(contents, self.allowed_transitions(recipe), device or "cpu")
