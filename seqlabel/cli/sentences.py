"""`seqlabel sentences`"""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, renderer_of, write_mapped
from seqlabel.corpus.lines import STANDARD_INPUT, read_text
from seqlabel.model import Model
from seqlabel.tasks.sentences.predict import SentencePredictor
from seqlabel.tasks.sentences.render import ParagraphPart
from seqlabel.tasks.sentences.stream import Stretches

LONG = 1 << 18  # characters; a longer paragraph goes on in parts


def sentences(
    files: arguments.Files = None,
    model: arguments.DefaultModel = None,
    terms: arguments.Terms = None,
    threshold: arguments.Threshold = None,
    abbreviations: arguments.Abbreviations = None,
    split_lines: Annotated[
        bool, typer.Option("--split-lines", help="Take each line as a paragraph.")
    ] = False,
    keep_quotes: Annotated[
        bool, typer.Option("--keep-quotes", help="Never cut inside a quotation or brackets.")
    ] = False,
    format: arguments.OutputFormat = "text",
    encoding: arguments.Encoding = None,
    jobs: arguments.Jobs = 1,
    output: arguments.Output = None,
) -> None:
    """Split text into sentences: one a line, with a blank line between paragraphs."""
    output = checked_output(output, model, abbreviations)
    splitter = arguments.load_under(terms, "sentences", model, "sentences")
    splitter = splitter.with_options(
        threshold=threshold,
        abbreviations=abbreviations,
        split_lines=split_lines or None,
        keep_quotes=keep_quotes or None,
    )
    parts = _parts(splitter, files or [STANDARD_INPUT], encoding)
    write_mapped(renderer_of(splitter, format), parts, output, jobs)


def _parts(model: Model, paths: list[str], encoding: str | None) -> Iterator[ParagraphPart]:
    assert isinstance(model.predictor, SentencePredictor)
    numbers = itertools.count(1)
    for path in paths:
        pieces, name = _without_marks(read_text(path, encoding)), arguments.as_typed(path)
        for stretch in Stretches(model.predictor, patience=LONG).of(pieces):
            yield ParagraphPart(next(numbers), stretch.text, name, stretch)


def _without_marks(pieces: Iterable[str]) -> Iterator[str]:
    """Blank out the byte order marks of files that were joined together, so that offsets hold."""
    last = ""
    for piece in pieces:
        yield re.sub(r"\ufeff(?<=[\r\n].)", " ", last + piece)[len(last) :]
        last = piece[-1:]
