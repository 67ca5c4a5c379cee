"""The output formats of `seqlabel tag`. Each gives what is printed for a line."""

from collections.abc import Callable, Iterable, Iterator

from seqlabel.cli.render import Line, as_jsonl
from seqlabel.corpus.writing import as_field, json_of
from seqlabel.document import Document
from seqlabel.model import Model
from seqlabel.tasks.pos import PartsOfSpeech
from seqlabel.tasks.roles import Roles
from seqlabel.tasks.rows import Row
from seqlabel.tasks.tagging import Tagging
from seqlabel.text.span import Frame, Span
from seqlabel.text.tags import Segment, bio_of


def as_text(model: Model, line: Line) -> Iterator[str]:
    text = line.text
    if isinstance(model.predictor, PartsOfSpeech):
        yield _slashed(model.spans(text))
    elif isinstance(model.predictor, Roles):
        yield "\t".join(" ".join(map(_bracketed, _in_order(each))) for each in model.frames(text))
    else:
        end = 0
        for spans in model._finder.spans_lazily(text):
            for span in spans:
                yield text[end : span.start] + _bracketed(span)
                end = span.end
        yield text[end:]
    yield "\n"


def as_json(model: Model, line: Line) -> Iterator[str]:
    if isinstance(model.predictor, Roles):
        return iter([json_of({"text": line.text, "roles": model.frames(line.text)}) + "\n"])
    return as_jsonl(model, line)


def as_columns(model: Model, line: Line) -> Iterator[str]:
    """As the readers take them: a unit and its tag, or PropBank's columns for roles."""
    task, text = model._finder, line.text
    assert isinstance(task, Tagging)
    for row in filter(None, task.cutter.rows(text)):
        columns: list[Iterable[str]]
        if isinstance(task, Roles):
            frames = task.frames_in(text, [row])
            columns = [map(str, range(1, len(row) + 1)), row.units, *["_" * len(row)] * 2]
            columns += (_tags(row, _in_order(frame)) for frame in frames)
        elif isinstance(task, PartsOfSpeech):
            spans = task.spans_in(text, [row])
            columns = [(span.text for span in spans), (span.label for span in spans)]
        else:
            columns = [row.units, _tags(row, task.spans_in(text, [row]))]
        rows = zip(*columns, strict=True)
        yield "".join("\t".join(map(as_field, fields)) + "\n" for fields in rows) + "\n"


def _tags(row: Row, spans: Iterable[Span]) -> list[str]:
    return bio_of(row.over(Segment(s.start, s.end, s.label) for s in spans), len(row))


def _in_order(frame: Frame) -> list[Span]:
    return sorted([frame.predicate, *frame.arguments], key=lambda span: span.start)


def _bracketed(span: Span) -> str:
    return f"[{span.label} {span.text}]"


def _slashed(words: Iterable[Span]) -> str:
    return " ".join(f"{word.text}/{word.label}" for word in words)


def document_as_text(document: Document, line: Line) -> str:
    """Words with their parts of speech, and after a tab the entities."""
    entities = " ".join(map(_bracketed, document.entities))
    return "\t".join(filter(None, [_slashed(document.pos), entities])) + "\n"


RENDERERS: dict[str, Callable[[Model, Line], Iterator[str]]] = {
    "text": as_text,
    "jsonl": as_json,
    "conll": as_columns,
}
DOCUMENT_RENDERERS: dict[str, Callable[[Document, Line], str]] = {
    "text": document_as_text,
    "jsonl": lambda document, line: document.to_json() + "\n",
    "conll": lambda document, line: document.to_conllu(str(line.number)),
}
