"""The format `jsonl`: a JSON object on each line, or one JSON array of objects."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from seqlabel.corpus import fields
from seqlabel.corpus.labelled import (
    Labelled,
    Proposition,
    Sentence,
    Snippet,
    Tagged,
    labelled,
    trimmed,
)
from seqlabel.corpus.source import SAMPLE, BadLine, Lines, Sample, Source, TableRow
from seqlabel.corpus.table import number_of
from seqlabel.errors import excerpt
from seqlabel.text.tags import PREDICATE, Segment

Record = Mapping[str, Any]

_SPANS = ("spans", "entities", "labels", "label")  # as Prodigy, spaCy and doccano name them
_TAGS = ("tags", "ner_tags", "labels")
_TAGS_OF_TASK = {"pos": ("upos", "pos_tags", "pos", "xpos"), "chunks": ("chunk_tags",)}
_TOKENS = ("tokens", "words")
_EXAMPLE = '{"text": "In Oslo", "spans": [{"start": 3, "end": 7, "label": "LOC"}]}'
_COMMENT = re.compile(r"\s*(?:#|//|$)")  # or a blank line
_BETWEEN = re.compile(r"[\s,]*")  # records
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r|\u2029")


def matches(sample: Sample) -> bool:
    sample = [line for line in sample if not _COMMENT.match(line[1])]
    start = "\n".join(line[:99] for _, line in sample[:3])
    is_document = re.match(r'\s*(?:\[\s*\{|\{\s*\n)\s*"[^"\n]*"\s*:|\s*\[\s*\]\s*$', start)
    objects = sum(line.lstrip().startswith(('{"', '{ "')) for _, line in sample)
    return bool(is_document) or 2 * objects > len(sample)


def records(lines: Lines) -> Iterator[tuple[int, Record]]:
    """Yield each object, with the line on which it begins."""
    lines = list(itertools.dropwhile(lambda line: _COMMENT.match(line[1]), lines)) or [(1, "")]
    text = "\n".join("" if _COMMENT.match(line) else line for _, line in lines).strip()
    is_array, is_closed = text.startswith("["), text.endswith("]")
    text = text[1 : len(text) - is_closed] if is_array else text
    decode, line, start, end = json.JSONDecoder().raw_decode, lines[0][0], 0, 0
    while (between := _BETWEEN.match(text, end)) and between.end() < len(text):
        line += text.count("\n", start, start := between.end())
        try:
            record, end = decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise BadLine(line, f"{cause}. Expected a JSON object to begin here.") from None
        if not isinstance(record, dict):
            raise BadLine(line, f"found {excerpt(text[start:end])}; expected a JSON object.")
        yield line, record
    if is_array and not is_closed:
        raise BadLine(line, "the JSON array has no ] after this object. Is the file cut short?")


def likely_task(sample: Sample) -> str:
    found: list[tuple[int, Record]] = []
    with contextlib.suppress(BadLine):  # the sample may end within an object
        found.extend(records(sample))
    text = "\n".join(line for _, line in sample)
    if '"predicate"' in text:
        return "roles"
    if re.search(r'"(?:sentences|blocks)":\s*\[\s*"', text):
        return "sentences"
    if found and found[0][1].keys() - {"text", "id"} == {"words"}:
        return "words"
    has_spans = re.search(r':\s*\[\s*[][{]|"tokens"', text)
    keys, rows = _table_of(found)
    return (not has_spans and fields.likely_task([TableRow(0, keys), *rows])) or "entities"


def read_table(source: Source, layout: fields.Layout) -> Iterable[Any]:
    keys, rows = _table_of(records(source.lines))
    return fields.read(source, layout, rows, keys) if keys else []


def _table_of(found: Iterable[tuple[int, Record]]) -> tuple[list[str], list[TableRow]]:
    """Hugging Face keeps the two sides of a translation in an object of their own."""
    inner = ((line, record, record.get("translation")) for line, record in found)
    flat = [(line, own if isinstance(own, dict) else record) for line, record, own in inner]
    keys = list(dict.fromkeys(key for _, record in flat[:SAMPLE] for key in record))
    return keys, [TableRow(line, [_cell(record.get(key)) for key in keys]) for line, record in flat]


def _cell(value: Any) -> str:
    """Labelling tools export one value as a list. Longer lists and NaN count as empty."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        return value.strip()
    return json.dumps(value) if isinstance(value, int | float) and value == value else ""


def read_words(source: Source) -> Iterator[Sentence]:
    """A record has a list of its `words` or `tokens`, or the `spans` of `seqlabel words`."""
    for line, record in records(source.lines):
        if not _are_strings(pieces := _pieces(record, ("words", "tokens"))):
            raise BadLine(line, 'expected JSON lines such as {"words": ["在", "北京"]}.')
        sentence = Sentence.of(" ".join(pieces).split(), line)
        if (
            not record.keys() & {*_TOKENS}
            and "".join(str(record.get("text")).split()) != sentence.text
        ):
            raise BadLine(line, 'its spans do not spell its text. Expected a list of its "words".')
        if sentence.text:
            yield sentence


