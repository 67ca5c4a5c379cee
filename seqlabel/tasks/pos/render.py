"""The output formats of `seqlabel tag` for parts of speech."""

from collections.abc import Iterable, Iterator

from seqlabel.tasks.base.render import InputLine, as_jsonl
from seqlabel.tasks.pos.predict import PosPredictor
from seqlabel.tasks.tagging.render import tab_separated, units_and_spans
from seqlabel.text.span import Span


def as_text(predictor: PosPredictor, line: InputLine) -> Iterator[str]:
    yield slashed(predictor.spans(line.text)) + "\n"


def as_conll(predictor: PosPredictor, line: InputLine) -> Iterator[str]:
    """Write a word and its part of speech on each line, as the readers take them."""
    for _, spans in units_and_spans(predictor, line.text):
        yield tab_separated([(span.text for span in spans), (span.label for span in spans)])


def slashed(words: Iterable[Span]) -> str:
    return " ".join(f"{word.text}/{word.label}" for word in words)


FORMATS = {"text": as_text, "jsonl": as_jsonl, "conll": as_conll}
