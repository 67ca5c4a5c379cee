"""`seqlabel words`"""

from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.stream import batches_of, checked_output, renderer_of, write_mapped


def words(
    files: arguments.Files = None,
    model: arguments.DefaultModel = None,
    terms: arguments.Terms = None,
    user_words: arguments.UserWords = None,
    preferred_words: arguments.PreferredWords = None,
    grain: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="One of the model's grains, such as fine or coarse; or search, for an index.",
        ),
    ] = None,
    pattern: Annotated[
        list[str] | None,
        typer.Option(metavar="REGEX", help="Keeps each match whole. May be repeated."),
    ] = None,
    format: arguments.OutputFormat = "text",
    paragraphs: arguments.Paragraphs = False,
    encoding: arguments.Encoding = None,
    jobs: arguments.Jobs = 1,
    output: arguments.Output = None,
) -> None:
    """Segment Chinese text: a line out for each line in, with spaces between the words."""
    output = checked_output(output, model, user_words, preferred_words)
    segmenter = arguments.load_under(terms, "words", model, "zh-words")
    segmenter = segmenter.with_options(
        user_words=user_words,
        preferred_words=preferred_words,
        grain=grain,
        join_lines=paragraphs or None,
        patterns=[*map(arguments.as_typed, pattern)] if pattern else None,
    )
    batches = batches_of(files, encoding, paragraphs)
    write_mapped(renderer_of(segmenter, format), batches, output, jobs)
