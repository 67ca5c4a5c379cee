"""The output formats of `seqlabel tag` for entities and chunks."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from seqlabel.arrays import offsets_of
from seqlabel.corpus.writing import as_field, on_one_line
from seqlabel.tasks.base.render import InputBatch, InputLine, as_jsonl, line_by_line
from seqlabel.tasks.base.spans import SpanPredictor
from seqlabel.tasks.tagging.predict import TaggingPredictor
from seqlabel.text.excerpt import excerpts, unwrapped
from seqlabel.text.records import records_of, spans_of, view
from seqlabel.text.span import Span
from seqlabel.text.tags import Segment, bio_of, over_units


def as_text(predictor: SpanPredictor, batch: InputBatch) -> Iterator[str]:
    """Write each line with its spans in brackets. The line's own tabs stay, except in a span."""
    if len(batch.texts) == 1:  # which may be long
        (text,) = batch.texts
        yield from _with_brackets(text, itertools.chain.from_iterable(predictor.spans_lazily(text)))
    else:
        lines = map(_with_brackets, batch.texts, predictor.table(batch.texts, weigh=False).spans())
        yield "".join(itertools.chain.from_iterable(lines))


def _with_brackets(text: str, spans: Iterable[Span]) -> Iterator[str]:
    end = 0
    for span in spans:
        yield _between(text, end, span.start) + bracketed(span)
        end = span.end
    yield _between(text, end, len(text)) + "\n"


def _between(text: str, start: int, end: int) -> str:
    """Return some text with its lines joined. The characters beside it tell what is a wrap."""
    if "\n" not in (piece := text[start:end]):
        return piece
    before, after = text[start - 1 : start], text[end : end + 1]
    return (
        unwrapped(before + piece + after)
        .removeprefix(before)
        .removesuffix(after)
        .replace("\n", " ")
    )


def as_conll(predictor: TaggingPredictor, line: InputLine) -> Iterator[str]:
    """Write a unit and its tag on each line, as the readers take them."""
    for units, spans in units_and_spans(predictor, line.text):
        yield tab_separated([(unit.text for unit in units), tags_of(units, spans)])


def units_and_spans(
    predictor: TaggingPredictor, text: str
) -> Iterator[tuple[list[Span], list[Span]]]:
    """Yield the units of each row that has any, and the spans that the model finds in it."""
    bounds = predictor.with_whole_names(text, predictor.cutter.row_bounds(text, None))
    for excerpt in excerpts(text, bounds, predictor.joins_lines):
        rows = predictor.rows(excerpt)
        layout = rows.layout()
        units = spans_of(rows.text, records_of(layout.starts, layout.ends), ("",))
        records = b"".join(predictor.find_in(rows, False))
        spans, edges = spans_of(rows.text, records, predictor.labels), offsets_of(layout.lengths)
        owners = np.searchsorted(layout.starts[edges[:-1]], view(records)["start"], "right") - 1
        cuts = np.searchsorted(owners, np.arange(len(edges)))
        for own, found in zip(itertools.pairwise(edges), itertools.pairwise(cuts), strict=True):
            yield units[slice(*own)], spans[slice(*found)]


def tab_separated(columns: Iterable[Iterable[str]]) -> str:
    """Return the lines of one sentence, and the blank line that ends it."""
    rows = zip(*columns, strict=True)
    return "".join("\t".join(map(as_field, fields)) + "\n" for fields in rows) + "\n"


def tags_of(units: Sequence[Span], spans: Iterable[Span]) -> list[str]:
    segments = (Segment(span.start, span.end, span.label) for span in spans)
    starts, ends = [unit.start for unit in units], [unit.end for unit in units]
    return bio_of(over_units(segments, starts, ends), len(units))


def bracketed(span: Span) -> str:
    return on_one_line(f"[{span.label} {span.text}]")


FORMATS = {"text": as_text, "jsonl": line_by_line(as_jsonl), "conll": line_by_line(as_conll)}