def _pieces(record: Record, keys: Sequence[str]) -> Any:
    """Return the value of the first of the keys, or else the texts of the record's spans."""
    pieces = _first(record, [*keys, "spans"])
    if isinstance(pieces, list):
        return [each.get("text") if isinstance(each, dict) else each for each in pieces]
    return pieces


def read_snippets(source: Source) -> Iterator[Snippet]:
    """A record has a `text`, and as a list of strings either its `sentences` or its `blocks`, such
    as headings and list items, whose sentences are not known. Without a `text`, the sentences
    are one paragraph."""
    for line, record in records(source.lines):
        text, pieces = record.get("text"), _pieces(record, ("sentences", "blocks"))
        if text is None and _are_strings(record.get("sentences")):
            sentences = enumerate(filter(None, map(str.strip, pieces)))
            yield from (Snippet(each, line, opens_paragraph=not at) for at, each in sentences)
            continue
        if not (isinstance(text, str) and _are_strings(pieces)):
            raise BadLine(
                line, 'expected a JSON object with a "text" and a list of its "sentences".'
            )
        end, is_raw = 0, "blocks" in record and "sentences" not in record
        for piece in [*filter(None, map(str.strip, pieces)), ""]:
            start = text.find(piece, end) if piece else len(text)
            if start < 0 or (space := text[end:start]).strip():
                raise BadLine(
                    line, f"its pieces do not spell its text, from {excerpt(text[end:])}."
                )
            if piece:
                opens = not end or bool(_BLANK_LINE.search(space))
                yield Snippet(piece, line, opens, is_raw, space)
            end = start + len(piece)


def read_spans(source: Source, task: str = "roles", column: int = 0) -> Iterator[Labelled]:
    """A record has a text with the offsets of its spans or roles, or tokens with their tags."""
    tagged = []
    for line, record in records(source.lines):
        try:
            sentence = _sentence(record, line, task)
        except ValueError as error:
            raise BadLine(line, f"{error}. Expected an object such as {_EXAMPLE}") from None
        if isinstance(sentence, Tagged):
            tagged.append(sentence)
        elif sentence:
            yield sentence
    yield from labelled(tagged, task)


def _sentence(record: Record, line: int, task: str) -> Labelled | Tagged | None:
    tokens = _first(record, _TOKENS)
    tags = _first(record, ("tags", *_TAGS_OF_TASK.get(task, ()), *_TAGS))
    if task != "roles" and _are_strings(tokens) and _are_strings(tags) and (tags or not tokens):
        if len(tokens) != len(tags) or not all(tokens):
            raise ValueError(f"found {len(tokens)} tokens and {len(tags)} tags, or an empty token")
        return Tagged(Labelled.of_tokens(tokens, line), tags, [line] * len(tags)) if tags else None

    if _are_strings(tokens) and isinstance(tags, list) and int in map(type, tags):
        raise ValueError("the tags are numbers. Replace them by their names, such as B-PER")
    text, items = record.get("text"), _first(record, (task, *_SPANS * (task != "roles")))
    if not isinstance(text, str) or not isinstance(items, list):
        raise ValueError(f"found the keys {excerpt(', '.join(record), 60)}")
    if task == "roles":
        sentence = Labelled(text, line, propositions=[_proposition(text, each) for each in items])
    else:
        sentence = Labelled(text, line, sorted({_segment(text, each) for each in items}))
    return sentence if text.strip() else None


def _first(record: Record, keys: Sequence[str]) -> Any:
    return next((record[key] for key in keys if key in record), None)


def _are_strings(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(each, str) for each in values)


def _proposition(text: str, item: Any) -> Proposition:
    if not (isinstance(item, dict) and isinstance(item.get("arguments"), list)):
        raise ValueError("a frame needs a span as its predicate, and a list as its arguments")
    predicate = _segment(text, item.get("predicate"))._replace(label=PREDICATE)
    return Proposition(predicate, sorted({_segment(text, each) for each in item["arguments"]}))


def _segment(text: str, item: Any) -> Segment:
    parts, stated = item, None
    if isinstance(item, dict):
        keys = (("start", "start_offset"), ("end", "end_offset"), ("label", "type"))
        parts, stated = [_first(item, each) for each in keys], item.get("text")
    shown = excerpt(str(item), 80)
    if not isinstance(parts, list) or len(parts) != 3 or None in parts or not _cell(parts[2]):
        raise ValueError(f"the span {shown} lacks a start, an end or a label")
    start, end, label = _offset(parts[0]), _offset(parts[1]), _cell(parts[2])
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise ValueError(f"the span {shown} is empty, or outside the {len(text)} characters")
    if stated not in (None, text[start:end]):
        raise ValueError(
            f"the span {shown} covers {excerpt(text[start:end])}. Offsets count characters from "
            "0, and the end is not included"
        )
    return trimmed(text, start, end, label)


def _offset(value: Any) -> int:
    """pandas writes the offset 3 as 3.0, and a spreadsheet's export as "3"."""
    number = None if isinstance(value, bool) else number_of(str(value))
    if number is None or not number.is_integer() or "," in str(value):
        raise ValueError(f"the offset {excerpt(str(value))} is not a whole number")
    return int(number)
