"""Finds the fields that a task needs among the columns of a table."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from seqlabel.corpus import tables
from seqlabel.corpus.formats import BadLine, Corpus, Lines, Reader, Row, read_corpus
from seqlabel.corpus.headers import Field, is_header, is_read
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import excerpt

T = TypeVar("T")

_NUMBER = re.compile(r"\d+([.,]\d+)?|true|false", re.IGNORECASE)
_HOW = "name those to read, with --fields, or in training with task.fields"


class Naming(NamedTuple):
    """For each field, a column's name or its number from 1."""

    given: Sequence[str] = ()  # for this file, which must have them
    usual: Sequence[str] = ()  # for a model's training files; they count where they fit

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Naming":
        return cls(options.get("fields", ()), options.get("usual_fields", ()))


class Layout(NamedTuple):
    fields: Sequence[Field]  # in their order in a table without a header
    naming: Naming
    is_swapped: Callable[[Sequence[Row]], bool] = lambda rows: False  # if nothing tells the order

    @property
    def required(self) -> int:
        return sum(not field.is_optional for field in self.fields)

    def __str__(self) -> str:
        names = [f"perhaps {each.name}" if each.is_optional else each.name for each in self.fields]
        return f"{', '.join(names[:-1])} and {names[-1]}"


class _Head(NamedTuple):
    names: list[str]  # in lower case; none where there is no header
    width: int
    line: int

    def columns(self, named: Sequence[str]) -> list[int]:
        """None, unless it has them all."""
        places = {str(column + 1): column for column in range(self.width)}
        places |= {name: self.names.index(name) for name in self.names if not name.isdigit()}
        wanted = [name.lower() for name in named]
        return [places[name] for name in wanted] if places.keys() >= {*wanted} else []

    def error(self, expected: str) -> BadLine:
        names = f"the columns {excerpt(', '.join(self.names), 80)}"
        shown = names if self.names else f"{self.width} field{'s' * (self.width > 1)}"
        return BadLine(self.line, f"found {shown}; expected {expected}.")


def read_fields(
    path: AnyPath,
    layout: Layout,
    parse: Callable[[list[Row]], Iterator[T]],
    format: str | None,
    encoding: str | None,
) -> Corpus[T]:
    """`parse` gets rows that have the layout's fields, in order and not empty. If the table lacks
    an optional field, so do the rows."""

    def reader(read: Callable[[Lines], tables.Table]) -> Reader[T]:
        return lambda lines: parse(_select(read(lines), layout))

    readers = {name: reader(read) for name, read in tables.READERS.items()}
    expected = f"rows of {layout}"
    return read_corpus(path, readers, tables.likely_format, expected, format, encoding, "row")


def _select(table: tables.Table, layout: Layout) -> list[Row]:
    rows, names = table
    if not rows:
        return []
    first = rows[0]
    if names is None and is_header(rows, layout.fields, layout.naming.given or layout.naming.usual):
        names, rows = first.fields, rows[1:]
    # Spreadsheets leave empty columns at the end, and some leave out a row's last empty fields.
    widths = Counter(map(_width, (row.fields for row in rows)))
    width = _width(names) if names else max(widths.most_common(1)[0][0], _width(first.fields))
    columns = _columns(
        _Head([name.lower() for name in names or ()], width, first.line), rows, layout
    )
    for row in rows:
        if _width(row.fields) > max(width, *(column + 1 for column in columns)):
            raise BadLine(
                row.line,
                f"found {_width(row.fields)} fields; expected {width}. Put quotes round a text "
                "that holds the delimiter.",
            )
    return [Row(row.line, list(_values(row, columns, layout))) for row in rows]


def _values(row: Row, columns: Sequence[int], layout: Layout) -> Iterator[str]:
    for column, field in zip(columns, layout.fields, strict=False):
        if column >= len(row.fields):
            raise BadLine(
                row.line,
                f"a field is missing: found only {excerpt(' | '.join(row.fields))}. Expected "
                f"{layout}. Mend the row, or remove it.",
            )
        if not row.fields[column]:
            raise BadLine(
                row.line,
                f"the {field.name} is empty or missing; expected one value. Fill it in, or remove "
                "the row.",
            )
        yield row.fields[column]


def _columns(head: _Head, rows: Sequence[Row], layout: Layout) -> list[int]:
    """That of each field."""
    given, usual = layout.naming
    if given:
        if not layout.required <= len({*given}) == len(given) <= len(layout.fields):
            raise BadLine(head.line, f"the fields are {[*given]}; expected columns for {layout}.")
        if not head.columns(given):
            raise head.error(f"the fields {', '.join(given)}. Check their spelling")
        return head.columns(given)

    found: list[int | None] = []
    for field in layout.fields:
        found.append(next((c for c in field.columns_in(head.names) if c not in found), None))
    is_named = None not in found[: layout.required]
    if head.columns(usual) and not (is_named and any(map(str.isdigit, usual))):
        return head.columns(usual)
    left = [c for c in range(head.width) if c not in found]
    left = [column for column in left if not head.names or is_read(head.names[column])]
    if is_named:
        if None in found and any(_has_numbers(rows, column) for column in left):
            raise head.error(f"the {layout.fields[-1].name} to be named so. Rename it, or {_HOW}")
        return [column for column in found if column is not None]
    if len(left) > found.count(None):
        raise head.error(f"{layout}. Give the columns those names in a header, or {_HOW}")
    if head.names and len(left) < found[: layout.required].count(None):
        raise head.error(str(layout))

    spare = iter([*left, *range(head.width, layout.required)])
    filled = [next(spare, None) if column is None else column for column in found]
    columns = [column for column in filled if column is not None]
    whole = (row for row in rows if len(row.fields) > max(columns))
    is_unnamed = found.count(None) == len(found)
    if is_unnamed and layout.is_swapped([Row(n, [own[c] for c in columns]) for n, own in whole]):
        columns.reverse()
    return columns


def _has_numbers(rows: Sequence[Row], column: int) -> bool:
    cells = {cell for row in rows for cell in row.fields[column : column + 1] if cell}
    return bool(cells) and all(map(_NUMBER.fullmatch, cells))


def _width(cells: Sequence[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)
