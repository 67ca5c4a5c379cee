"""Finds the fields that a task needs among the columns of a table."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from seqlabel.corpus import tables
from seqlabel.corpus.formats import BadLine, Corpus, Lines, Reader, Row, read_corpus
from seqlabel.corpus.lines import AnyPath
from seqlabel.errors import excerpt

T = TypeVar("T")

_NOT_READ = ("", "id", "idx", "index", "qid", "no", "编号", "序号")


class Field(NamedTuple):
    name: str
    synonyms: str  # the other names that a header may give it, with spaces between them
    is_optional: bool = False

    @property
    def names(self) -> list[str]:
        return [self.name, *self.synonyms.split()]


class Layout(NamedTuple):
    fields: Sequence[Field]  # in their order in a table without a header
    named: Sequence[str] = ()  # by the user: for each field, a column's name or its number from 1
    is_swapped: Callable[[Sequence[Row]], bool] = lambda rows: False  # if nothing tells the order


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
    expected = f"rows of {_listed(layout)}"
    return read_corpus(path, readers, tables.likely_format, expected, format, encoding, "row")


def _select(table: tables.Table, layout: Layout) -> list[Row]:
    rows, names = table
    if not rows:
        return []
    first = rows[0]
    if names is None and _is_header(first.fields, layout):
        names, rows = first.fields, rows[1:]
    # Spreadsheets leave empty columns at the end, and some leave out a row's last empty fields.
    widths = Counter(map(_width, (row.fields for row in rows)))
    usual = _width(names) if names else max(widths.most_common(1)[0][0], _width(first.fields))
    columns = _columns(names, usual, rows, layout, first.line)
    for row in rows:
        if _width(row.fields) > max(usual, *(column + 1 for column in columns)):
            raise BadLine(
                row.line,
                f"found {_width(row.fields)} fields; expected {usual}. Put quotes round a text "
                "that holds the delimiter.",
            )
    return [Row(row.line, list(_values(row, columns, layout))) for row in rows]


def _values(row: Row, columns: Sequence[int], layout: Layout) -> Iterator[str]:
    for column, field in zip(columns, layout.fields, strict=False):
        if column >= len(row.fields):
            raise BadLine(
                row.line,
                f"a field is missing: found only {excerpt(' | '.join(row.fields))}. Expected "
                f"{_listed(layout)}. Mend the row, or remove it.",
            )
        if not row.fields[column]:
            raise BadLine(
                row.line, f"the {field.name} is empty or missing. Fill it in, or remove the row."
            )
        yield row.fields[column]


def _is_header(cells: Sequence[str], layout: Layout) -> bool:
    """One name could be a label or a word to translate, so there must be two."""
    known = {*_NOT_READ, *(name for field in layout.fields for name in field.names)}
    named = {name.lower() for name in layout.named if not name.isdigit()}
    found = {cell.lower() for cell in cells[: _width(cells)]}
    return len(found & known) > 1 or bool(named and named <= found)


def _columns(
    names: list[str] | None, width: int, rows: Sequence[Row], layout: Layout, line: int
) -> list[int]:
    """That of each field. The user's names count only for a file that has them, so that a model
    can be scored on a file of another layout."""
    lowered = [name.lower() for name in names or ()]
    places = {str(column + 1): column for column in range(width)}
    places |= {name: lowered.index(name) for name in lowered}
    if layout.named and all(name.lower() in places for name in layout.named):
        return [places[name.lower()] for name in layout.named]

    required = sum(not field.is_optional for field in layout.fields)
    found: list[int | None] = []
    for field in layout.fields:
        own = (places[name] for name in field.names if name in places)
        found.append(next((column for column in own if column not in found), None))
    left = [c for c in range(width) if c not in found and not (names and lowered[c] in _NOT_READ)]
    if None not in found[:required]:
        return [column for column in found if column is not None]
    if len(left) > found.count(None):
        shown = f"the columns {excerpt(', '.join(names), 80)}" if names else f"{width} fields"
        raise BadLine(
            line,
            f"found {shown}; expected {_listed(layout)}. Give the columns those names in a "
            "header, or say which they are with task.fields.",
        )
    if names and len(left) < found[:required].count(None):
        raise BadLine(
            line, f"found only {excerpt(', '.join(names), 80)}. Expected {_listed(layout)}."
        )
    spare = iter([*left, *range(width, required)])
    filled = [next(spare, None) if column is None else column for column in found]
    columns = [column for column in filled if column is not None]
    if not any(column is not None for column in found):
        whole = (row for row in rows if len(row.fields) > max(columns))
        if layout.is_swapped([Row(row.line, [row.fields[c] for c in columns]) for row in whole]):
            columns.reverse()
    return columns


def _width(cells: Sequence[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _listed(layout: Layout) -> str:
    names = [f"perhaps {each.name}" if each.is_optional else each.name for each in layout.fields]
    return f"{', '.join(names[:-1])} and {names[-1]}"
