"""The command line. Results go to standard output, as UTF-8; all else to standard error."""

import importlib
import sys
from typing import Annotated

import typer

from seqlabel.console import as_program
from seqlabel.version import __version__

# Each is a module with a function of its name, or with an `app` of further commands.
COMMANDS = """words sentences passages tag classify rank encode translate view discover train
distill evaluate compare study check pretrain radicals info data vectors"""


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"seqlabel {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Sequence labelling for Chinese and English."""


def application(first_argument: str = "") -> typer.Typer:
    """Build the command line. Only the named command is imported, so the others cost it no time."""
    app = typer.Typer(callback=_options, no_args_is_help=True, pretty_exceptions_enable=False)
    names = COMMANDS.split()
    if first_argument in (*names, "--version"):
        names = [name for name in names if name == first_argument]
    for name in names:
        module = importlib.import_module(f"seqlabel.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def main() -> None:
    with as_program():
        application(*sys.argv[1:2])(prog_name="seqlabel")
