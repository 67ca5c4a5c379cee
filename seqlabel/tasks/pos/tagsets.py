"""Two sets of parts of speech in one network: the universal ones, UPOS, and a language's, XPOS.

The two share all but their rows of the output layer. In training a word's tag competes only with
its own set. A predictor keeps the rows of one set, so the other costs it nothing.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools
from seqlabel.errors import OptionError, suggest
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part
from seqlabel.tasks.tagging.predict import TaggingOptions
from seqlabel.text.tags import Tagset
from seqlabel.text.upos import UNIVERSAL

UPOS = "upos"


@dataclass(frozen=True)
class PosOptions(TaggingOptions):
    xpos: str = ""  # the name of a second tagset, of all the labels that are not universal
    xpos_grain: str = ""  # the segmenter's grain that goes with it

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.xpos == UPOS:
            raise OptionError(f"xpos is {UPOS!r}, the first tagset's name. Choose another.")

    @property
    def tagsets(self) -> list[str]:
        """The names of the tagsets that have labels, the default first."""
        kinds = are_universal(self.labels)
        return [UPOS] * bool(kinds.any()) + [self.xpos] * (not kinds.all()) if self.xpos else []

    def chosen(self, name: str | None) -> str | None:
        """Return the tagset that a user asks for, or the default. A model of one has None."""
        if name is None or name in self.tagsets:
            return name or next(iter(self.tagsets), None)
        remedy = "It has one set of tags. `zh-pos-open` has upos and jieba."
        remedy = suggest(str(name), self.tagsets) if self.xpos else remedy
        raise OptionError(f"the model has no tagset {name!r}. {remedy}")


def are_universal(labels: Sequence[str]) -> Bools:
    return np.isin(np.array(labels, str), UNIVERSAL.split())


def narrowed(data: ModelData, tagset: Tagset, name: str) -> ModelData:
    """Return a model with only those of its tags that are in the named set."""
    is_own = are_universal(tagset.labels) == (name == UPOS)
    tags = np.flatnonzero(is_own[tagset.label_numbers])
    weights = dict(data.weights)
    for key in ("output.weight", "output.bias"):
        shape = len(tagset), *np.shape(weights.get(key, ()))[1:]
        weights[key] = data.weight(key, *shape, dtype=np.float16)[tags]
    if (key := "objective.transitions") in weights:
        steps = data.weight(key, *tagset.allowed_transitions.shape, dtype=np.float16)
        weights[key] = steps[np.ix_([*tags, -1], [*tags, -1])]
    labels = [label for label, kept in zip(tagset.labels, is_own, strict=True) if kept]
    task = Part("pos", {**data.recipe.task.options, "labels": labels})
    recipe = dataclasses.replace(data.recipe, task=task)
    return dataclasses.replace(data, recipe=recipe, weights=weights)
