"""The output formats of `seqlabel tag` for parts of speech."""

import operator
from collections.abc import Iterable, Iterator

import numpy as np

from seqlabel.corpus.writing import on_one_line
from seqlabel.tasks.base.render import InputBatch, InputLine, as_jsonl, line_by_line
from seqlabel.tasks.pos.predict import PosPredictor
from seqlabel.tasks.tagging.render import tab_separated, units_and_spans
from seqlabel.text.span import Span


def as_text(predictor: PosPredictor, batch: InputBatch) -> Iterator[str]:
    """Write each word with a slash and its part of speech."""
    table = predictor.table(batch.texts, weigh=False)
    tags = iter(np.array([f"/{label}" for label in table.labels], object)[table.label])
    lines = (" ".join(map(operator.add, words, tags)) for words in table.strings())
    yield "".join([on_one_line(line) + "\n" for line in lines])


def as_conll(predictor: PosPredictor, line: InputLine) -> Iterator[str]:
    """Write a word and its part of speech on each line, as the readers take them."""
    for _, spans in units_and_spans(predictor, line.text):
        yield tab_separated([(span.text for span in spans), (span.label for span in spans)])


def slashed(words: Iterable[Span]) -> str:
    return on_one_line(" ".join([f"{word.text}/{word.label}" for word in words]))


FORMATS = {"text": as_text, "jsonl": line_by_line(as_jsonl), "conll": line_by_line(as_conll)}
