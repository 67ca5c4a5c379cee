"""Reads a table as spreadsheets and programs save it: its rows, its header and its columns."""

import csv
import itertools
import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from seqlabel.corpus.source import SAMPLE, BadLine, Lines, Sample, Source, TableRow
from seqlabel.errors import excerpt

SEPARATOR = re.compile(r'"?sep=([,;\t|])"?[\s,;]*', re.IGNORECASE)  # Excel's optional first line

_ID = re.compile(r"|id|idx|index|no\.?|.*[_ ]id|[qd]id|docid|编号|序号|unnamed: 0")
_LANGUAGE = re.compile(
    "ar|de|en|es|fr|it|ja|ko|pt|ru|zh|cn|arabic|german|english|spanish|french|italian|japanese|"
    "korean|portuguese|russian|chinese|[中英法德日韩俄汉][文语]"
)
_NAME = re.compile(r"[\w.-]{0,24}")
MAX_TITLES = 10  # rows above a header


class Field(NamedTuple):
    """A column that a reader needs, and the names that a header may give it."""

    names: str  # with spaces between them, the usual one first. An earlier name wins.
    is_optional: bool = False

    def __str__(self) -> str:
        return self.names.partition(" ")[0]

    def columns_in(self, header: Sequence[str], exact: bool = False) -> list[int]:
        """Return the columns with one of the names, then those like `text_a` and 新闻标题."""
        names, cells = self.names.split(), list(enumerate(header))
        found = [at for name in names for at, cell in cells if cell.replace(" ", "") == name]
        wide = tuple(name for name in names if not name.isascii())
        return found + [
            at
            for at, cell in cells
            if not exact and not is_id(cell) and _NAME.fullmatch(cell)
            if {*cell.split("_")} & {*names} or (len(cell) < 7 and cell.endswith(wide))
        ]


def is_id(name: str) -> bool:
    """Return whether a column of this name only numbers the rows."""
    return bool(_ID.fullmatch(name))


def is_index(rows: Sequence[TableRow]) -> bool:
    """Return whether the first column counts the rows from 0 or 1, as pandas' index does."""
    cells = [row.fields[0] for row in rows[:SAMPLE]]
    return any(cells == [*map(str, range(first, first + len(cells)))] for first in (0, 1))


