"""The one trainer. Importing this package does not import torch; calling `train` does."""

from collections.abc import Mapping
from typing import Any

from seqlabel.errors import OptionError
from seqlabel.model import Model
from seqlabel.paths import AnyPath, Corpora, corpus_paths
from seqlabel.store.recipe import Parts, Recipe


def train(
    recipe: AnyPath | Mapping[str, Any],
    *,
    train: Corpora,
    dev: Corpora | None = None,
    output: AnyPath | None = None,
    settings: Mapping[str, Any] | None = None,
    parts: Parts | None = None,
    init: Model | AnyPath | None = None,
    resume: bool = False,
    curve: AnyPath | None = None,
    plot: AnyPath | None = None,
    format: str | None = None,
    encoding: str | None = None,
    device: str | None = None,
    progress: bool = False,
    data_terms: str | Mapping[Any, Any] | None = None,
) -> Model:
    """Train a model, and save it to `output` if that is given.

    Under `torchrun`, the processes share the work. Each gets the model, and the first saves it.

    Args:
        recipe: the name of a bundled recipe, such as `words-fast`; a TOML file; or its tables.
        train: one corpus file or several, or the sentences themselves: a list, a generator, a
            DataFrame or a Hugging Face split. For words by several standards, a mapping from the
            name of each grain to its corpora, such as `{"pku": "pku.txt", "msr": "msr.txt"}`.
        dev: the corpora on which the best epoch is chosen. By default part of `train` is held out.
        output: the model file. Each epoch leaves a checkpoint beside it until training ends.
        settings: values that replace the recipe's, such as `{"training.epochs": 4}`.
        parts: embedders, encoders and objectives of your own, by the kind that names them.
        init: a model to fine-tune. The recipe must describe the same network. If no epoch is as
            good on dev, that model is kept, with a warning.
        resume: go on from the checkpoint beside `output`, if there is one.
        curve: the file for a JSON line on each epoch. The default is `OUTPUT.curve.jsonl`.
        plot: a .png, .svg or .pdf file in which to draw that curve.
        format: the corpora's format. The default is to detect it.
        encoding: the corpora's encoding. The default is to detect it.
        device: `cpu` or `cuda`. The default is CUDA where there is one.
        progress: show a progress bar and each epoch's scores on standard error.
        data_terms: the terms of your files, `open` or `research`, which are otherwise `unknown`:
            one word for all, or a word for each path or pattern, as in `{"web/*": "research"}`.
    """
    from seqlabel.training.data import TrainingData
    from seqlabel.training.run import Outputs
    from seqlabel.training.setup import RunSetup

    paths = corpus_paths(train, "train")
    if not paths:
        raise OptionError("train is empty. Name at least one corpus file, or give some sentences.")
    dev_paths = [] if dev is None else corpus_paths(dev, "dev")
    outputs = Outputs.of(output, curve, plot)
    setup = RunSetup.of(recipe, init, parts, outputs, resume, device, progress)

    def read(recipe: Recipe) -> TrainingData:
        setup.check_outputs(recipe, [*paths, *dev_paths])
        return TrainingData.read(recipe, paths, dev_paths, format, encoding)

    return setup.train(settings, data_terms, parts, read)
