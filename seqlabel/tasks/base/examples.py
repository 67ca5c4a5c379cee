"""The training side of a task: what the trainer and `seqlabel check` need of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from seqlabel.corpus.formats import Corpus
from seqlabel.corpus.report import Report
from seqlabel.errors import InputError
from seqlabel.paths import AnyPath
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.tasks.base.gold import Gold
from seqlabel.text.language import is_chinese

T = TypeVar("T")

SEGMENTERS = ("zh-words", "zh-words-open")  # the bundled ones, the default first


class DistillSpec(NamedTuple):
    """How teachers turn raw text into a corpus of a task."""

    format: str  # of the corpus
    cut: Callable[[str], list[str]]  # a line of raw text, into the texts to label
    # From the teachers' predictors and the texts: an entry of the corpus for each text, in order,
    # or None where the teachers give no one answer.
    label: Callable[[Sequence[Any], list[str]], Iterable[str | None]]


class Examples(ABC):
    """Reads and checks a task's corpora, and turns their sentences into `Gold` for the trainer."""

    noun: ClassVar[str] = "sentences"  # what messages call the examples
    distill: ClassVar[DistillSpec | None] = None  # None where raw text cannot teach the task
    has_grains: ClassVar[bool] = False  # whether `read` heeds the grain of a `GrainPath`

    @classmethod
    @abstractmethod
    def read(
        cls, path: AnyPath, format: str | None, encoding: str | None, options: Mapping[str, Any]
    ) -> Corpus[Any]:
        """Read a corpus. `options` is part of the recipe's `task`, and may name the columns."""

    @staticmethod
    @abstractmethod
    def check(corpus: Corpus[Any]) -> Report:
        """Report on a corpus. Raise InputError if it cannot be meant for this task."""

    @classmethod
    def has_own_tokens(cls, recipe: Recipe, sentences: Sequence[Any]) -> bool:
        """Tell whether the network trains on the corpus's tokens, and never on a segmenter's."""
        return False

    @classmethod
    def settings_for(
        cls, recipe: Recipe, sentences: Sequence[Any], base: Recipe | None
    ) -> dict[str, Any]:
        """Return the settings that the recipe leaves to the training data or to the base model."""
        return {}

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
        """Return the gold to train on. Unless a base model is fine-tuned, make a normaliser too."""

    @staticmethod
    def is_complete(sentence: Any) -> bool:
        """Return whether a sentence has all its labels, so that a model can be scored on it."""
        return True

    @staticmethod  # noqa: B027
    def check_format(corpus: Corpus[Any]) -> None:
        """Refuse a corpus whose format was guessed, if there are signs that the guess was wrong."""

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
        """Raise InputError if a model of the recipe cannot be scored on the corpus."""
        return None

    @classmethod
    def held_out(cls, sentences: Sequence[T], share: float) -> tuple[list[T], list[T]]:
        """Split sentences into train and dev. The end of a file is held out: unlike a random
        sample, it shares few documents with the rest, so it has its share of new words."""
        cut = len(sentences) - int(share * len(sentences))
        partial = [each for each in sentences[cut:] if not cls.is_complete(each)]
        return [*sentences[:cut], *partial], list(filter(cls.is_complete, sentences[cut:]))

    @staticmethod
    def vocabulary(sentences: Sequence[Any]) -> set[str]:
        """Return the training words. Any other word counts as out of vocabulary (OOV)."""
        return set()


def cutting_for(
    recipe: Recipe,
    base: Recipe | None,
    texts: Iterable[str],
    unit_of_chinese: str,
    segmenter: Callable[[], str],
) -> dict[str, Any]:
    """Choose the unit and segmenter that a recipe leaves open, by the base model or the texts."""
    has_chinese = is_chinese(" ".join(texts))
    if (unit := recipe.task.options["unit"]) == "auto":
        unit = base.task.options["unit"] if base else unit_of_chinese if has_chinese else "token"
    settings = {"task.unit": unit}
    if not recipe.segmenter and (base or (has_chinese and unit == "token")):
        settings["segmenter"] = base.segmenter if base else segmenter()
    return settings


def sample_of(items: Sequence[T], size: int) -> Sequence[T]:
    return items[:: 1 + len(items) // size]