def number_of(cell: str) -> float | None:
    """Return the finite number in a cell, which may have a decimal comma, or else None."""
    try:
        number = float(cell.replace(",", ".").replace("．", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def width_of(fields: Sequence[str]) -> int:
    """Count a row's fields, without the empty ones that spreadsheets leave at the end."""
    return max((at + 1 for at, cell in enumerate(fields) if cell), default=0)


def delimiter_of(sample: Sample, choices: str = "\t;,") -> str:
    """Return the delimiter that gives the most rows one width. Tabs are rare within a text, so
    every row with a tab counts for them, and more so the first."""

    def regularity(delimiter: str) -> int:
        if delimiter == "\t":
            tabs = ["\t" in line.rstrip() for _, line in sample]
            return len(tabs) if tabs[:1] == [True] else sum(tabs)
        widths: Counter[int] = Counter()
        try:
            for row in _quoted_rows(sample, delimiter):
                widths[len(row.fields)] += len(row.fields) > 1
        except BadLine:  # the sample may end within a field
            widths[0] = sum(delimiter in line for _, line in sample) // 2
        return max(widths.values(), default=0)

    named = SEPARATOR.fullmatch(sample[0][1]) if sample else None
    return named[1] if named else max(choices, key=regularity)


def split_rows(lines: Lines, delimiter: str) -> Iterator[TableRow]:
    """Yield the rows that are not empty, with their fields stripped."""
    lines = list(lines)
    lines = lines[bool(lines and SEPARATOR.fullmatch(lines[0][1])) :]
    rows: Iterable[tuple[int, list[str]]] = ((at, line.split(delimiter)) for at, line in lines)
    if any('"' in line for _, line in lines) and (delimiter != "\t" or _is_quoted_tsv(lines)):
        rows = _quoted_rows(lines, delimiter)
    stripped = (TableRow(number, [*map(str.strip, fields)]) for number, fields in rows)
    return (row for row in stripped if any(row.fields))


def _is_quoted_tsv(lines: Sample) -> bool:
    """Most programs that write TSV do not quote, and then a quote is part of the text. So TSV is
    quoted only if all of it parses so, or if most rows have quotes on both sides of a tab."""
    cells = (cell for row in _quoted_rows(lines, "\t") for cell in row.fields)
    try:
        return not any("\t" in cell and "\n" in cell for cell in cells)
    except BadLine:
        return 2 * sum('"\t"' in line for _, line in lines) > len(lines) > 2


def _quoted_rows(lines: Sample, delimiter: str) -> Iterator[TableRow]:
    padded = re.compile(r'"[^\S\t]+$' if delimiter == "\t" else r'"\s+$')  # csv would refuse it
    texts = (padded.sub('"', line) + "\n" for _, line in lines)
    reader = csv.reader(texts, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    done = 0
    try:
        for fields in reader:
            yield TableRow(lines[done][0], fields)
            done = reader.line_num
    except csv.Error as error:
        raise BadLine(
            lines[done][0],
            f"the row is not valid CSV ({error}). Expected each quote that opens a field to be "
            f"closed within {csv.field_size_limit():,} characters, and the quotes in it doubled. "
            "Fix the row.",
        ) from None


def names_of(row: TableRow) -> list[str]:
    """Return a row's cells as the names of columns. NumPy writes its header as a comment."""
    return [cell.lower().lstrip("# ") for cell in row.fields]


def find_header(
    rows: Sequence[TableRow], fields: Sequence[Field], named: Sequence[str] = ()
) -> int | None:
    """Return the index of an early row that has two of the fields' names, or all the `named`."""
    wanted = {name.lower() for name in named if not name.isdigit()}
    for index, names in enumerate(map(names_of, rows[: MAX_TITLES + 1])):
        known = {at for field in fields for at in field.columns_in(names, exact=True)[:1]}
        if len(known) > 1 or (wanted and wanted <= {*names}):
            return index
    return None


def split_header(
    source: Source,
    rows: list[TableRow],
    fields: Sequence[Field],
    is_data: Callable[[TableRow], bool],
    named: Sequence[str] = (),
) -> tuple[TableRow | None, list[TableRow]]:
    """Return the header, if there is one, and the rows of data. Titles and comments
    at the top are skipped, with a warning if one could be a row that lacks a field."""
    header = find_header(rows, fields, named)
    start = header
    if start is None:
        start = next((at for at, row in enumerate(rows[: MAX_TITLES + 1]) if is_data(row)), 0)
        if rows and _is_header(source, rows[start : start + SAMPLE], fields):
            header = start
    for row in rows[:start]:
        is_comment = row.fields[0].startswith("#")
        is_as_wide = width_of(row.fields) == width_of(rows[start].fields)
        if (is_as_wide or not is_comment) if header is None else is_data(row) and not is_comment:
            reading = f"{excerpt(' '.join(row.fields).strip())} was skipped as a title or header"
            source.warn(row.line, reading, "If it is a row of data, fix it.")
    return (None, rows[start:]) if header is None else (rows[header], rows[header + 1 :])


def _is_header(source: Source, rows: Sequence[TableRow], fields: Sequence[Field]) -> bool:
    """Judge a first row with one known name at most. That name could also be a label or a word to
    translate, so the other cells must look like names too, and must not recur below."""
    names = names_of(rows[0])
    filled = [*filter(None, names)]
    is_known = any(field.columns_in(names, exact=True) for field in fields)
    if filled == [*map(str, range(max(len(filled), 2)))]:  # pandas' names for unnamed columns
        return True
    if is_known and any(map(is_id, filled)):
        return True
    below = [
        (cell, [own[at] for _, own in rows[1:] if own[at : at + 1] not in ([], [""])])
        for at, cell in enumerate(rows[0].fields)
        if cell
    ]
    if any(cell in column or number_of(cell) is not None for cell, column in below):
        return False
    partly = {at for field in fields for at in field.columns_in(names)}
    languages = [*filter(_LANGUAGE.fullmatch, names)]
    if all(map(_NAME.fullmatch, names)) and (is_known or max(len(partly), len(languages)) > 1):
        return True
    is_short = all(re.fullmatch(r"[\w() /-]+", name) and size_of(name) < 25 for name in filled)
    if is_header := is_short and bool(partly or any(_stands_out(*each) for each in below)):
        reading = f"{excerpt(', '.join(rows[0].fields))} was read as a header"
        usual = " and ".join(str(field) for field in fields if not field.is_optional)
        source.warn(rows[0].line, reading, f"If it is data, put the names {usual} above it.")
    return is_header


def _stands_out(cell: str, column: Sequence[str]) -> bool:
    """Return whether a cell heads numbers, several values that all recur, or longer texts."""
    sizes, counts = [*map(size_of, column)], Counter(column)
    return bool(column) and (
        None not in map(number_of, column)
        or min(len(counts), *counts.values()) > 1
        or (size_of(cell) < min(sizes) and 2 * size_of(cell) < statistics.median(sizes))
    )


def size_of(text: str) -> int:
    """Measure in bytes, so that Chinese and English compare fairly."""
    return len(text.encode(errors="replace"))


def read_scored(
    source: Source, fields: Sequence[Field], expected: str
) -> Iterator[tuple[int, list[str], list[float]]]:
    """Yield each row's line, words and numbers. The last of the `fields` is a number, and the
    others are words. A row gives one number if a header names that column, or else all it has."""
    count = len(fields) - 1
    delimiter, rest = _scored_rows(source, count)
    rows = list(itertools.islice(rest, SAMPLE))
    header, rows = split_header(
        source, rows, fields, lambda row: bool(_numbers_in(row.fields[count:]))
    )
    names = names_of(header) if header else []
    width = width_of(names) or min((width_of(row.fields) for row in rows), default=0)
    *places, score = (next(iter(field.columns_in(names)), None) for field in fields)
    columns = [at for at in places if at is not None]
    if len({*columns}) < count:
        first = int(width > count + 1 and (is_id(names[0]) if names else is_index(rows)))
        columns = [at for at in range(first, first + count + 1) if at != score][:count]
    numeric = slice(max(columns) + 1, None) if score is None else slice(score, score + 1)
    for line, cells in itertools.chain(rows, rest):
        if delimiter == "," and width_of(cells) == width + 1 > count + 1:
            pair = ",".join(cells[width - 1 : width + 1])
            if re.fullmatch(r"-?\d+,\d+", pair):  # a decimal comma that lacks its quotes
                cells[width - 1 :] = [pair]
                source.warn(line, f"{pair} was read as one number", "If it is two, add a header.")
        words = [cells[at] for at in columns if at < len(cells) and cells[at]]
        if len(words) == count and (numbers := _numbers_in(cells[numeric])):
            yield line, words, numbers
        elif not cells[0].startswith("#"):
            raise BadLine(line, f"found {excerpt(' '.join(cells).strip())}; expected {expected}.")


def _scored_rows(source: Source, words: int) -> tuple[str, Iterator[TableRow]]:
    """Return the delimiter and the rows. A row of one field is split at its spaces."""
    commas = [line for _, line in source.sample if "," in line]
    decimal = [line for line in commas if re.match(r"[^,;]*[^\s,;]\s+-?\d+,\d+\s*$", line)]
    delimiter = "\t" if decimal and 2 * len(decimal) >= len(commas) else delimiter_of(source.sample)
    splits = 1 if words == 1 else -1  # a lone word may hold spaces
    return delimiter, (
        row if any(row.fields[1:]) else TableRow(row.line, row.fields[0].rsplit(maxsplit=splits))
        for row in split_rows(source.lines, delimiter)
    )


def _numbers_in(cells: Sequence[str]) -> list[float]:
    return [number for number in map(number_of, cells) if number is not None]
