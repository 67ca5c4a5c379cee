"""The one trainer. Importing this package does not import torch; calling `train` does."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import OptionError
from seqlabel.model import Model, load


def train(
    recipe: AnyPath,
    *,
    train: AnyPath | Sequence[AnyPath],
    dev: AnyPath | Sequence[AnyPath] | None = None,
    output: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    init: Model | AnyPath | None = None,
    resume: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    progress: bool = False,
) -> Model:
    """Train a model, and save it to `output` if that is given.

    Args:
        recipe: the name of a bundled recipe, such as `words-fast`, or a TOML file.
        train: one corpus file or several.
        dev: the corpora on which the best epoch is chosen. Without, part of `train` is held out.
        output: the model file. Each epoch leaves a checkpoint beside it until training ends.
        settings: values that replace the recipe's, such as `{"training.epochs": 4}`.
        init: a model to go on from. The recipe must describe the same network.
        resume: go on from the checkpoint beside `output`, if there is one.
        format: that of the corpora, where it should not be told from the content.
        encoding: that of the corpora, where it should not be told from the content.
        device: `cpu` or `cuda`. The default is CUDA where there is one.
        progress: show a progress bar and each epoch's scores on standard error.
    """
    from seqlabel.training.run import Run, prepare_recipe

    paths = _listed(train)
    if not paths:
        raise OptionError("train is empty. Name at least one corpus file.")
    if resume and output is None:
        raise OptionError("resume needs output: the checkpoint lies beside that file.")
    base = None if init is None else (init if isinstance(init, Model) else load(init))._contents
    run = Run(prepare_recipe(recipe, settings, base), base, output, device, progress)
    return run.train(paths, _listed(dev or []), format, encoding, resume)


def _listed(paths: AnyPath | Sequence[AnyPath]) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
