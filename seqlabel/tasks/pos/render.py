"""The output formats of `seqlabel tag` for parts of speech."""

from collections.abc import Iterable, Iterator

from seqlabel import kernel
from seqlabel.corpus.writing import on_one_line
from seqlabel.tasks.base.render import InputBatch, InputLine, as_jsonl, line_by_line
from seqlabel.tasks.pos.predict import PosPredictor
from seqlabel.tasks.tagging.render import tab_separated, units_and_spans
from seqlabel.text.batch import joined
from seqlabel.text.excerpt import has_lines
from seqlabel.text.span import Span


def as_text(predictor: PosPredictor, batch: InputBatch) -> Iterator[str]:
    """Write each word with a slash and its part of speech."""
    text, bounds = joined(batch.texts)
    if kernel.native and not has_lines(text):
        suffixes = tuple(f"/{label}" for label in predictor.labels)
        yield kernel.native.spaced_lines(text, predictor.records(text, bounds), bounds, suffixes)
    else:
        table = predictor.table(batch.texts, weigh=False)
        yield "".join([slashed(words) + "\n" for words in table.spans()])


def as_conll(predictor: PosPredictor, line: InputLine) -> Iterator[str]:
    """Write a word and its part of speech on each line, as the readers take them."""
    for _, spans in units_and_spans(predictor, line.text):
        yield tab_separated([(span.text for span in spans), (span.label for span in spans)])


def slashed(words: Iterable[Span]) -> str:
    return on_one_line(" ".join([f"{word.text}/{word.label}" for word in words]))


FORMATS = {"text": as_text, "jsonl": line_by_line(as_jsonl), "conll": line_by_line(as_conll)}
