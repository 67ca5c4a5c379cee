"""Tells models from files of predictions, names them, and finds the task that they share."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from seqlabel import bundled
from seqlabel.corpus.formats import likely_task
from seqlabel.corpus.lines import STANDARD_INPUT, name_of, read_lines
from seqlabel.corpus.objects import source_of
from seqlabel.errors import InputError, OptionError, suggest
from seqlabel.evaluation import BASELINE, evaluator_of
from seqlabel.model import Model
from seqlabel.options import look_up
from seqlabel.paths import AnyCorpus, AnyPath, InMemory
from seqlabel.tasks import TASKS
from seqlabel.tasks.base.evaluate import Evaluator

System = Model | AnyCorpus


def named_systems(
    systems: System | Iterable[System] | Mapping[str, System],
) -> dict[str, Evaluator[Any] | AnyPath]:
    """Return each model's evaluator, and each other system's predictions, by name and in order."""
    if isinstance(systems, Mapping):
        named: dict[str, System] = {str(name): each for name, each in systems.items()}
    else:
        listed = [systems] if isinstance(systems, Model | str | os.PathLike) else list(systems)
        named = dict(zip(names_of(listed), listed, strict=True))
    if not named:
        raise OptionError("found no system. Name at least one model or file of predictions.")
    return {name: _opened(each, name) for name, each in named.items()}


def names_of(systems: Iterable[System]) -> list[str]:
    """Name each system as it was given, or by its number. No two have the same name."""
    names: list[str] = []
    for number, system in enumerate(systems, 1):
        name = name_of(system) if isinstance(system, str | os.PathLike) else f"system {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return names


def is_model(path: AnyPath) -> bool:
    """Tell a model's name or file from a file of text. A model begins with its header's size."""
    if path in (BASELINE, *bundled.models()) or os.fspath(path).endswith(".safetensors"):
        return True
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(10)[4:] == b'\0\0\0\0{"'


def _opened(system: System, name: str) -> Evaluator[Any] | AnyPath:
    if not isinstance(system, Model | str | os.PathLike):
        return InMemory(f"<{name}>", system)
    if isinstance(system, Model) or is_model(system):
        return evaluator_of(system)
    if system != STANDARD_INPUT and not os.path.exists(system):
        known = [BASELINE, *bundled.models()]
        path = os.fspath(system)
        raise InputError(f"{path}: no such file or bundled model. {suggest(path, known)}")
    return rereadable(system, None)


def rereadable(path: AnyPath, encoding: str | None) -> AnyPath:
    """Hold the lines of a pipe, which can be read only once."""
    if isinstance(path, InMemory) or os.path.isfile(path):
        return path
    return InMemory(name_of(path), read_lines(path, encoding))


def task_of_all(
    models: Mapping[str, Evaluator[Any]], task: str | None, gold: AnyPath, encoding: str | None
) -> str:
    """Return the task that is named or that the models have, or else the gold's likeliest."""
    task = task or next((each.task for each in models.values()), None)
    if task is None:
        return _likely_task(gold, encoding)
    look_up(TASKS, task, "task")
    for name, evaluator in models.items():
        if evaluator.task != task:
            raise OptionError(
                f"{name} is a model of {evaluator.task}; expected one of {task}. Compare the "
                "systems of one task at a time."
            )
    return task


def _likely_task(gold: AnyPath, encoding: str | None) -> str:
    if isinstance(gold, InMemory) and not all(isinstance(each, str) for each in gold.items):
        raise OptionError(f"no system is a model, so name the task: one of {', '.join(TASKS)}.")
    return likely_task(source_of(gold, "words", encoding).sample)
