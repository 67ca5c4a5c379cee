"""`seqlabel train`"""

from typing import Annotated, Any

import typer

from seqlabel import training
from seqlabel.cli.arguments import CorpusFormat, Encoding
from seqlabel.cli.plug_ins import INSTALLED
from seqlabel.errors import OptionError
from seqlabel.store.recipe import parse_toml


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
    device: Annotated[
        str | None, typer.Option(help="cpu or cuda. Default: CUDA where there is one.")
    ] = None,
) -> None:
    """Train a model."""
    training.train(
        recipe,
        train=train,
        dev=dev,
        output=output,
        settings=dict(map(_setting, settings or [])),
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


def _setting(argument: str) -> tuple[str, Any]:
    """The value is read as TOML, and failing that is a string."""
    key, equals, value = argument.partition("=")
    if not equals:
        raise OptionError(f"found --set {argument}; expected KEY=VALUE, such as training.epochs=4.")
    try:
        return key.strip(), parse_toml(f"value = {value}")["value"]
    except ValueError:
        return key.strip(), value.strip()
