"""Loads models, and chooses among the bundled ones by their terms of use."""

import functools
import os

from seqlabel import bundled
from seqlabel.errors import OptionError
from seqlabel.model import Model
from seqlabel.paths import AnyPath
from seqlabel.store.archive import read_card
from seqlabel.store.model_files import opened_model
from seqlabel.store.recipe import Parts
from seqlabel.terms import OPEN, must_be_open, terms_of
from seqlabel.text.entry import WordSource


def load(
    name_or_path: AnyPath,
    *,
    user_words: WordSource | None = None,
    preferred_words: WordSource | None = None,
    parts: Parts | None = None,
) -> Model:
    """Load a bundled model by its name, such as `zh-words`, or a model file.

    Args:
        user_words: a file or a list of words that always come out whole.
        preferred_words: the same, as evidence that the model weighs against the context.
        parts: the plug-ins that the model was trained with, by name. A file never holds their code.
    """
    with opened_model(name_or_path, parts or {}) as data:
        model = Model(data)
    return model.with_options(user_words=user_words, preferred_words=preferred_words)


shared = functools.cache(load)  # for bundled models, which never change


def default_model(name: str, terms: str | None) -> str | None:
    """Return the bundled model that stands for `name` under some terms, if there is one."""
    if not must_be_open(terms):
        return name
    models = bundled.models()
    twins = (each for each in (f"{name}-open", name) if each in models)
    return next((each for each in twins if terms_of(read_card(models[each])) == OPEN), None)


def check_terms(model: Model, name: object, terms: str | None) -> None:
    """Raise if a model that the user chose is not open, where it must be."""
    if must_be_open(terms) and model.terms != OPEN:
        raise OptionError(
            f"the terms of {name} are {model.terms}; expected an open model. Choose another, or do "
            "not ask for open terms. `seqlabel info` lists a model's sources."
        )


def loaded(model: Model | AnyPath, parts: Parts | None = None) -> Model:
    return model if isinstance(model, Model) else load(model, parts=parts)


def load_of(task: str, name_or_path: AnyPath) -> Model:
    if (model := load(name_or_path)).data.recipe.task.kind != task:
        raise OptionError(f"{os.fspath(name_or_path)} is {model!r}; expected a model of {task}.")
    return model
