"""The output formats of `seqlabel tag` for semantic roles."""

from collections.abc import Iterator

from seqlabel.corpus.writing import json_of
from seqlabel.tasks.base.render import InputBatch, InputLine, line_by_line
from seqlabel.tasks.roles.predict import RolePredictor, frames_of
from seqlabel.tasks.tagging.render import bracketed, tab_separated, tags_of, units_and_spans
from seqlabel.text.span import Frame, Span


def as_text(predictor: RolePredictor, batch: InputBatch) -> Iterator[str]:
    """Write the spans of each frame in brackets, with a tab between frames."""
    for spans in predictor.table(batch.texts, weigh=False).spans():
        frames = (" ".join(map(bracketed, _in_order(frame))) for frame in frames_of(spans))
        yield "\t".join(frames) + "\n"


def as_jsonl(predictor: RolePredictor, batch: InputBatch) -> Iterator[str]:
    found = predictor.table(batch.texts, weigh=True).spans()
    for text, spans in zip(batch.texts, found, strict=True):
        yield json_of({"text": text, "roles": frames_of(spans)}) + "\n"


def as_conll(predictor: RolePredictor, line: InputLine) -> Iterator[str]:
    """Write PropBank's columns, as the readers take them: a column of tags for each frame."""
    for units, spans in units_and_spans(predictor, line.text):
        numbers, blank = map(str, range(1, len(units) + 1)), "_" * len(units)
        tags = (tags_of(units, _in_order(frame)) for frame in frames_of(spans))
        yield tab_separated([numbers, (unit.text for unit in units), blank, blank, *tags])


def _in_order(frame: Frame) -> list[Span]:
    return sorted([frame.predicate, *frame.arguments], key=lambda span: span.start)


FORMATS = {"text": as_text, "jsonl": as_jsonl, "conll": line_by_line(as_conll)}
