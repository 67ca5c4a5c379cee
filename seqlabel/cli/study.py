"""`seqlabel study`"""

import os
import sys
from typing import Annotated

import typer

import seqlabel
from seqlabel import bundled
from seqlabel.cli import arguments
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.cli.train import with_grains


def study(
    study: Annotated[
        str,
        typer.Argument(
            help="A bundled study, such as radicals-quick, or a TOML file.",
            autocompletion=lambda: sorted(bundled.studies()),
        ),
    ],
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="For the results. Give it again to resume."
        ),
    ],
    train: arguments.Corpora = None,
    dev: arguments.Dev = None,
    test: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]FILE", help="A test set. May be repeated.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Change the study or its recipes: seeds=3."
        ),
    ] = None,
    variant: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run only this. May be repeated.")
    ] = None,
    condition: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run only this. May be repeated.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="Processes to train in. Default: the cores, up to 8."),
    ] = None,
    format: arguments.CorpusFormat = None,
    encoding: arguments.Encoding = None,
    device: arguments.Device = None,
) -> None:
    """Train variants of a recipe with several seeds, and compare them."""
    results = seqlabel.study(
        study,
        output=output,
        train=with_grains(train) if train else None,
        dev=with_grains(dev) if dev else None,
        test=with_grains(test) if test else None,
        settings=arguments.settings_of(settings),
        variants=list(map(arguments.as_typed, variant or [])),
        conditions=list(map(arguments.as_typed, condition or [])),
        parts=INSTALLED,
        jobs=jobs,
        format=format,
        encoding=encoding,
        device=device,
        progress=True,
    )
    print(results.markdown(), end="")
    print(f"wrote {os.path.join(output, 'report.html')} and the files beside it", file=sys.stderr)
