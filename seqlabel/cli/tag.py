"""`seqlabel tag`"""

import functools
from collections.abc import Iterator
from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.render import Line
from seqlabel.cli.render_tags import DOCUMENT_RENDERERS, RENDERERS
from seqlabel.cli.stream import Render, checked_output, lines_of, write_mapped
from seqlabel.errors import OptionError
from seqlabel.options import look_up
from seqlabel.pipeline import analyze


def tag(
    files: arguments.Files = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="A bundled model or a model file. Default: all the bundled ones in turn."
        ),
    ] = None,
    tokenised: Annotated[
        bool,
        typer.Option("--tokenised", "--tokenized", help="A sentence a line, with spaced tokens."),
    ] = False,
    user_words: arguments.UserWords = None,
    format: arguments.OutputFormat = "text",
    encoding: arguments.Encoding = None,
    jobs: arguments.Jobs = 1,
    output: arguments.Output = None,
) -> None:
    """Tag entities, parts of speech, chunks or semantic roles, a line at a time."""
    output = checked_output(output, model, user_words)
    renderer = look_up(RENDERERS, format, "format")
    render: Render[Line] = functools.partial(_analysed, format)
    if model is not None:
        tagger = arguments.load_for("tag", model)
        tagger = tagger.with_options(tokenised=tokenised or None, user_words=user_words)
        render = functools.partial(renderer, tagger)
    elif tokenised or user_words:
        raise OptionError("--tokenised and --user-words are for one model. Name it with --model.")
    write_mapped(render, lines_of(files, encoding), output, jobs)


def _analysed(format: str, line: Line) -> Iterator[str]:
    document = analyze(line.text, roles=False if format == "text" else None)
    yield DOCUMENT_RENDERERS[format](document, line)
