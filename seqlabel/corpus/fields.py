"""Finds the fields that a task of whole texts needs among the columns of a table."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from seqlabel.corpus import table
from seqlabel.corpus.source import BadLine, Source, TableRow
from seqlabel.corpus.table import Field, width_of
from seqlabel.errors import excerpt

FIELDS = {  # in their order in a table without a header
    "ranking": (
        Field("query question 查询 问题"),
        Field("document doc passage answer candidate text sentence title 文档 答案 标题"),
        Field(
            "relevance grade label score rating relevant rel clicked 相关度 相关性 标签 得分 评分",
            is_optional=True,
        ),
    ),
    "classification": (
        Field(
            "label labels class category topic sentiment intent tag target y 标签 类别 分类 栏目"
        ),
        Field(
            "text sentence content review comment message tweet title headline "
            "文本 内容 句子 评论 标题 正文"
        ),
    ),
    "translation": (
        Field("source src original text 原文"),
        Field("target tgt trg translation reference 译文"),
    ),
}

_HOW = "name those to read, with --fields, or in training with task.fields"
_TEXT = 14  # bytes; words and labels are seldom that long on average


class Naming(NamedTuple):
    """For each field, a column's name or its number from 1."""

    given: Sequence[str] = ()  # for this file, which must have them
    usual: Sequence[str] = ()  # for a model's training files; they count where they fit

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Naming":
        return cls(options.get("fields", ()), options.get("usual_fields", ()))


class Layout(NamedTuple):
    """What a task wants of a table."""

    fields: Sequence[Field]
    naming: Naming
    parse: Callable[[list[TableRow]], Iterable[Any]]  # gets rows of just the fields, none empty
    is_swapped: Callable[[list[list[str]]], bool] = lambda rows: False  # asked if nothing is named

    @property
    def required(self) -> int:
        return sum(not field.is_optional for field in self.fields)

    def __str__(self) -> str:
        names = [f"perhaps {each}" if each.is_optional else str(each) for each in self.fields]
        return f"{', '.join(names[:-1])} and {names[-1]}"


def read(
    source: Source, layout: Layout, rows: list[TableRow], keys: Sequence[str] = ()
) -> Iterable[Any]:
    """Make the task's examples. JSON has `keys`, and any other table may have a header."""
    header = TableRow(source.sample[0][0], [*keys]) if keys else None
    if not keys:
        header, rows = table.split_header(
            source,
            rows,
            layout.fields,
            lambda row: any(row.fields[1:]) and not row.fields[0].startswith("# "),
            layout.naming.given or layout.naming.usual,
        )
    if not rows:
        return []
    usual_width = Counter(width_of(row.fields) for row in rows).most_common(1)[0][0]
    width = width_of(header.fields) if header else max(usual_width, width_of(rows[0].fields))
    columns = _columns(layout, header, width, rows)
    return layout.parse([_selected(row, columns, width, layout) for row in rows])


def _selected(row: TableRow, columns: Sequence[int], width: int, layout: Layout) -> TableRow:
    line, cells = row
    if (found := width_of(cells)) > max(width, max(columns) + 1):
        remedy = "Put quotes round a text that holds the delimiter."
        raise BadLine(line, f"found {found} fields; expected {width}. {remedy}")
    if len(cells) <= max(columns):
        found_only = f"found only {excerpt(' | '.join(cells))}"
        raise BadLine(line, f"a field is missing: {found_only}. Expected {layout}. Fix the row.")
    for at, field in zip(columns, layout.fields, strict=False):
        if not cells[at]:
            raise BadLine(line, f"the {field} is empty or missing. Fill it in, or remove the row.")
    return TableRow(line, [cells[at] for at in columns])


def _columns(
    layout: Layout, header: TableRow | None, width: int, rows: list[TableRow]
) -> list[int]:
    """Return each field's column index: by the user's naming, the header, or else the order."""
    names = table.names_of(header) if header else []
    places = {str(at + 1): at for at in range(width)}
    places |= {name: names.index(name) for name in names if not name.isdigit()}
    given, usual = ([name.lower() for name in each] for each in layout.naming)

    def error(expected: str) -> BadLine:
        found = f"the columns {excerpt(', '.join(names), 80)}" if names else f"{width} field(s)"
        return BadLine((header or rows[0]).line, f"found {found}; expected {expected}.")

    if given:
        if not layout.required <= len({*given}) == len(given) <= len(layout.fields):
            raise error(f"fields for {layout}, not {', '.join(given)}")
        if not places.keys() >= {*given}:
            raise error(f"the fields {', '.join(given)}. Check their spelling")
        return [places[name] for name in given]

    found: list[int | None] = []
    for field in layout.fields:
        found.append(next((at for at in field.columns_in(names) if at not in found), None))
    missing = found[: layout.required].count(None)
    if usual and places.keys() >= {*usual} and (missing or not any(map(str.isdigit, usual))):
        return [places[name] for name in usual]
    first = width > len(layout.fields) and table.is_index(rows)
    left = [at for at in range(first, width) if at not in found]
    left = [at for at in left if not (names and table.is_id(names[at]))]
    if not missing:
        if None in found and any(_has_grades(rows, at) for at in left):
            raise error(f"the {layout.fields[-1]} to be named so. Rename it, or {_HOW}")
        return [at for at in found if at is not None]
    if len(left) > found.count(None) or (names and len(left) < missing):
        raise error(f"{layout}. Give the columns those names in a header, or {_HOW}")

    spare = iter([*left, *range(width, layout.required)])
    filled = [next(spare, None) if at is None else at for at in found]
    columns = [at for at in filled if at is not None]
    whole = [[cells[at] for at in columns] for _, cells in rows if len(cells) > max(columns)]
    return columns[::-1] if missing == layout.required and layout.is_swapped(whole) else columns


def grade_of(cell: str) -> float | None:
    return table.number_of({"true": "1", "false": "0"}.get(cell.lower(), cell))


def _has_grades(rows: Sequence[TableRow], column: int) -> bool:
    cells = {cell for row in rows for cell in row.fields[column : column + 1] if cell}
    return bool(cells) and None not in map(grade_of, cells)


def likely_task(rows: Sequence[TableRow]) -> str | None:
    """Guess a table's task from its header. Without one, nearly all its rows must have two fields
    or three, of which one is longer than a word."""
    for names in map(table.names_of, rows[: table.MAX_TITLES + 1]):
        for task, fields in FIELDS.items():
            if all(field.columns_in(names, exact=True) for field in fields[:2]):
                return task
    widths = Counter(width_of(row.fields) for row in rows)
    width, count = (widths.most_common(1) or [(0, 0)])[0]
    columns = [[own[at] for _, own in rows if width_of(own) == width] for at in range(width)]
    sizes = [table.size_of("".join(column)) / count for column in columns]
    if width not in (2, 3) or count < max(0.9 * len(rows), 3) or max(sizes) < _TEXT:
        return None
    if width == 3 and sorted(sizes)[1] >= _TEXT:
        return "ranking"
    if any(2 * len(set(each)) <= count for each in columns):
        return "classification" if min(sizes) < _TEXT else "ranking"
    return "translation"
