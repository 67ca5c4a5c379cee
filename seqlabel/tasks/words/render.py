"""The output formats of `seqlabel words`."""

from collections.abc import Iterator

from seqlabel import kernel
from seqlabel.corpus.writing import on_one_line
from seqlabel.tasks.base.render import (
    InputBatch,
    InputLine,
    as_jsonl,
    conllu_sentence,
    line_by_line,
)
from seqlabel.tasks.words.predict import WordPredictor
from seqlabel.text.batch import joined
from seqlabel.text.excerpt import has_lines, unwrapped


def as_text(predictor: WordPredictor, batch: InputBatch) -> Iterator[str]:
    """Write the words of each line with spaces between them."""
    if kernel.native and len(batch.texts) > 1:
        text, bounds = joined(batch.texts)
        if has_lines(text):
            text, bounds = joined(list(map(unwrapped, batch.texts)))
        yield kernel.native.spaced_lines(text, predictor.records(text, bounds), bounds, ("",))
        return
    for text in batch.texts:
        for index, words in enumerate(predictor.split_lazily(text)):
            yield (" " if index else "") + " ".join(map(on_one_line, words))
        yield "\n"


def as_conll(predictor: WordPredictor, line: InputLine) -> Iterator[str]:
    """CoNLL-U has no place for an empty line."""
    predictor.check_no_overlaps("CoNLL-U")
    if (text := unwrapped(line.text)).strip():
        yield from conllu_sentence(str(line.number), text, predictor.split_lazily(text))


FORMATS = {"text": as_text, "jsonl": line_by_line(as_jsonl), "conll": line_by_line(as_conll)}
