"""What the output formats share. A format yields what is printed for a line, in pieces."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from seqlabel.corpus.writing import conllu_heading, conllu_row, json_of
from seqlabel.tasks.base.spans import SpanPredictor


@dataclass(frozen=True)
class InputLine:
    number: int  # among those of all the files
    text: str

    def __len__(self) -> int:
        return len(self.text)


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
