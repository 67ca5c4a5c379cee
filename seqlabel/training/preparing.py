"""Reads the recipe of a run, and checks it before any work is done."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import OptionError
from seqlabel.nn.encoders import ENCODERS
from seqlabel.nn.plug_ins import check_plug_ins
from seqlabel.options import look_up, options_of
from seqlabel.store.model_data import ModelData
from seqlabel.store.recipe import Part, Parts, Recipe, read_recipe
from seqlabel.tasks import task_of
from seqlabel.training.data import TrainingData

# These options change how a network is trained, but not what its weights mean.
_FREE_TO_CHANGE = {"dropout", "min_count", "folds", "at", "threshold", "beta", "augment"}
_FREE_TO_CHANGE |= {"screen", "marked_screen", "blend", "min_unmarked", "speech"}
_FREE_TO_CHANGE |= {"vectors", "frozen", "rate", "max_vectors", "labels", "column", "absent"}
_FREE_TO_CHANGE |= {"fields", "beam", "temperature", "bfloat16", "inner_dropout"}


def prepare(
    source: AnyPath | Mapping[str, Any],
    settings: Mapping[str, Any],
    parts: Parts | None,
    base: ModelData | None,
    read: Callable[[Recipe], TrainingData],
) -> tuple[Recipe, TrainingData]:
    """Check the recipe, read the data, and fill in the options that depend on the data."""
    if base and isinstance(source, str):
        source = _successor(source, base.card)

    def prepared(settings: Mapping[str, Any]) -> Recipe:
        recipe = read_recipe(source, settings, parts)
        check_plug_ins(recipe)
        return completed(_without_leftovers(recipe, settings))

    with _naming(source):
        recipe = prepared(settings)
        if base:
            _check_same({"task": recipe.task.kind}, {"task": base.recipe.task.kind})
    data = read(recipe)
    with _naming(source):
        if found := data.examples.settings_for(
            recipe, data.everything, base.recipe if base else None
        ):
            recipe = prepared({**settings, **found})
        if base:
            _check_same(_shape(recipe), _shape(completed(base.recipe)))
    for corpus in (*data.corpora, *data.given_dev):
        data.examples.check_fits(corpus, recipe)
    return recipe, data


def _successor(name: str, card: Mapping[str, Any]) -> str:
    """Return the recipe to fine-tune a model by. Where a bundled model has changed its network, its
    card maps the recipe that it had to the one that it has, so that older commands still work."""
    if name in (successors := card.get("former_recipes", {})):
        return str(successors[name])
    return _successor(name, card["continued_from"]) if "continued_from" in card else name


@contextlib.contextmanager
def _naming(source: AnyPath | Mapping[str, Any]) -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        name = "" if isinstance(source, Mapping) else f" {os.fspath(source)}"
        raise OptionError(f"recipe{name}: {error}") from None


def completed(recipe: Recipe) -> Recipe:
    predictor = task_of(recipe).predictor
    return predictor.network_class().spelled_out(predictor.complete(recipe))


def _without_leftovers(recipe: Recipe, settings: Mapping[str, Any]) -> Recipe:
    """Where a setting changes a part's kind, drop the recipe's options that the new kind lacks."""
    objectives = task_of(recipe).predictor.network_class().objectives
    tables: dict[str, Any] = {"encoder": ENCODERS, "objective": objectives}
    for where, kinds in tables.items():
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


def _shape(recipe: Recipe) -> dict[str, Any]:
    embedders = {f"embedders.{name}": part for name, part in recipe.embedders.items()}
    parts = {"task": recipe.task} | embedders | {"encoder": recipe.encoder}
    parts["head"] = Part("", recipe.head)
    return {"embedders": list(recipe.embedders), "segmenter": recipe.segmenter} | {
        f"{where}.{key}": value
        for where, part in parts.items()
        for key, value in part.table().items()
        if key not in _FREE_TO_CHANGE
    }


def _check_same(ours: Mapping[str, Any], base: Mapping[str, Any]) -> None:
    for key, value in base.items():
        if ours.get(key) != value:
            raise OptionError(
                f"{key} is {ours.get(key)!r}, but {value!r} in the model to go on from. Use that "
                "model's recipe, which `seqlabel info MODEL` shows."
            )
