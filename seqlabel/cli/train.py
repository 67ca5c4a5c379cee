"""`seqlabel train`"""

import functools
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import seqlabel
from seqlabel.cli import arguments
from seqlabel.cli.data import corpus_names, entry_of
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.cli.scores import print_scores
from seqlabel.errors import OptionError
from seqlabel.paths import GRAIN_NAME, AnyPath, GrainPath
from seqlabel.store.atomic import check_outputs
from seqlabel.store.recipe import Recipe, read_recipe
from seqlabel.terms import Source

if TYPE_CHECKING:
    from seqlabel.corpus.downloads.entries import Entry
    from seqlabel.corpus.downloads.folder import Splits


def train(
    recipe: arguments.RecipeName,
    train: arguments.Corpora = None,
    corpus: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Train and test on one of `seqlabel data list`.",
            autocompletion=corpus_names,
        ),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="MODEL",
            help="The file to write. Default, with --corpus: RECIPE-NAME.safetensors.",
        ),
    ] = None,
    dev: arguments.Dev = None,
    settings: arguments.Settings = None,
    init: arguments.Init = None,
    resume: arguments.Resume = False,
    curve: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Log each epoch as JSON. Default: MODEL.curve.jsonl."),
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the curve, as .png, .svg or .pdf.")
    ] = None,
    format: arguments.CorpusFormat = None,
    encoding: arguments.Encoding = None,
    device: arguments.Device = None,
    data_terms: arguments.DataTerms = None,
) -> None:
    """Train a model."""
    run = functools.partial(
        seqlabel.train,
        recipe,
        parts=INSTALLED,
        init=init,
        resume=resume,
        curve=curve,
        plot=plot,
        format=format,
        encoding=encoding,
        device=device,
        progress=True,
    )
    changes, declared = arguments.settings_of(settings), arguments.data_terms_of(data_terms)
    if corpus is None:
        if not (train and output):
            raise OptionError("expected --train FILE and --output MODEL, or else --corpus NAME.")
        files, dev_files = with_grains(train), with_grains(dev or [])
        run(train=files, dev=dev_files, output=output, settings=changes, data_terms=declared)
        return
    if train or dev or format or encoding:
        raise OptionError(
            "--corpus names the files. Leave out --train, --dev, --format and --encoding."
        )

    entry, chosen = entry_of(corpus), read_recipe(recipe, changes, INSTALLED)
    splits = _splits_for(chosen, entry)
    output = output or f"{Path(recipe).stem}-{corpus}.safetensors"
    check_outputs([output], [splits.test, splits.vocabulary])
    source = Source(corpus, entry.use, entry.full_terms)
    declared |= {str(path): source for path in (splits.train, splits.dev) if path}
    is_leader = "TORCHELASTIC_RUN_ID" not in os.environ or os.environ["RANK"] == "0"  # torchrun
    if is_leader:
        print(_training_file(entry, splits), file=sys.stderr)
    model = run(
        train=splits.train, dev=splits.dev, output=output, settings=changes, data_terms=declared
    )
    if is_leader:
        print(f"{_training_file(entry, splits)}\ntest file: {splits.test}", file=sys.stderr)
        print_scores(
            seqlabel.evaluate(model, splits.test, vocabulary=splits.vocabulary), as_json=False
        )


def with_grains(corpora: list[str]) -> list[AnyPath]:
    """Read each `GRAIN=FILE` that is not itself the name of a file."""
    named = (
        None if os.path.exists(each) else re.fullmatch(f"({GRAIN_NAME})=(.+)", each)
        for each in corpora
    )
    pairs = zip(corpora, named, strict=True)
    return [GrainPath(*match.groups()) if match else each for each, match in pairs]


def _splits_for(recipe: Recipe, entry: "Entry") -> "Splits":
    from seqlabel.corpus.downloads.folder import splits_of

    if recipe.task.kind not in entry.tasks:
        raise OptionError(
            f"the corpus {entry.name} is for {', '.join(entry.tasks)}, and the recipe is for "
            f"{recipe.task.kind}. `seqlabel data list` shows the others."
        )
    return splits_of(entry)


def _training_file(entry: "Entry", splits: "Splits") -> str:
    if splits.is_official or not entry.stand_in:
        return f"training file: {splits.train}"
    return f"training file: {splits.train} (not the official one: {entry.stand_in.description})"
