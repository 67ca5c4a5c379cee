"""`seqlabel sentences`"""

import itertools
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from seqlabel.cli import arguments
from seqlabel.cli.stream import checked_output, renderer_of, write_mapped
from seqlabel.corpus.lines import STANDARD_INPUT, read_lines
from seqlabel.model import Model
from seqlabel.tasks.sentences.render import ParagraphPart
from seqlabel.text.markup import code_joined

LONG = 1 << 18  # characters; a longer paragraph goes on in parts


def sentences(
    files: arguments.Files = None,
    model: arguments.ModelName = "sentences",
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
    splitter = arguments.load_for("sentences", model)
    splitter = splitter.with_options(
        threshold=threshold, abbreviations=abbreviations, keep_quotes=keep_quotes or None
    )
    texts: Iterable[Iterable[str]] = (
        read_lines(path, encoding) for path in files or [STANDARD_INPUT]
    )
    if splitter.predictor.options.has_structure and not split_lines:
        texts = map(code_joined, texts)
    lines = (line for text in texts for line in itertools.chain(text, [""]))
    if split_lines:
        lines = (each for line in lines for each in (line, ""))
    write_mapped(renderer_of(splitter, format), parts(lines, splitter), output, jobs)


def parts(lines: Iterable[str], model: Model) -> Iterator[ParagraphPart]:
    """The paragraphs of lines that end with a blank one."""
    pending: list[str] = []
    size, limit = 0, LONG
    numbers, opens = itertools.count(1), True
    for piece in _pieces(lines):
        if piece:
            pending.append(piece)
            size += len(piece)
        elif pending:
            yield ParagraphPart(next(numbers), "".join(pending), opens)
            pending, size, limit, opens = [], 0, LONG, True
        if size > limit:
            text = "".join(pending)
            if cut := _safest_cut(text, model):
                yield ParagraphPart(next(numbers), text[:cut], opens)
                opens = False
            pending, size = [text[cut:]], len(text) - cut
            limit = max(LONG, 2 * size)


def _pieces(lines: Iterable[str]) -> Iterator[str]:
    """The text of paragraphs, a line or a stretch of one at a time, and "" for a blank line."""
    joint = ""
    for line in lines:
        if not line or line.isspace():
            yield (joint := "")
            continue
        yield joint + line[:LONG]
        yield from (line[start : start + LONG] for start in range(LONG, len(line), LONG))
        joint = "\n"


def _safest_cut(text: str, model: Model) -> int:
    """Return a late boundary at which a cut changes none of the text's sentences, or 0."""
    spans = model.spans(text)[-100:]
    late, whole = spans[0].start if spans else 0, [span.text for span in spans]
    pairs = itertools.pairwise(range(5, len(spans) - 10))
    for _, at in sorted(pairs, key=lambda pair: -min(len(whole[each]) for each in pair)):
        cut = spans[at].start
        if model.split(text[late:cut])[-5:] + model.split(text[cut:]) == whole[at - 5 :]:
            return cut
    return 0
