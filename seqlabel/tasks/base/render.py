"""What the output formats share. A format yields what is printed for some lines, in pieces."""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from seqlabel.corpus.writing import conllu_heading, conllu_row, json_of
from seqlabel.tasks.base.spans import SpanPredictor

P = TypeVar("P")


@dataclass(frozen=True)
class InputLine:
    number: int  # among those of all the files
    text: str

    def __len__(self) -> int:
        return len(self.text)


@dataclass(frozen=True)
class InputBatch:
    """Lines or paragraphs that share a call: several short ones, or one of any length."""

    number: int  # of the first, among those of all the files
    texts: list[str]

    def __len__(self) -> int:
        return sum(map(len, self.texts)) + len(self.texts)


def line_by_line(
    format: Callable[[P, InputLine], Iterable[str]],
) -> Callable[[P, InputBatch], Iterator[str]]:
    """Make a format for batches of a format that writes one line."""
    return functools.partial(_each_line, format)


def _each_line(
    format: Callable[[P, InputLine], Iterable[str]], predictor: P, batch: InputBatch
) -> Iterator[str]:
    lines = (InputLine(*each) for each in enumerate(batch.texts, batch.number))
    pieces = (piece for line in lines for piece in format(predictor, line))
    return pieces if len(batch.texts) == 1 else iter(["".join(pieces)])


def as_jsonl(predictor: SpanPredictor, line: InputLine) -> Iterator[str]:
    yield f'{{"text": {json_of(line.text)}, "spans": ['
    for index, spans in enumerate(predictor.spans_lazily(line.text)):
        yield (", " if index else "") + json_of(spans)[1:-1]
    yield "]}\n"


def conllu_sentence(
    name: str, text: str, batches: Iterable[list[str]], after: str = ""
) -> Iterator[str]:
    """A sentence of CoNLL-U, with the ID, FORM and MISC columns filled."""
    yield conllu_heading(name, text)
    number = end = 0
    for words in batches:
        rows = []
        for word in words:
            number, end = number + 1, text.index(word, end) + len(word)
            rows.append(conllu_row(number, word, text[end : end + 1] or after))
        yield "".join(rows)
    yield "\n"
