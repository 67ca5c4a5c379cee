"""The output formats of `seqlabel tag` for entities and chunks."""

from collections.abc import Iterable, Iterator

from seqlabel.corpus.writing import as_field
from seqlabel.tasks.base.render import InputLine, as_jsonl
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.rows import Row
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment, bio_of


def as_text(predictor: SpanPredictor, line: InputLine) -> Iterator[str]:
    """Write the line with each span in brackets."""
    text, end = line.text, 0
    for spans in predictor.spans_lazily(text):
        for span in spans:
            yield text[end : span.start] + bracketed(span)
            end = span.end
    yield text[end:] + "\n"


def as_conll(predictor: TaggingPredictor, line: InputLine) -> Iterator[str]:
    """Write a unit and its tag on each line, as the readers take them."""
    for row in filter(None, predictor.cutter.rows(line.text)):
        yield tab_separated([row.units, tags_of(row, predictor.spans_in(line.text, [row]))])


def tab_separated(columns: Iterable[Iterable[str]]) -> str:
    """Return the lines of one sentence, and the blank line that ends it."""
    rows = zip(*columns, strict=True)
    return "".join("\t".join(map(as_field, fields)) + "\n" for fields in rows) + "\n"


def tags_of(row: Row, spans: Iterable[Span]) -> list[str]:
    return bio_of(row.over(Segment(s.start, s.end, s.label) for s in spans), len(row))


def bracketed(span: Span) -> str:
    return f"[{span.label} {span.text}]"


FORMATS = {"text": as_text, "jsonl": as_jsonl, "conll": as_conll}
