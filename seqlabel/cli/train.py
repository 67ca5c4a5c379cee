"""`seqlabel train`"""

from typing import Annotated

import typer

from seqlabel import training
from seqlabel.cli.arguments import CorpusFormat, Device, Encoding, settings_of
from seqlabel.cli.plug_ins import INSTALLED


def train(
    recipe: Annotated[
        str, typer.Argument(help="A bundled recipe, such as words-fast, or a TOML file.")
    ],
    train: Annotated[list[str], typer.Option(metavar="FILE", help="A corpus. May be repeated.")],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")
    ],
    dev: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE", help="Chooses the best epoch. May be repeated. Default: held out."
        ),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the recipe: training.epochs=4."),
    ] = None,
    init: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Go on from this model.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from a stopped run.")] = False,
    curve: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A JSON line an epoch. Default: MODEL.curve.jsonl."),
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the curve, as .png, .svg or .pdf.")
    ] = None,
    format: CorpusFormat = None,
    encoding: Encoding = None,
    device: Device = None,
) -> None:
    """Train a model."""
    training.train(
        recipe,
        train=train,
        dev=dev,
        output=output,
        settings=settings_of(settings),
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
