"""What the trainer and `Model` need of a task."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import numpy as np

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.corpus.report import Report
from seqlabel.corpus.wordlist import Entry
from seqlabel.errors import InputError, OptionError
from seqlabel.features import FEATURES
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.gold import Gold

T = TypeVar("T")


@dataclass(frozen=True)
class PredictOptions:
    """What a user may choose once a model is trained. See `Model.with_options`."""

    device: str | None = None
    user_words: tuple[Entry, ...] | None = None
    preferred_words: tuple[Entry, ...] | None = None
    abbreviations: tuple[Entry, ...] | None = None
    threshold: float | None = None
    split_lines: bool | None = None
    tokenised: bool | None = None
    beam: int | None = None
    ensemble: tuple[ModelData, ...] | None = None


Choices = PredictOptions  # its name in the pickles of earlier releases


class Task(ABC):
    """The class deals with gold data. An instance predicts, with a trained network."""

    Options: ClassVar[type]
    overridable: ClassVar[tuple[str, ...]]  # those that it heeds, besides the device
    main_scores: ClassVar[tuple[str, ...]]  # the best epoch is chosen by the first that it has
    call: ClassVar[str] = "spans"  # the method of `Model` that puts it to use
    examples_are: ClassVar[str] = "sentences"
    is_cut_by_segmenter: ClassVar[bool] = False  # into tokens, where the recipe names one

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        self.recipe = data.recipe
        self.options = self.options_of(data.recipe)
        if self._needs_words(data.recipe) and not data.segment:
            raise ValueError("its embedders need a segmenter, and it has none")
        for name in (field.name for field in dataclasses.fields(overrides)):
            if getattr(overrides, name) is not None and name not in ("device", *self.overridable):
                raise OptionError(
                    f"a model for {data.recipe.task.kind} has no option {name}. "
                    f"It has: {', '.join([*self.overridable, 'device'])}."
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
        if cls.is_cut_by_segmenter and cls.options_of(recipe).unit != "char":
            return bool(recipe.segmenter)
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
    def outputs(cls, recipe: Recipe, pieces: bytes) -> Any:
        """What the network needs to know of the outcomes that it scores."""

    @classmethod
    @abstractmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Any]:
        """`options` are some of the task's, which may say which columns to read."""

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
        base: ModelData | None,
        random: "np.random.Generator",
        segmenter: ModelData | None,
    ) -> Gold:
        """What to train on. Without a model to go on from, the task makes a normaliser."""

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

    @classmethod
    def check_fits(cls, corpus: Corpus[Any], recipe: Recipe) -> None:
        """Raises InputError for a corpus that a model of that recipe cannot be scored on."""
        return None

    @classmethod
    def held_out(cls, sentences: Sequence[T], share: float) -> tuple[list[T], list[T]]:
        """Train and dev. The end of a file is held out: unlike a random sample, it shares few
        documents with the rest, so it has its share of new words."""
        cut = len(sentences) - int(share * len(sentences))
        partial = [each for each in sentences[cut:] if not cls.is_complete(each)]
        return [*sentences[:cut], *partial], list(filter(cls.is_complete, sentences[cut:]))

    @staticmethod
    def vocabulary(sentences: Sequence[Any]) -> set[str]:
        """What OOV figures go by."""
        return set()

    @abstractmethod
    def tune(self, dev: Sequence[Any], vocabulary: Set[str]) -> dict[str, float]:
        """The best scores on dev, with the values of the task's options that give them."""
