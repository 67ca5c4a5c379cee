"""Reads the user's names with their labels: a table, JSON, or a list for each label."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from seqlabel.corpus import table
from seqlabel.corpus.source import SAMPLE, BadLine, Source, TableRow, mostly
from seqlabel.corpus.wordlist import read_entries
from seqlabel.errors import InputError, OptionError, excerpt
from seqlabel.text.entry import Entry, NameSource
from seqlabel.text.names import MAX_NAME

_FIELDS = (
    table.Field("name entity text pattern term word phrase 名称 实体 名字 词语 词 名稱 實體"),
    table.Field("label type entity_type tag category class kind 类型 标签 类别 類型 標籤 類別"),
)
_LABEL = re.compile(r"[^\W\d][\w.:/-]{0,39}")
_CAPITALS = re.compile(r"[A-Z][A-Z0-9_-]+")  # how most labels look
_JSON = re.compile(r'\s*(\[\s*)?\{\s*("|\}|$)|\s*\[\s*$')  # the first line of such a file


def read_names(names: NameSource) -> Iterator[Entry]:
    """Yield an entry for each name, whose tag is its label."""
    if isinstance(names, str | os.PathLike):
        with Source.open(names) as source:
            is_json = bool(source.sample) and _JSON.match(source.sample[0][1])
            yield from _of_json(source) if is_json else _of_table(source)
    elif isinstance(names, Mapping):
        for label, own in names.items():
            if isinstance(own, str) and not os.path.exists(own):
                raise OptionError(
                    f"the names for {label} are {excerpt(own)}, which is no file. Expected a file "
                    f"or a list, as in {{{label!r}: [{excerpt(own)}]}}."
                )
            try:
                yield from (_entry(0, each.word, label) for each in read_entries(own))
            except BadLine as error:
                raise InputError(f"the names for {label!r}: {error.args[1]}") from None
    else:
        raise OptionError(
            f"the entities are a {type(names).__name__}; expected a file, or names by their "
            "label, as in {'ORG': ['OpenAI']}."
        )


def by_label(entries: Iterable[Entry]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for entry in entries:
        names.setdefault(str(entry.tag), []).append(entry.word)
    return names


def _of_json(source: Source) -> Iterator[Entry]:
    """Read names by label, or records such as the patterns of spaCy's EntityRuler."""
    lines = list(source.lines)
    text, decoder, line = "\n".join(each for _, each in lines), json.JSONDecoder(), lines[0][0]
    done = 0
    while found := re.compile(r"\S").search(text, done):
        line += text.count("\n", done, found.start())
        try:
            value, done = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise BadLine(lines[error.lineno - 1][0], f"{error.msg}. Fix the JSON.") from None
        for record in value if isinstance(value, list) else [value]:
            yield from _of_record(line, record)
        line += text.count("\n", found.start(), done)


def _of_record(line: int, record: Any) -> Iterator[Entry]:
    values = list(record.values()) if isinstance(record, dict) else [None]
    if all(isinstance(each, list) for each in values):
        yield from (_entry(line, name, label) for label, own in record.items() for name in own)
    elif isinstance(record, dict) and (at := _named_columns([key.lower() for key in record])):
        yield _entry(line, values[at[0]], values[at[1]])
    else:
        raise BadLine(
            line,
            f'found {excerpt(json.dumps(record, ensure_ascii=False))}; expected {{"ORG": '
            '["OpenAI"]} or {"name": "OpenAI", "label": "ORG"}.',
        )


def _of_table(source: Source) -> Iterator[Entry]:
    rows = _rows_of(source)
    header, rows = table.split_header(source, rows, _FIELDS, lambda row: any(row.fields[1:]))
    columns = _named_columns(table.names_of(header)) if header else None
    name, label = columns or _guessed_columns(rows)
    width = table.width_of((header or rows[0]).fields) if rows else 0
    for line, cells in rows:
        if table.width_of(cells) > width:
            raise BadLine(
                line,
                f"found {table.width_of(cells)} fields; expected {width}. Put quotes round a name "
                "that has a comma, or separate the columns by tabs.",
            )
        if max(name, label) < len(cells) and cells[name] and cells[label]:
            yield _entry(line, cells[name], cells[label])
        elif not cells[0].startswith("#"):
            raise BadLine(
                line,
                f"found {excerpt(' '.join(cells).strip())}; expected a name and its label, such "
                "as `Ada Lovelace,PER`. For a file of names alone, give the label with the file: "
                "ORG=FILE, or {'ORG': FILE}.",
            )


def _rows_of(source: Source) -> list[TableRow]:
    """Split the lines. A space separates only where it comes before a label in capitals, as a list
    of names alone has spaces too."""
    if (
        table.find_header([TableRow(at, line.split()) for at, line in source.sample], _FIELDS)
        is None
    ):
        is_spaced = mostly(source.sample, lambda row: row[1:] and _CAPITALS.fullmatch(row[-1]))
    else:
        is_spaced = True
    if is_spaced and not any(re.search(r"\t|[,;|，]\s+\S+\s*$", line) for _, line in source.sample):
        rows = (TableRow(at, line.strip().rsplit(maxsplit=1)) for at, line in source.lines)
        return [row for row in rows if row.fields and not row.fields[0].startswith("#")]
    return [*table.split_rows(source.lines, table.delimiter_of(source.sample, "\t;,|，"))]


def _guessed_columns(rows: Sequence[TableRow]) -> tuple[int, int]:
    """Return the columns of names and of labels. Labels recur, and most are in capitals. Where
    nothing tells the two apart, the names come first."""
    columns = [*zip(*(row.fields for row in rows[:SAMPLE] if any(row.fields[1:])), strict=False)]
    texts = [at for at, own in enumerate(columns) if any(map(_LABEL.search, own))]
    first, second = texts[:2] if len(texts) > 1 else (0, 1)

    def likeness_to_labels(at: int) -> tuple[bool, int, bool]:
        own = columns[at]
        return all(map(_LABEL.fullmatch, own)), -len({*own}), all(map(_CAPITALS.fullmatch, own))

    is_turned = len(texts) > 1 and likeness_to_labels(first) > likeness_to_labels(second)
    return (second, first) if is_turned else (first, second)


def _named_columns(names: Sequence[str]) -> tuple[int, int] | None:
    name, label = (field.columns_in(names, exact=True) for field in _FIELDS)
    return (name[0], label[0]) if name and label else None


def _entry(line: int, name: object, label: object) -> Entry:
    if not (isinstance(name, str) and 0 < len(name.strip()) <= MAX_NAME):
        shown = excerpt(str(name))
        raise BadLine(line, f"found {shown}; expected a name, of at most {MAX_NAME} characters.")
    label = unicodedata.normalize("NFKC", label).rstrip(".。") if isinstance(label, str) else label
    if not (isinstance(label, str) and _LABEL.fullmatch(label)):
        shown = excerpt(str(label))
        raise BadLine(line, f"found the label {shown}; expected one word, such as ORG.")
    return Entry(name.strip(), None, label)
