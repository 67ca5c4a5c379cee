"""`seqlabel distill`"""

from typing import Annotated

import typer

import seqlabel
from seqlabel import bundled
from seqlabel.cli import arguments
from seqlabel.cli.plug_ins import INSTALLED


def distill(
    teacher: Annotated[
        list[str], typer.Option(metavar="MODEL", help="Labels the raw text. May be repeated.")
    ],
    raw: Annotated[
        list[str], typer.Option(metavar="FILE", help="A paragraph a line. May be repeated.")
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", help="The student.")],
    recipe: Annotated[
        str | None,
        typer.Argument(
            help="The student's, such as words-fast. Default: adapt --init, or the teacher.",
            autocompletion=lambda: sorted(bundled.recipes()),
        ),
    ] = None,
    user_words: arguments.UserWords = None,
    preferred_words: arguments.PreferredWords = None,
    train: arguments.Corpora = None,
    dev: arguments.Dev = None,
    labelled: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The teachers' corpus. Default: MODEL.labelled.txt."),
    ] = None,
    settings: arguments.Settings = None,
    init: arguments.Init = None,
    resume: arguments.Resume = False,
    format: arguments.CorpusFormat = None,
    encoding: arguments.Encoding = None,
    device: arguments.Device = None,
    data_terms: arguments.DataTerms = None,
) -> None:
    """Train a fast model on raw text, as slower models label it, and on any gold data."""
    seqlabel.distill(
        recipe,
        teacher=teacher,
        raw=raw,
        output=output,
        train=train,
        dev=dev,
        labelled=labelled,
        settings=arguments.settings_of(settings),
        parts=INSTALLED,
        init=init,
        resume=resume,
        format=format,
        encoding=encoding,
        device=device,
        progress=True,
        data_terms=arguments.data_terms_of(data_terms),
        user_words=user_words,
        preferred_words=preferred_words,
    )
