"""`seqlabel words`"""

import functools
import itertools
from typing import Annotated

import typer

from seqlabel.cli.arguments import Encoding, PreferredWords, UserWords
from seqlabel.cli.render import RENDERERS
from seqlabel.cli.stream import write_mapped
from seqlabel.corpus.lines import STANDARD_INPUT, read_lines
from seqlabel.model import load
from seqlabel.options import look_up


def words(
    files: Annotated[list[str] | None, typer.Argument(help="Default: standard input.")] = None,
    model: Annotated[str, typer.Option(help="A bundled model or a model file.")] = "zh-words",
    user_words: UserWords = None,
    preferred_words: PreferredWords = None,
    format: Annotated[str, typer.Option(help="text, jsonl or conll.")] = "text",
    encoding: Encoding = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Processes to work in.")] = 1,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
) -> None:
    """Segment Chinese text: a line out for each line in, with spaces between the words."""
    render = look_up(RENDERERS, format, "format")
    segmenter = load(model, user_words=user_words, preferred_words=preferred_words)
    paths = files or [STANDARD_INPUT]
    lines = itertools.chain.from_iterable(read_lines(path, encoding) for path in paths)
    write_mapped(functools.partial(render, segmenter), lines, output, jobs)
