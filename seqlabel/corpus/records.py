"""Reads JSON lines: a text with the offsets of its spans, or tokens with their tags."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from seqlabel.corpus.formats import BadLine, Lines
from seqlabel.corpus.labelled import Labelled, Proposition, Tagged, trimmed
from seqlabel.errors import excerpt
from seqlabel.text.tags import PREDICATE, Segment

_SPANS = ("spans", "entities", "labels", "label")  # as Prodigy, spaCy and doccano name them
_TAGS = ("tags", "ner_tags", "labels")
_EXAMPLE = '{"text": "In Oslo", "spans": [{"start": 3, "end": 7, "label": "LOC"}]}'


def is_likely(sample: list[tuple[int, str]]) -> bool:
    return 2 * sum(line.lstrip().startswith(('{"', '{ "')) for _, line in sample) > len(sample)


def read(lines: Lines, task: str) -> Iterator[Labelled | Tagged]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line.strip())
            if not isinstance(record, dict):
                raise ValueError("it is not an object")
            sentence = _sentence(record, number, task)
        except (ValueError, RecursionError) as error:
            raise BadLine(number, f"{error}. Expected a line such as {_EXAMPLE}") from None
        if sentence:
            yield sentence


def _sentence(record: Mapping[str, Any], line: int, task: str) -> Labelled | Tagged | None:
    tokens, tags = _first(record, ["tokens"]), _first(record, _TAGS)
    if task != "roles" and _are_strings(tokens) and _are_strings(tags) and (tags or not tokens):
        if len(tokens) != len(tags) or not all(tokens):
            raise ValueError(f"found {len(tokens)} tokens and {len(tags)} tags, or an empty token")
        return Tagged(Labelled.of_tokens(tokens, line), tags, [line] * len(tags)) if tags else None

    text, items = record.get("text"), _first(record, (task, *_SPANS * (task != "roles")))
    if not isinstance(text, str) or not isinstance(items, list):
        raise ValueError(f"found the keys {excerpt(', '.join(record), 60)}")
    if task == "roles":
        sentence = Labelled(text, line, propositions=[_proposition(text, each) for each in items])
    else:
        sentence = Labelled(text, line, sorted({_segment(text, each) for each in items}))
    return sentence if text.strip() else None


def _first(record: Mapping[str, Any], keys: Sequence[str]) -> Any:
    return next((record[key] for key in keys if key in record), None)


def _are_strings(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(each, str) for each in values)


def _proposition(text: str, item: Any) -> Proposition:
    if not (isinstance(item, dict) and isinstance(item.get("arguments"), list)):
        raise ValueError("a frame needs a span as its predicate, and a list as its arguments")
    predicate = _segment(text, item.get("predicate"))._replace(label=PREDICATE)
    return Proposition(predicate, sorted({_segment(text, each) for each in item["arguments"]}))


def _segment(text: str, item: Any) -> Segment:
    fields, stated = item, None
    if isinstance(item, dict):
        keys = (("start", "start_offset"), ("end", "end_offset"), ("label", "type"))
        fields, stated = [_first(item, each) for each in keys], item.get("text")
    shown = excerpt(str(item), 80)
    is_typed = isinstance(fields, list) and list(map(type, fields)) == [int, int, str]
    if not (is_typed and fields[2].strip()):
        raise ValueError(f"the span {shown} lacks a start, an end or a label")
    start, end, label = fields
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise ValueError(f"the span {shown} is empty, or outside the {len(text)} characters")
    if stated not in (None, text[start:end]):
        raise ValueError(
            f"the span {shown} covers {excerpt(text[start:end])}. Offsets count characters from "
            "0, and the end is not included"
        )
    return trimmed(text, start, end, label.strip())
