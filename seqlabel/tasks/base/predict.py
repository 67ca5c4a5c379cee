"""The predicting side of a task: what `Model` needs of it."""

import dataclasses
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from seqlabel import kernel
from seqlabel.errors import Inconsistent, OptionError
from seqlabel.features import FEATURES
from seqlabel.lazy import imported
from seqlabel.runtime.folded import obstacle_to_folding
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Recipe
from seqlabel.text.entry import Entry

if TYPE_CHECKING:
    from seqlabel.nn.networks import Network

MAX_BEAM = 100


@dataclass(frozen=True)
class PredictOptions:
    """What a user may choose once a model is trained. See `Model.with_options`."""

    device: str | None = None
    user_words: tuple[Entry, ...] | None = None
    preferred_words: tuple[Entry, ...] | None = None
    abbreviations: tuple[Entry, ...] | None = None
    entities: tuple[Entry, ...] | None = None
    preferred_entities: tuple[Entry, ...] | None = None
    threshold: float | None = None
    split_lines: bool | None = None
    tokenised: bool | None = None
    beam: int | None = None
    ensemble: tuple[ModelData, ...] | None = None
    join_lines: bool | None = None
    keep_quotes: bool | None = None
    grain: str | None = None
    tagset: str | None = None
    patterns: tuple[re.Pattern[str], ...] | None = None

    def with_lists_of(self, data: ModelData) -> "PredictOptions":
        """Return these options, with a model's stored word lists in place of those not given."""
        stored: dict[str, Any] = {
            name: each for name, each in data.lists.items() if getattr(self, name) is None
        }
        return dataclasses.replace(self, **stored) if stored else self


class Predictor(ABC):
    """Answers a task with a trained network. The class says what the task's recipes hold."""

    Options: ClassVar[type]  # the dataclass of a recipe's `task` table
    overridable: ClassVar[tuple[str, ...]] = ()  # the `PredictOptions` it heeds, besides the device
    call: ClassVar[str] = "spans"  # the method of `Model` that puts it to use
    command: ClassVar[str]  # the command that puts it to use
    network_path: ClassVar[str] = ".labeller.Labeller"  # a leading dot stands for `nn.networks`
    is_cut_by_segmenter: ClassVar[bool] = False  # into tokens, where the recipe names one

    def __init__(self, data: ModelData, overrides: PredictOptions) -> None:
        self.data, self.recipe = data, data.recipe
        self.options = self.options_of(data.recipe)
        if self._needs_words(data.recipe) and not data.segment:
            raise Inconsistent("its embedders need a segmenter, and it has none")
        for name in (field.name for field in dataclasses.fields(overrides)):
            if getattr(overrides, name) is not None and name not in ("device", *self.overridable):
                raise OptionError(
                    f"a model for {data.recipe.task.kind} has no option {name}. "
                    f"It has: {', '.join([*self.overridable, 'device'])}."
                )

    def describe_path(self) -> str:
        """Say how the network is run, and why, if that is not the fastest way."""
        if not self.data.runs_without_torch:
            return "in torch, off the fast path: transformers, translation and plug-ins need it"
        on = "on the compiled kernel" if kernel.native else "in NumPy, as no kernel is compiled"
        if self.call != "spans":
            return f"dense, {on}"
        if obstacle := obstacle_to_folding(self.data, getattr(self.options, "unit", "char")):
            return f"dense, {on}; off the fast path, as {obstacle}"
        return f"folded, {on}"

    @classmethod
    def network_class(cls) -> "type[Network]":
        """Return the task's torch network, which imports torch."""
        return imported(cls.network_path, "seqlabel.nn.networks")  # type: ignore[no-any-return]

    @classmethod
    def options_of(cls, recipe: Recipe) -> Any:
        return recipe.task.resolve({recipe.task.kind: cls}, "task")[1]

    @classmethod
    def complete(cls, recipe: Recipe) -> Recipe:
        """Return the recipe with the task's defaults and its segmenter written out."""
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
    @abstractmethod
    def outputs(cls, recipe: Recipe, pieces: bytes) -> Any:
        """Return what the network's head needs to know of the outcomes that it scores."""
