"""The command line. Results go to standard output, as UTF-8; all else to standard error."""

import io
import os
import sys
from typing import Annotated

import typer

from seqlabel.cli import (
    check,
    data,
    evaluate,
    info,
    pretrain,
    radicals,
    sentences,
    tag,
    train,
    vectors,
    view,
    words,
)
from seqlabel.errors import SeqlabelError
from seqlabel.version import __version__

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    words.words,
    sentences.sentences,
    tag.tag,
    train.train,
    evaluate.evaluate,
    view.view,
    check.check,
    pretrain.pretrain,
    radicals.radicals,
    info.info,
):
    app.command()(command)
app.add_typer(data.app, name="data")
app.add_typer(vectors.app, name="vectors")


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"seqlabel {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Sequence labelling for Chinese and English."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        try:
            app(prog_name="seqlabel")
        finally:
            sys.stdout.flush()
    except SeqlabelError as error:
        sys.exit(f"seqlabel: {error}")
    except OSError as error:
        # Python would otherwise try to flush standard output again, and complain, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1 if isinstance(error, BrokenPipeError) else f"seqlabel: {error}")
