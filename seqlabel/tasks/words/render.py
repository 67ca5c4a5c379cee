"""The output formats of `seqlabel words`."""

from collections.abc import Iterator

from seqlabel.tasks.base.render import InputLine, as_jsonl, conllu_sentence
from seqlabel.tasks.words.predict import WordPredictor


def as_text(predictor: WordPredictor, line: InputLine) -> Iterator[str]:
    for index, words in enumerate(predictor.split_lazily(line.text)):
        yield (" " if index else "") + " ".join(words)
    yield "\n"


def as_conll(predictor: WordPredictor, line: InputLine) -> Iterator[str]:
    """CoNLL-U has no place for an empty line."""
    predictor.check_no_overlaps("CoNLL-U")
    if line.text.strip():
        yield from conllu_sentence(str(line.number), line.text, predictor.split_lazily(line.text))


FORMATS = {"text": as_text, "jsonl": as_jsonl, "conll": as_conll}
