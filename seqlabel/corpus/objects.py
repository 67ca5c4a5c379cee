"""Gives sentences from Python the lines of a file, so that the readers of files serve for them.

A string is a line in any format. Anything else becomes a record of the format `jsonl`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from seqlabel.corpus.source import Source
from seqlabel.corpus.writing import json_fields
from seqlabel.errors import InputError, excerpt
from seqlabel.paths import AnyPath, GrainPath, InMemory
from seqlabel.text.span import Frame, Span

_EXPECTED = {  # by the kind of gold
    "words": "a list of words",
    "sentences": "a paragraph's list of sentences",
    "spans": "a list of (token, tag), a pair (tokens, tags), a pair (text, spans)",
    "roles": "a pair (text, frames)",
    "table": "a tuple of fields",
}


def source_of(path: AnyPath, kind: str, encoding: str | None, name_classes: bool = True) -> Source:
    """Open a file, or sentences from Python, for one kind of gold. With `name_classes`, the
    numbers of a dataset's ClassLabel are replaced by their names."""
    path = path.path if isinstance(path, GrainPath) else path
    if not isinstance(path, InMemory):
        return Source.open(path, encoding, option=True)
    return Source(path.name, lines_of(path, kind, name_classes))


def lines_of(sentences: InMemory, kind: str, name_classes: bool = True) -> Iterator[str]:
    if all(isinstance(each, str) for each in sentences.items):
        for item in sentences.items:
            yield from item.rstrip("\r\n").split("\n")
        return
    classes = {
        key: names
        for key, feature in sentences.features.items()
        if name_classes and (names := getattr(getattr(feature, "feature", feature), "names", None))
    }
    are_columns = all(map(_is_two_columns, sentences.items))
    for number, item in enumerate(sentences.items, 1):
        try:
            record = _record(_plain(item), kind, are_columns)
            record |= {key: _named(record[key], classes[key]) for key in classes if key in record}
        except ValueError as error:
            raise InputError(f"{sentences.name}, line {number}: {error}") from None
        yield json.dumps(record, ensure_ascii=False, default=_as_json)


def _record(item: Any, kind: str, are_columns: bool) -> dict[str, Any]:
    match kind, item:
        case _, Mapping():
            return dict(item)
        case "table", [*fields]:
            return {str(number): each for number, each in enumerate(fields, 1)}
        case "words", [*words]:
            return {"words": words}
        case "sentences", [*pieces]:
            return {"sentences": pieces}
        case "roles", [str(text), [*frames]]:
            return {"text": text, "roles": frames}
        case "spans", [str(text), Mapping() as labels]:  # as spaCy's training examples
            return {"text": text, **labels}
        case "spans", [str(text), [*spans]]:
            return {"text": text, "spans": spans}
        case "spans", [[*tokens], [*tags]] if are_columns:
            return {"tokens": tokens, "tags": tags}
        case "spans", [*pairs] if all(isinstance(each, tuple | list) and each for each in pairs):
            return {"tokens": [each[0] for each in pairs], "tags": [each[-1] for each in pairs]}
    raise ValueError(
        f"found {excerpt(repr(item))}; expected {_EXPECTED[kind]}, or a dict with the keys of a "
        "JSON record. Strings are lines of a file, and cannot be mixed with those."
    )


def _is_two_columns(item: Any) -> bool:
    """Tell (tokens, tags) from a sentence of two words, which is a list of two tuples."""
    match item:
        case [_, second]:
            return isinstance(item, tuple) or not isinstance(second, tuple)
    return False


def _named(value: Any, names: Sequence[str]) -> Any:
    value = _plain(value)
    if isinstance(value, list):
        return [_named(each, names) for each in value]
    if not isinstance(value, int):
        return value
    if not 0 <= value < len(names):
        raise ValueError(
            f"found the class {value}; expected 0 to {len(names) - 1}. A split whose labels are "
            "withheld has -1: use another."
        )
    return names[value]


def _plain(value: Any) -> Any:
    """Turn an array or a tensor into Python's lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


def _as_json(value: Any) -> Any:
    """A column that no reader needs, such as a date, must not stop the others."""
    if isinstance(value, Span | Frame):
        return json_fields(value)
    return value.tolist() if hasattr(value, "tolist") else None
