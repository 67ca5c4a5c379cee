"""Reads the recipe of a run, and checks it before any work is done."""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import OptionError
from seqlabel.nn.encoders import ENCODERS
from seqlabel.nn.network import check_plug_ins, spelled_out
from seqlabel.nn.objectives import OBJECTIVES
from seqlabel.options import look_up, options_of
from seqlabel.store.contents import Contents
from seqlabel.store.recipe import Parts, Recipe, read_recipe
from seqlabel.tasks import task_of

# These options change how a network is trained, but not what its weights mean.
_FREE_TO_CHANGE = {"dropout", "min_count", "folds", "at", "threshold", "beta", "augment"}
_FREE_TO_CHANGE |= {"vectors", "frozen", "rate", "max_vectors"}


def prepare_recipe(
    source: AnyPath | Mapping[str, Any],
    settings: Mapping[str, Any],
    parts: Parts | None,
    base: Contents | None,
) -> Recipe:
    try:
        recipe = read_recipe(source, settings, parts)
        check_plug_ins(recipe)
        recipe = completed(_without_leftovers(recipe, settings))
        if base:
            _check_same_network(recipe, completed(base.recipe))
    except OptionError as error:
        name = "" if isinstance(source, Mapping) else f" {os.fspath(source)}"
        raise OptionError(f"recipe{name}: {error}") from None
    return recipe


def completed(recipe: Recipe) -> Recipe:
    return spelled_out(task_of(recipe).complete(recipe))


def _without_leftovers(recipe: Recipe, settings: Mapping[str, Any]) -> Recipe:
    """Where a setting changes a part's kind, drop the recipe's options that the new kind lacks."""
    for where, kinds in (("encoder", ENCODERS), ("objective", OBJECTIVES)):
        if f"{where}.kind" in settings:
            part = getattr(recipe, where)
            kind: Any = part.plug_in or look_up(kinds, part.kind, f"{where}.kind")
            known = {field.name for field in dataclasses.fields(options_of(kind))}
            options = {
                key: value
                for key, value in part.options.items()
                if key in known or f"{where}.{key}" in settings
            }
            changes = {where: dataclasses.replace(part, options=options)}
            recipe = dataclasses.replace(recipe, **changes)
    return recipe


def _check_same_network(recipe: Recipe, base: Recipe) -> None:
    def shape(recipe: Recipe) -> dict[str, Any]:
        parts = {f"embedders.{name}": part for name, part in recipe.embedders.items()}
        whole = {"task": recipe.task.kind, "embedders": list(recipe.embedders)}
        return (
            whole
            | {"segmenter": recipe.segmenter}
            | {
                f"{where}.{key}": value
                for where, part in (
                    {"task": recipe.task} | parts | {"encoder": recipe.encoder}
                ).items()
                for key, value in part.table().items()
                if key not in _FREE_TO_CHANGE
            }
        )

    ours = shape(recipe)
    for key, value in shape(base).items():
        if ours.get(key) != value:
            raise OptionError(
                f"{key} is {ours.get(key)!r}, but {value!r} in the model to go on from. Use that "
                "model's recipe, which `seqlabel info MODEL` shows."
            )
