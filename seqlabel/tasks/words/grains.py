"""Several standards of what a word is, or grains, in one network.

The grains share all but the output layer. Each has four tags of its own, S/B/I/E, and no transition
leads from one grain's tags to another's. A training sentence allows only the tags of its grain.
"""

import dataclasses
import re
from dataclasses import dataclass

import numpy as np

from seqlabel.arrays import Bools, Ints
from seqlabel.errors import OptionError
from seqlabel.paths import GRAIN_NAME
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part
from seqlabel.text import scheme

SEARCH = "search"  # the grain that every model has, and that no corpus teaches
MAX_GRAINS = 8


@dataclass(frozen=True)
class WordOptions:
    grains: tuple[str, ...] = ()  # the default first; none in a model of one standard
    nested: bool = False  # whether each grain's words consist of whole words of the grain before
    variants: bool = False  # whether 瞭, 覆 and the like are read as 了 and 复
    technical: bool = False  # whether tokens such as C++ and 2024-03-15 are protected

    def __post_init__(self) -> None:
        names = {name for name in self.grains if re.fullmatch(GRAIN_NAME, name)} - {SEARCH}
        if not len(names) == len(self.grains) <= MAX_GRAINS:
            raise OptionError(
                f"grains is {list(self.grains)}; expected up to {MAX_GRAINS} different names that "
                f"begin with a letter and have no spaces, other than {SEARCH!r}."
            )

    @property
    def count(self) -> int:
        return len(self.grains) or 1


def allowed_transitions(grains: int) -> Bools:
    """Return [previous tag, tag] for the tags of all the grains, and last the sequence's edge."""
    allowed = np.zeros((grains * scheme.TAGS + 1,) * 2, bool)
    for grain in range(grains):
        allowed[np.ix_(*[tags_and_edge(grain)] * 2)] = scheme.ALLOWED_TRANSITIONS
    return allowed


def tags_and_edge(grain: int) -> Ints:
    return np.append(grain * scheme.TAGS + np.arange(scheme.TAGS), -1)


def with_one_grain(data: ModelData, grain: int) -> ModelData:
    """Return a model of four tags, those of one grain."""
    tags, weights = tags_and_edge(grain), dict(data.weights)
    for name in ("output.weight", "output.bias"):
        weights[name] = weights[name][tags[:-1]]
    if "objective.transitions" in weights:
        weights["objective.transitions"] = weights["objective.transitions"][np.ix_(tags, tags)]
    if "encoder.tag_vectors" in weights:
        weights["encoder.tag_vectors"] = weights["encoder.tag_vectors"][tags]
    task = Part(data.recipe.task.kind, {**data.recipe.task.options, "grains": []})
    return dataclasses.replace(
        data, recipe=dataclasses.replace(data.recipe, task=task), weights=weights
    )
